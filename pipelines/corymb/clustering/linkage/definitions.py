"""The linkages that follow from sums of rows. Both the NumPy and the compiled path use these.

Besides its sum, a cluster has two numbers. Its *scale* is its size, or for `centroid` the length
of its sum. Its *inner* is, for `group-average`, the total similarity of the pairs inside it, and
else 0. A single row has scale 1 and inner 0.
"""

from typing import Any

import numpy as np

from corymb.arrays import Floats, Ints

AVERAGE, GROUP_AVERAGE, CENTROID = range(3)
RULES = {"average": AVERAGE, "group-average": GROUP_AVERAGE, "centroid": CENTROID}

SHORTEST_SUM = 1e-6  # rows that cancel out have no direction, and come out similar to nothing


def divisor(rule: int, scale: Any, other: Any) -> Any:
    """Two clusters' similarity is (the dot product of their sums + their inners) / this."""
    within = 0.5 * (rule == GROUP_AVERAGE)
    return within * scale * (scale - 1) + other * (scale - within + within * other)


def joined(rule: int, similarity: float, scale: float, other: float) -> tuple[float, float]:
    """The scale and the inner of the union of two clusters."""
    if rule == CENTROID:
        square = scale * scale + other * other + 2 * similarity * scale * other
        return max(square, SHORTEST_SUM * SHORTEST_SUM) ** 0.5, 0.0
    size = scale + other
    return size, similarity * size * (size - 1) / 2 if rule == GROUP_AVERAGE else 0.0


def as_merges(pairs: Ints, similarities: Floats, method: str) -> Floats:
    """SciPy's linkage matrix, from the two nodes and the similarity of each merge."""
    heights = np.maximum(1 - similarities, 0)
    if method != "centroid":  # the others fall only by rounding
        heights = np.maximum.accumulate(heights)
    sizes = [1] * (len(pairs) + 1)
    for one, other in zip(*pairs.T.tolist(), strict=True):
        sizes.append(sizes[one] + sizes[other])
    return np.column_stack([np.sort(pairs, axis=1), heights, sizes[len(pairs) + 1 :]])
