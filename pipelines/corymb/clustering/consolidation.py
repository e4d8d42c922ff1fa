"""Splits rows into too many groups, then merges those that the rows cannot tell apart.

One run at the wanted number of groups often spends two on one topic and joins two others. No
move of single rows undoes that, but with groups to spare every topic gets at least one.
"""

import numpy as np

from corymb.arrays import Floats, Ints
from corymb.blas import one_blas_thread
from corymb.clustering.bisecting import bisect
from corymb.clustering.cuts import cut
from corymb.clustering.linkage import link_similarities
from corymb.clustering.refinement import Evidence, Refinement
from corymb.clustering.shares import Shares
from corymb.clustering.table import Table
from corymb.clustering.tree import Tree
from corymb.options.methods import MethodOptions
from corymb.progress import report

MOST_REFINED = 2000  # groups; bisecting alone gives any more
TRY_BUDGET = 40  # first groups, summed over the tries; among few, one wrong merge costs most
SMALLEST_START = 4  # rows in the average first group; smaller ones are too few to judge by
SMALLEST_SAMPLE, SAMPLE = 2000, 5000  # rows that find the groups, unless groups are many
SAMPLE_PER_GROUP = 100
FIRST_ROUNDS, LAST_ROUNDS = 2, 3
SPREADING_ROUNDS = 3  # more, to carry the groups from a sample to all rows
STEP = 0.75  # the least share of the groups that a stage of merging leaves
SHARP_DROP = 2  # in confusion, which no stage passes while the number of groups is open
CLEAR_DROP, CLEAR_BONUS = 4, 1.1  # so deep a drop marks real topics, and their stage is favoured
OVERHEAD = 1.8  # nats that any grouping costs, beside naming a group; more gives more groups
VECTOR_OVERHEAD = 1.0  # the same without terms: any smaller group is closer to its vectors


@one_blas_thread()
def consolidate(evidence: Evidence, sketch: Floats, k: int | None, most: int = 0) -> Ints:
    """Each row's group: of exactly `k` (or one a row), or else of as many as suit, up to `most`.

    `sketch` has a short unit vector for each row, which bisecting k-means splits for the start.
    """
    count = len(evidence)
    start = min(_with_spares(k) if k else most, MOST_REFINED, count // SMALLEST_START)
    if k == 1 or start < (k or 2):
        return _split(sketch, k or 1)
    tries = max(1, TRY_BUDGET // start) if k else 1
    size = max(min(max(count // tries, SMALLEST_SAMPLE), SAMPLE), SAMPLE_PER_GROUP * start)
    sample = np.arange(size) * count // size if size < count else slice(None)
    refinement = Refinement(evidence.take(sample) if size < count else evidence, start)

    def attempt(seed: int) -> Shares:
        shares = Shares.whole(_split(sketch[sample], start, seed))
        shares = _refine(refinement, shares, FIRST_ROUNDS)
        if k:
            return _merge_to(refinement, shares, k)
        return _merge_to_best(
            refinement, shares, OVERHEAD if evidence.terms.nnz else VECTOR_OVERHEAD
        )

    shares = max(map(attempt, range(tries)), key=refinement.fit) if tries > 1 else attempt(0)
    if size < count:
        refinement = Refinement(evidence, shares.k)
        shares = shares._replace(rows=shares.rows * count // size, height=count)
        shares = _refine(refinement, shares, SPREADING_ROUNDS)
    return _filled(_refine(refinement, shares, LAST_ROUNDS).likeliest(), sketch, k or 0)


def _with_spares(k: int) -> int:
    """Over twice a small `k`. Among many groups, a few bad ones matter less."""
    return k + min(k + 4, 40 + k // 4)


def _merge_to(refinement: Refinement, shares: Shares, k: int) -> Shares:
    start = shares.k
    while shares.k > k:
        shares, _, confusion = refinement.assess(shares)
        shares = shares.merged(cut(_tree(confusion), max(k, int(STEP * shares.k))))
        report("Merging groups", start - shares.k, start - k)
    return shares


def _merge_to_best(refinement: Refinement, shares: Shares, overhead: float) -> Shares:
    """Merges in stages, and returns the one that gains most over one group for what it costs."""
    best, best_worth = Shares.whole(np.zeros(shares.height, np.intp)), 0.0
    start, baseline, before = shares.k, refinement.fit(best), 0.0
    while shares.k > 1:
        shares, fit, confusion = refinement.assess(shares)
        bonus = CLEAR_BONUS if before > CLEAR_DROP * confusion.max() else 1
        worth = bonus * (fit - baseline) / (np.log(shares.k) + overhead)
        if worth > best_worth:
            best, best_worth = shares, worth
        tree, before = _tree(confusion), confusion.max()
        shares = refinement.step(shares.merged(cut(tree, _next_k(tree))))
        report("Merging groups", start - shares.k, start - 1)
    return best


def _next_k(tree: Tree) -> int:
    """A stage's worth of merges, or fewer so as to stop at the last sharp drop in confusion."""
    merges = tree.floors[: tree.leaves - int(STEP * tree.leaves)]
    drops = np.flatnonzero(merges[:-1] > SHARP_DROP * merges[1:])
    return tree.leaves - (1 + int(drops[-1]) if len(drops) else len(merges))


def _tree(confusion: Floats) -> Tree:
    return Tree.over_rows(link_similarities(confusion / confusion.max(), "average"))


def _refine(refinement: Refinement, shares: Shares, rounds: int) -> Shares:
    for done in range(rounds):
        shares = refinement.step(shares)
        report("Refining groups", done + 1, rounds)
    return shares


def _split(sketch: Floats, k: int, seed: int = 0) -> Ints:
    rough = MethodOptions(method="bisecting", iterations=5, restarts=1, seed=seed)
    return bisect(Table(sketch), k, rough).leaf_of


def _filled(assignment: Ints, sketch: Floats, k: int) -> Ints:
    """Splits the largest groups to make up for any that lost all their rows."""
    for new in range(int(assignment.max()) + 1, k):
        members = np.flatnonzero(assignment == np.bincount(assignment).argmax())
        assignment[members[_split(sketch[members], 2) == 1]] = new
    return assignment
