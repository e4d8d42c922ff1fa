"""Splits rows into too many groups, then merges those that the rows cannot tell apart.

One run at the wanted number of groups often spends two on one topic and joins two others. No
move of single rows undoes that, but with groups to spare every topic gets at least one.
"""

import numpy as np

from corymb.arrays import Floats, Ints
from corymb.blas import one_blas_thread
from corymb.clustering.bisecting import bisect
from corymb.clustering.merging import merge_confused, merge_to, merge_to_best
from corymb.clustering.refinement import Evidence, Refinement
from corymb.clustering.shares import Shares
from corymb.clustering.table import Table
from corymb.options.methods import MethodOptions, Split
from corymb.progress import report

MOST_REFINED = 2000  # groups; bisecting alone gives any more
TRY_BUDGET = 40  # first groups, summed over the tries; among few, one wrong merge costs most
SMALLEST_START = 4  # rows in the average first group; smaller ones are too few to judge by
SMALLEST_SAMPLE, SAMPLE = 2000, 5000  # rows that find the groups, unless groups are many
SAMPLE_PER_GROUP = 100
FIRST_ROUNDS, LAST_ROUNDS = 2, 3
SPREADING_ROUNDS = 3  # more, to carry the groups from a sample to all rows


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
    enough = np.clip(count // tries, SMALLEST_SAMPLE, SAMPLE)
    size = min(count, max(int(enough), SAMPLE_PER_GROUP * start))
    sample = np.arange(size) * count // size
    sampled, outline = (
        (evidence.take(sample), sketch[sample]) if size < count else (evidence, sketch)
    )
    refinement = Refinement(sampled, start)

    def attempt(seed: int) -> Shares:
        shares = Shares.whole(_split(outline, start, seed))
        shares = _refine(refinement, shares, FIRST_ROUNDS)
        return merge_to(refinement, shares, k) if k else merge_to_best(refinement, shares)

    shares = max(map(attempt, range(tries)), key=refinement.fit) if tries > 1 else attempt(0)
    if size < count:
        refinement = Refinement(evidence, shares.k)
        shares = shares._replace(rows=sample[shares.rows], height=count)
        shares = _refine(refinement, shares, SPREADING_ROUNDS)
    return _filled(_refine(refinement, shares, LAST_ROUNDS).likeliest(), sketch, k or 0)


@one_blas_thread()
def subgroups(evidence: Evidence, sketch: Floats, most: int) -> Ints:
    """`consolidate` without `k`, for when there are many small sets of rows to group."""
    refinement = Refinement(evidence, most)
    shares = _refine(refinement, Shares.whole(_split(sketch, most, split="size")), FIRST_ROUNDS)
    return refinement.step(merge_confused(refinement, shares)).likeliest()


def _with_spares(k: int) -> int:
    """Over twice a small `k`. Among many groups, a few bad ones matter less."""
    return k + min(k + 4, 40 + k // 4)


def _refine(refinement: Refinement, shares: Shares, rounds: int) -> Shares:
    for done in range(rounds):
        shares = refinement.step(shares)
        report("Refining groups", done + 1, rounds)
    return shares


def _split(sketch: Floats, k: int, seed: int = 0, split: Split = "gain") -> Ints:
    rough = MethodOptions(method="bisecting", split=split, iterations=5, restarts=1, seed=seed)
    return bisect(Table(sketch), k, rough).leaf_of


def _filled(assignment: Ints, sketch: Floats, k: int) -> Ints:
    """Splits the largest groups to make up for any that lost all their rows."""
    for new in range(int(assignment.max()) + 1, k):
        members = np.flatnonzero(assignment == np.bincount(assignment).argmax())
        assignment[members[_split(sketch[members], 2) == 1]] = new
    return assignment
