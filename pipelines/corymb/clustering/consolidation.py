"""Splits rows into too many groups, then merges those that rows cannot tell apart.

One run at the wanted number of groups often spends two on one topic and joins two others. No
move of single rows undoes that, but with groups to spare every topic gets at least one.
"""

import numpy as np

from corymb.arrays import Floats, Ints, Sparse
from corymb.clustering.bisecting import bisect
from corymb.clustering.cuts import cut
from corymb.clustering.linkage import link_similarities
from corymb.clustering.refinement import Evidence, confusion, refine
from corymb.clustering.table import Table, membership
from corymb.clustering.tree import Tree
from corymb.options.methods import MethodOptions
from corymb.progress import report

MOST_REFINED = 2000  # groups; past this, bisecting alone gives them
SMALLEST_START = 4  # rows, in the average first group
SAMPLE = 10_000  # rows that find the groups, unless there are many groups
SAMPLE_PER_GROUP = 100
FIRST_ROUNDS, MIDDLE_ROUNDS, LAST_ROUNDS = 5, 2, 5
STEP = 0.75  # the share of the groups that are left after each stage of merging
ALIKE = 1.2  # the confusion from which two groups are one topic
OVER, EXTRA = 2, 4
_SPLITTING = MethodOptions(method="bisecting", iterations=4, restarts=1)


def consolidate(evidence: Evidence, sketch: Floats, k: int | None, most: int = 0) -> Ints:
    """Each row's group: exactly `k` of them, or else the number that suits, up to `most`.

    `sketch` has a short unit vector for each row, on which bisecting k-means makes the start.
    """
    count = len(evidence)
    start = min(int(OVER * k) + EXTRA if k else most, MOST_REFINED, count // SMALLEST_START)
    if start < max(k or 0, 2) or k == 1:
        return bisect(Table(sketch), k or 1, _SPLITTING).leaf_of
    size = min(count, max(SAMPLE, SAMPLE_PER_GROUP * start))
    chosen = np.arange(size) * count // size
    sample = evidence.take(chosen) if size < count else evidence

    first = bisect(Table(sketch[chosen]), start, _SPLITTING).leaf_of
    shares = refine(sample, membership(first, start).T.tocsr(), FIRST_ROUNDS)
    while (merged := _merged(sample, shares, k)) is not None:
        shares = refine(sample, merged, MIDDLE_ROUNDS)
        report("Merging groups", start - shares.shape[1], start - (k or 1))
    report("Merging groups", start - (k or 1), start - (k or 1))

    shares = refine(evidence, membership(chosen, count) @ shares, LAST_ROUNDS)
    return _filled(_likeliest(shares), sketch, k or 0)


def _merged(evidence: Evidence, shares: Sparse, k: int | None) -> Sparse | None:
    """The shares after one stage of merging, or None if there is nothing left to merge."""
    groups = shares.shape[1]
    if groups == (k or 1):
        return None
    alike = confusion(evidence, shares)
    tree = Tree.over_rows(link_similarities(alike / alike.max(), "average"))
    wanted = k or 1 + np.count_nonzero(tree.floors * alike.max() < ALIKE)
    if wanted == groups:
        return None
    left = max(wanted, int(STEP * groups))
    return shares @ membership(cut(tree, left), left).T


def _likeliest(shares: Sparse) -> Ints:
    rows = np.arange(shares.shape[0]).repeat(np.diff(shares.indptr))
    best = np.lexsort((-shares.data, rows))[shares.indptr[:-1]]
    return np.unique(shares.indices[best], return_inverse=True)[1]


def _filled(assignment: Ints, sketch: Floats, k: int) -> Ints:
    """Splits the largest groups to make up for any that lost all their rows."""
    for new in range(int(assignment.max()) + 1, k):
        members = np.flatnonzero(assignment == np.bincount(assignment).argmax())
        assignment[members[bisect(Table(sketch[members]), 2, _SPLITTING).leaf_of == 1]] = new
    return assignment
