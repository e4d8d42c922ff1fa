"""Groups a few hundred short texts by the company they keep.

Two results on one subject often share no word, yet they resemble the same other results.
"""

import math
from typing import NamedTuple

import numpy as np

from corymb.arrays import Floats, Ints, unit
from corymb.clustering.cuts import cut
from corymb.clustering.linkage import link_similarities
from corymb.clustering.tree import Tree

SOFTENING = 0.85  # a power that keeps one near-copy from outweighing many neighbours
THRESHOLD_GROWTH = 0.04  # for each factor of e in the rows past 64
MAIN_SHARE = 1 / 3
MOVES = 2
LEAST_FIT = 0.05
LEAST_SHARE_OF_USUAL_FIT = 0.3


class Grain(NamedTuple):
    """How readily rows are put together."""

    self_share: float  # a row's likeness to itself, beside that to its nearest neighbour
    centring: float  # the share of a row's mean similarity that counts for nothing
    threshold: float
    main_threshold: float  # for a group with at least MAIN_SHARE of the rows
    size_power: float  # a group pulls by its summed similarity at 0, and by its mean at 1


# One sense of a query often has most of the results, and must stay whole. Topics are more even.
SENSES = Grain(self_share=0.6, centring=0.45, threshold=0.24, main_threshold=0.125, size_power=0.55)
TOPICS = Grain(self_share=1.0, centring=0.8, threshold=0.2, main_threshold=0.2, size_power=0.85)


def neighbourhood_tree(similarities: Floats, grain: Grain = SENSES) -> Tree:
    """Average linkage on the cosines between the rows of `similarities`, whose diagonal is 0."""
    # What nearly all pairs share, such as boilerplate, is no likeness.
    some = np.sort(similarities.ravel()[:: 1 + 2 * (len(similarities) // 32)])
    rows = np.maximum(similarities - some[len(some) // 4], 0)
    np.fill_diagonal(rows, grain.self_share * rows.max(1))
    is_zero = rows == 0  # on which a power is five times slower
    rows = (rows + is_zero) ** SOFTENING - is_zero
    rows -= grain.centring * rows.mean(1, keepdims=True)
    rows = unit(rows)
    return Tree.over_rows(link_similarities(rows @ rows.T, "average"))


def natural_groups(tree: Tree, similarities: Floats, grain: Grain = SENSES) -> Ints:
    """Cuts the tree, more finely for a longer list, and then lets rows move."""
    finer = THRESHOLD_GROWTH * max(0, math.log(tree.leaves / 64))
    coarse = cut(tree, threshold=grain.main_threshold + finer)
    assignment = cut(tree, threshold=grain.threshold + finer)
    for main in (np.bincount(coarse) >= MAIN_SHARE * tree.leaves).nonzero()[0]:
        assignment[coarse == main] = assignment[coarse == main].min()
    for _ in range(MOVES):
        pull = _pulls(similarities, assignment, grain)
        assignment = np.where(pull.any(1), pull.argmax(1), assignment)
    return assignment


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
    nearest = large[_pulls(similarities, assignment, TOPICS)[:, large].argmax(1)]
    return large.searchsorted(np.where(np.isin(assignment, large), assignment, nearest))


def _pulls(similarities: Floats, assignment: Ints, grain: Grain) -> Floats:
    """Rows x groups: between the sum and the mean of a row's similarities to a group's others."""
    members = (assignment[:, None] == np.arange(assignment.max() + 1)).astype(np.float32)
    others = np.maximum(members.sum(0) - members, 1)
    return similarities @ members / others**grain.size_power  # type: ignore[no-any-return]


def without_strays(assignment: Ints, similarities: Floats) -> Ints:
    """Gives -1 to the rows that have next to nothing in common with their group."""
    together = assignment[:, None] == assignment
    sizes = np.bincount(assignment)[assignment]
    fit = (similarities * together).sum(1) / np.sqrt(np.maximum(sizes - 1, 1))
    usual = np.bincount(assignment, fit)[assignment] / sizes
    stays = fit > np.maximum(LEAST_FIT, LEAST_SHARE_OF_USUAL_FIT * usual)
    stays &= np.bincount(assignment, stays)[assignment] > 1
    return np.where(stays, assignment, -1)
