"""Splits rows into too many groups, then merges those that the rows cannot tell apart.

One run at the wanted number of groups often spends two on one topic and joins two others. No
move of single rows undoes that, but with groups to spare every topic gets at least one.
"""

import numpy as np

from corymb.arrays import Floats, Ints, Sparse, row_numbers
from corymb.blas import one_blas_thread
from corymb.clustering.bisecting import bisect
from corymb.clustering.cuts import cut
from corymb.clustering.linkage import link_similarities
from corymb.clustering.refinement import Evidence, Refinement
from corymb.clustering.table import Table, membership
from corymb.clustering.tree import Tree
from corymb.options.methods import MethodOptions
from corymb.progress import report

MOST_REFINED = 2000  # groups; bisecting alone gives any more
SPARE = 4  # groups to start with, beyond twice `k`
TRY_BUDGET = 40  # first groups, summed over the tries; among few, one wrong merge costs most
SMALLEST_START = 4  # rows in the average first group; smaller ones are too few to judge by
SMALLEST_SAMPLE, SAMPLE = 2000, 10_000  # rows that find the groups, unless groups are many
SAMPLE_PER_GROUP = 100
FIRST_ROUNDS, LAST_ROUNDS = 4, 6
STEP = 0.75  # the least share of the groups that a stage of merging leaves
SHARP_DROP = 2  # in confusion, which no stage passes while the number of groups is open
CLEAR_DROP, CLEAR_BONUS = 4, 1.1  # so deep a drop marks real topics, and their stage is favoured
OVERHEAD = 2.1  # nats that any grouping costs, beside naming a group; more gives more groups


def consolidate(evidence: Evidence, sketch: Floats, k: int | None, most: int = 0) -> Ints:
    """Each row's group: of exactly `k` (or one a row), or else of as many as suit, up to `most`.

    `sketch` has a short unit vector for each row, which bisecting k-means splits for the start.
    """
    count = len(evidence)
    start = min(2 * k + SPARE if k else most, MOST_REFINED, count // SMALLEST_START)
    if k == 1 or start < (k or 2):
        return _split(sketch, k or 1)
    seeds = range(max(1, TRY_BUDGET // start) if k else 1)
    enough = min(SAMPLE, max(SMALLEST_SAMPLE, count // len(seeds)))
    size = min(count, max(enough, SAMPLE_PER_GROUP * start))
    sample = np.arange(size) * count // size
    sampled = (evidence.take(sample), sketch[sample]) if size < count else (evidence, sketch)
    with one_blas_thread():
        if k:
            tries = [_merge_to(_started(*sampled, start, seed), k) for seed in seeds]
            shares = (max(tries, key=_settled_fit) if len(tries) > 1 else tries[0]).shares
        else:
            shares = _merge_to_best(_started(*sampled, start))
        groups = Refinement(evidence, membership(sample, count) @ shares)
        _refine(groups, LAST_ROUNDS)
    return _filled(_likeliest(groups.shares), sketch, k or 0)


def _started(evidence: Evidence, sketch: Floats, k: int, seed: int = 0) -> Refinement:
    groups = Refinement(evidence, membership(_split(sketch, k, seed), k).T.tocsr())
    _refine(groups, FIRST_ROUNDS)
    return groups


def _settled_fit(groups: Refinement) -> float:
    _refine(groups, FIRST_ROUNDS // 2)
    return groups.assess()[0]


def _merge_to(groups: Refinement, k: int) -> Refinement:
    start = groups.k
    while groups.k > k:
        _merge(groups, _tree(groups.assess()[1]), k)
        report("Merging groups", start - max(groups.k, k), start - k)
    return groups


def _merge_to_best(groups: Refinement) -> Sparse:
    """Merges down to one group, and returns the stage that gains most for what it costs."""
    start, stages, before = groups.k, [], 0.0
    while groups.k > 1:
        fit, confusion = groups.assess()
        bonus = CLEAR_BONUS if before > CLEAR_DROP * confusion.max() else 1
        stages.append((fit, bonus / (np.log(groups.k) + OVERHEAD), groups.shares))
        tree, before = _tree(confusion), confusion.max()
        _merge(groups, tree, _k_at_sharp_drop(tree))
        report("Merging groups", start - groups.k, start - 1)
    whole = groups.assess()[0]
    worth = [((fit - whole) * rate, shares) for fit, rate, shares in stages]
    return max([(0, groups.shares), *worth], key=lambda stage: stage[0])[1]


def _k_at_sharp_drop(tree: Tree) -> int:
    """The number of groups at the last sharp drop in confusion that the next stage could pass."""
    merges = tree.floors[: tree.leaves - int(STEP * tree.leaves)]
    drops = np.flatnonzero(merges[:-1] > SHARP_DROP * merges[1:])
    return tree.leaves - 1 - int(drops[-1]) if len(drops) else 1


def _tree(confusion: Floats) -> Tree:
    return Tree.over_rows(link_similarities(confusion / confusion.max(), "average"))


def _merge(groups: Refinement, tree: Tree, least: int) -> None:
    groups.merge(cut(tree, max(least, int(STEP * groups.k))))
    groups.step()


def _refine(groups: Refinement, rounds: int) -> None:
    for done in range(rounds):
        groups.step()
        report("Refining groups", done + 1, rounds)


def _split(sketch: Floats, k: int, seed: int = 0) -> Ints:
    rough = MethodOptions(method="bisecting", iterations=4, restarts=1, seed=seed)
    return bisect(Table(sketch), k, rough).leaf_of


def _likeliest(shares: Sparse) -> Ints:
    """Numbers the groups that are some row's likeliest."""
    best = np.lexsort((-shares.data, row_numbers(shares)))[shares.indptr[:-1]]
    return np.unique(shares.indices[best], return_inverse=True)[1]


def _filled(assignment: Ints, sketch: Floats, k: int) -> Ints:
    """Splits the largest groups to make up for any that lost all their rows."""
    for new in range(int(assignment.max()) + 1, k):
        members = np.flatnonzero(assignment == np.bincount(assignment).argmax())
        assignment[members[_split(sketch[members], 2) == 1]] = new
    return assignment
