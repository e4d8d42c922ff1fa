"""Three ways to merge the groups that rows hesitate between, with refinement after each stage."""

import numpy as np

from corymb.arrays import Floats
from corymb.clustering.cuts import cut
from corymb.clustering.linkage import link_similarities
from corymb.clustering.refinement import Refinement
from corymb.clustering.shares import Shares
from corymb.clustering.tree import Tree
from corymb.progress import report

STEP = 0.75  # the share of the groups that a stage leaves
SHARP_DROP = 2  # in confusion, which no stage passes while the number of groups is open
# So deep a drop, to so little confusion, marks real topics, and their stage is favoured.
CLEAR_DROP, CLEAR_CONFUSION, CLEAR_BONUS = 4, 1.5, 1.1
CHANCE_POWER = 0.55  # more gives fewer groups
VECTOR_OVERHEAD = 1.0  # more gives more groups
CONFUSED = 0.8  # by chance, confusion is 1


def merge_to(refinement: Refinement, shares: Shares, k: int) -> Shares:
    start = shares.k
    while shares.k > k:
        shares, _, confusion = refinement.assess(shares)
        shares = shares.merged(cut(_tree(confusion), max(k, int(STEP * shares.k))))
        report("Merging groups", start - shares.k, start - k)
    return shares


def merge_to_best(refinement: Refinement, shares: Shares) -> Shares:
    """Merges down to one group, and returns the stage that gains most over that for its cost."""
    best, best_worth = Shares.whole(np.zeros(shares.height, np.intp)), 0.0
    start, baseline, before = shares.k, refinement.fit(best), 0.0
    while shares.k > 1:
        shares, fit, confusion = refinement.assess(shares)
        bonus = CLEAR_BONUS if confusion.max() < min(before / CLEAR_DROP, CLEAR_CONFUSION) else 1
        worth = bonus * (fit - baseline) / _cost(shares.k, refinement.evidence.terms.nnz > 0)
        if worth > best_worth:
            best, best_worth = shares, worth
        tree, before = _tree(confusion), confusion.max()
        shares = refinement.step(shares.merged(cut(tree, _next_k(tree))))
        report("Merging groups", start - shares.k, start - 1)
    return best


def merge_confused(refinement: Refinement, shares: Shares) -> Shares:
    """Merges until no two groups are confused. Among a few, this does as well in fewer stages."""
    while shares.k > 1:
        shares, _, confusion = refinement.assess(shares)
        if confusion.max() <= CONFUSED:
            break
        shares = shares.merged(cut(_tree(confusion), threshold=CONFUSED / confusion.max()))
    return shares


def _cost(k: int, has_terms: bool) -> float:
    """The best of `k` groups fits better by chance alone, about as the square root of log `k`.

    With vectors alone, any smaller group is closer to its rows, so the cost must rise faster.
    """
    return float(np.log(k) ** CHANCE_POWER if has_terms else np.log(k) + VECTOR_OVERHEAD)


def _next_k(tree: Tree) -> int:
    """After a stage's merges, or fewer so as to stop at the last sharp drop in confusion."""
    merges = tree.floors[: max(1, int((1 - STEP) * tree.leaves))]
    drops = np.flatnonzero(merges[:-1] > SHARP_DROP * merges[1:])
    return tree.leaves - (1 + int(drops[-1]) if len(drops) else len(merges))


def _tree(confusion: Floats) -> Tree:
    return Tree.over_rows(link_similarities(confusion / confusion.max(), "average"))
