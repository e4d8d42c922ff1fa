"""Linkage from a whole similarity matrix: the quickest way for a small input."""

from functools import lru_cache

import numpy as np
from scipy.cluster import hierarchy

from corymb.arrays import Bools, Floats
from corymb.options.methods import Linkage


def link_similarities(similarities: Floats, method: Linkage = "average") -> Floats:
    """SciPy's linkage matrix for a symmetric matrix of similarities, whose diagonal counts as 1."""
    count = len(similarities)
    if count < 2:
        return np.empty((0, 4))
    if method in ("group-average", "centroid"):
        return _link_greedily(similarities.astype(float), method)
    distances = 1 - similarities[_above_diagonal(count)]
    merges: Floats = hierarchy.linkage(np.maximum(distances, 0, out=distances), method)
    return merges


@lru_cache(maxsize=4)
def _above_diagonal(count: int) -> Bools:
    return ~np.tri(count, dtype=bool)


def _link_greedily(dots: Floats, method: Linkage) -> Floats:
    count = len(dots)
    np.fill_diagonal(dots, -np.inf)
    sizes, squares, nodes = np.ones(count), np.ones(count), list(range(count))
    nearest, best = dots.argmax(axis=1), dots.max(axis=1)
    merges = np.empty((count - 1, 4))

    def search(a: int) -> None:
        if method == "centroid":
            row = dots[a] / np.sqrt(np.maximum(squares[a] * squares, 1e-24))
        else:
            both = sizes[a] + sizes
            row = (squares[a] + squares + 2 * dots[a] - both) / (both * (both - 1))
        nearest[a] = row.argmax()
        best[a] = row[nearest[a]]

    for step in range(count - 1):
        while nearest[a := int(best.argmax())] < 0:
            search(a)
        b = nearest[a]
        sizes[a] += sizes[b]
        merges[step] = *sorted((nodes[a], nodes[b])), max(1 - best[a], 0), sizes[a]
        squares[a] += squares[b] + 2 * dots[a, b]
        dots[a] += dots[b]
        dots[:, a], dots[:, b] = dots[a], -np.inf
        nodes[a], best[b] = count + step, -np.inf
        nearest[(nearest == a) | (nearest == b)] = -1
        search(a)
    return merges
