"""Groups a few hundred short texts by the company they keep.

Two results on one subject often share no word, yet they resemble the same other results.
"""

import numpy as np

from corymb.arrays import Floats, Ints, unit
from corymb.clustering.cuts import cut
from corymb.clustering.linkage import link_similarities
from corymb.clustering.tree import Tree

SELF_SHARE = 0.6  # a row's likeness to itself, beside that to its nearest neighbour
SOFTENING = 0.85  # a power that keeps one near-copy from outweighing many neighbours
CENTRING = 0.45  # taking off a row's whole mean would split even a list with one subject
THRESHOLD = 0.14  # for 64 rows
THRESHOLD_GROWTH = 0.04
SIZE_POWER = 0.6
LEAST_FIT = 0.05
LEAST_SHARE_OF_USUAL_FIT = 0.3


def second_order(similarities: Floats) -> Floats:
    """The cosines between the rows of a matrix of similarities whose diagonal is 0."""
    rows = similarities.copy()
    np.fill_diagonal(rows, SELF_SHARE * rows.max(1))
    rows **= SOFTENING
    rows -= CENTRING * rows.mean(1, keepdims=True)
    rows = unit(rows)
    return rows @ rows.T  # type: ignore[no-any-return]


def neighbourhood_tree(similarities: Floats) -> Tree:
    return Tree.over_rows(link_similarities(second_order(similarities), "average"))


def natural_groups(tree: Tree, similarities: Floats, finer: float = 0) -> Ints:
    """Cuts the tree, more finely for a longer list, and lets each row move once."""
    assignment = cut(
        tree, threshold=THRESHOLD + finer + THRESHOLD_GROWTH * np.log(tree.leaves / 64)
    )
    pull = pulls(similarities, assignment)
    return np.where(pull.any(1), pull.argmax(1), assignment)


def k_groups(tree: Tree, similarities: Floats, k: int) -> Ints:
    """Exactly `k` groups, or one a row. Strays join a group, and use none up, if that can be."""
    least = max(2, tree.leaves // (6 * k))
    is_large = (tree.sizes >= least).astype(int)
    large_after = (is_large[tree.leaves :] - is_large[tree.children].sum(1)).cumsum()
    stages = np.flatnonzero(large_after == k)
    if not len(stages):
        return cut(tree, k)
    assignment = cut(tree, tree.leaves - 1 - int(stages[-1]))
    large = np.flatnonzero(np.bincount(assignment) >= least)
    nearest = large[pulls(similarities, assignment)[:, large].argmax(1)]
    return large.searchsorted(np.where(np.isin(assignment, large), assignment, nearest))


def pulls(similarities: Floats, assignment: Ints) -> Floats:
    """Rows x groups: between the sum and the mean of a row's similarities to a group's others."""
    members = (assignment[:, None] == np.arange(assignment.max() + 1)).astype(np.float32)
    others = np.maximum(members.sum(0) - members, 1)
    return similarities @ members / others**SIZE_POWER  # type: ignore[no-any-return]


def without_strays(assignment: Ints, similarities: Floats) -> Ints:
    """Gives -1 to the rows that have next to nothing in common with their group."""
    together = assignment[:, None] == assignment
    sizes = np.bincount(assignment)[assignment]
    fit = (similarities * together).sum(1) / np.sqrt(np.maximum(sizes - 1, 1))
    usual = np.bincount(assignment, fit)[assignment] / sizes
    stays = fit > np.maximum(LEAST_FIT, LEAST_SHARE_OF_USUAL_FIT * usual)
    stays &= np.bincount(assignment, stays)[assignment] > 1
    return np.where(stays, assignment, -1)
