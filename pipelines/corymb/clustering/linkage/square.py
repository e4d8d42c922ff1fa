"""Linkage from all the similarities at once: quickest for a small input, and `complete`'s way."""

import os
from functools import lru_cache
from pathlib import Path

import numpy as np

from corymb.arrays import Bools, Floats, Ints, Rows, dense
from corymb.clustering.linkage.definitions import RULES, as_merges, divisor, joined
from corymb.errors import LimitError
from corymb.options.methods import Linkage
from corymb.progress import report

BLOCK_CELLS = 2**22
MEMORY_SHARE = 0.5  # the most of the machine that `complete` takes
CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def link_similarities(similarities: Floats, method: Linkage = "average") -> Floats:
    """SciPy's linkage matrix for a symmetric matrix of similarities, whose diagonal counts as 1.

    `group-average` and `centroid` work in the matrix itself, since a copy would take as long.
    """
    count = len(similarities)
    if count < 2:
        return np.empty((0, 4))
    if method in ("group-average", "centroid"):
        return as_merges(*_link_greedily(np.asarray(similarities, float), RULES[method]), method)
    return _link_with_scipy(similarities[_above_diagonal(count)], method)


def link_complete(rows: Rows) -> Floats:
    """`complete` linkage, if the similarities and SciPy's copy of them fit in memory."""
    count = rows.shape[0]
    needed, allowed = 8 * count * count, MEMORY_SHARE * memory()
    if needed > allowed:
        raise LimitError(
            f"Method 'complete' needs {needed / 2**30:.1f} GiB for {count:,} rows, and on this "
            f"machine takes up to {int((allowed / 8) ** 0.5):,} rows. Use 'average' or "
            "'group-average', which need little memory at any size."
        )
    condensed, filled = np.empty(count * (count - 1) // 2), 0
    step = max(1, BLOCK_CELLS // count)
    for start in range(0, count, step):
        report("Comparing", start, count)
        block = dense(rows[start : start + step] @ rows[start:].T)
        for row, line in enumerate(block, 1):
            condensed[filled : filled + len(line) - row] = line[row:]
            filled += len(line) - row
    return _link_with_scipy(condensed, "complete")


def memory() -> int:
    """The bytes that this machine, or this container, has."""
    if not hasattr(os, "sysconf"):  # Windows has no cheap way to ask
        return 8 * 2**30
    limits = [path.read_text().strip() for path in map(Path, CONTAINER_LIMITS) if path.exists()]
    machine = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return min([machine, *(int(limit) for limit in limits if limit.isdigit())])


@lru_cache(maxsize=4)
def _above_diagonal(count: int) -> Bools:
    return ~np.tri(count, dtype=bool)


def _link_with_scipy(condensed: Floats, method: Linkage) -> Floats:
    from scipy.cluster import hierarchy  # slow to import, and most methods do without

    distances = np.subtract(1, condensed, out=condensed)
    merges: Floats = hierarchy.linkage(np.maximum(distances, 0, out=distances), method)
    return merges


def _link_greedily(dots: Floats, rule: int) -> tuple[Ints, Floats]:
    """Merges the best pair, again and again. A union looks at all others, so none is missed."""
    count = len(dots)
    scales, inners, nodes = np.ones(count), np.zeros(count), list(range(count))
    np.fill_diagonal(dots, -np.inf)
    best, partners = dots.max(axis=1), dots.argmax(axis=1).tolist()  # partners are nodes
    for_one = np.ones(count)  # the divisors of a single row, which most searches are for
    homes = list(range(count))  # each node's line of `dots`
    pairs: list[tuple[int, int]] = []
    similarities = []
    while len(pairs) < count - 1:
        line = int(best.argmax())
        other = homes[partners[line]]
        if nodes[other] == partners[line]:  # else it has merged since
            pairs.append((nodes[line], nodes[other]))
            similarities.append(best[line])
            scales[line], inners[line] = joined(rule, best[line], scales[line], scales[other])
            for_one[line] = divisor(rule, 1.0, scales[line])
            dots[line] += dots[other]
            dots[:, line] = dots[line]
            nodes[line], nodes[other] = len(homes), -1
            best[other] = inners[other] = -np.inf
            homes.append(line)
        if nodes[line] < count:
            scores = (dots[line] + inners) / for_one
        else:
            scores = (dots[line] + inners + inners[line]) / divisor(rule, scales[line], scales)
        nearest = scores.argmax()
        best[line], partners[line] = scores[nearest], nodes[nearest]
    return np.array(pairs), np.array(similarities)
