"""Exact `average`, `group-average` and `centroid` linkage from sums of rows, in linear memory.

Merges are made best first, in stages. Between stages each cluster's rows are summed into one, so
the index shrinks with the number of clusters.
"""

import numpy as np
import scipy.sparse as sp

from corymb.arrays import Floats, Ints, Rows
from corymb.clustering.linkage import loops
from corymb.clustering.linkage.loops import GONE, NOWHERE, UNKNOWN, Index, Pool, Slots
from corymb.clustering.linkage.search import indexed, list_partners, new_slots, term_scratch
from corymb.clustering.table import membership
from corymb.progress import report
from corymb.threads import in_threads

LISTED = 6  # partners kept for each cluster
STAGE_SHARE = 0.2  # of the clusters, merged in one stage
LAST_STAGE = 500  # clusters
POOL_CELLS = 2**23
FEWEST_LINES = 64
ROWS_A_PRODUCT = 1024


def link_sums(rows: Rows, rule: int) -> tuple[Ints, Floats]:
    """The two nodes and the similarity of each merge."""
    total = rows.shape[0]
    nodes, index = np.arange(total), indexed(rows)
    slots = new_slots(total, _stage_length(total), LISTED)
    list_partners(rows, index, slots, rule, nodes, nodes)
    # Dense rows want many lines at a time, or a product is all reading and no arithmetic.
    lines = FEWEST_LINES + (0 if sp.issparse(rows) else 2 * rows.shape[1])
    cells = np.empty(min(POOL_CELLS + lines * total, total * total))
    pairs, similarities = [], []
    while True:
        done = total - len(nodes)
        report("Merging", done, total - 1)
        similarities.append(_run_stage(rows, index, slots, rule, cells, total))
        nodes = np.concatenate([nodes, total + done + np.arange(len(slots.parts))])
        pairs.append(nodes[slots.parts])
        alive = np.flatnonzero(slots.inners[:-1] > -np.inf)
        if len(alive) == 1:
            return np.concatenate(pairs), np.concatenate(similarities)
        rows, slots, nodes = _summed(rows, slots, alive), _packed(slots, alive), nodes[alive]
        index = indexed(rows)


def _stage_length(clusters: int) -> int:
    return clusters - 1 if clusters <= LAST_STAGE else int(clusters * STAGE_SHARE)


def _run_stage(
    rows: Rows, index: Index, slots: Slots, rule: int, cells: Floats, total: int
) -> Floats:
    count, capacity = rows.shape[0], len(slots.scales)
    lines = min(len(cells) // count, count)
    pool = Pool(
        dots=cells[: lines * count].reshape(lines, count),
        place=np.full(capacity, NOWHERE),
        holder=np.full(lines, capacity - 1),
        worth=np.zeros(lines),
    )
    sums = np.empty((capacity, 0 if sp.issparse(rows) else rows.shape[1]))
    if sums.size:
        sums[:count] = rows
    queue, similarities = _tournament(slots.scores[:, 0]), np.empty(len(slots.parts))
    scratch, done = (term_scratch(index), np.zeros(capacity)), 0
    while True:
        done = loops.advance(index, sums, slots, pool, queue, rule, done, similarities, *scratch)
        if done == len(similarities):
            return similarities
        report("Merging", total - count + done, total - 1)
        _prefetch(sums, slots, pool, queue[1])


def _tournament(scores: Floats) -> Ints:
    rounds = [np.minimum(np.arange(1 << len(scores).bit_length()), len(scores) - 1)]
    while len(rounds[-1]) > 1:
        one, other = rounds[-1][::2], rounds[-1][1::2]
        rounds.append(np.where(scores[one] > scores[other], one, other))
    return np.concatenate([[0], *reversed(rounds)])


def _prefetch(sums: Floats, slots: Slots, pool: Pool, winner: int) -> None:
    """Pools the dots that the winner needs, and in the same product those likely to be next."""
    lines, count = pool.dots.shape
    scores = slots.scores[:, 0]
    leaders = np.argpartition(scores, -(lines // 4 + 1))[-(lines // 4 + 1) :]
    leaders = leaders[scores[leaders] > -np.inf]
    wanted = np.concatenate(
        [[winner], slots.partners[winner], leaders, *slots.partners[leaders, :2].T]
    )
    wanted = np.unique(wanted[(wanted >= 0) & (slots.inners[wanted] > -np.inf)])
    missing = wanted[pool.place[wanted] == NOWHERE]
    urgency = scores[pool.holder]
    urgency[pool.place[np.setdiff1d(wanted, missing, assume_unique=True)]] = np.nan  # sorts last
    freed = np.argsort(urgency)[: len(missing)]
    pool.place[pool.holder[freed]] = NOWHERE
    pool.place[missing], pool.holder[freed] = freed, missing
    asked, rows = sums[missing], sums[:count]

    def multiply(start: int) -> None:
        part = slice(start, start + ROWS_A_PRODUCT)
        pool.dots[freed, part] = asked @ rows[part].T

    in_threads(multiply, range(0, count, ROWS_A_PRODUCT))


def _summed(rows: Rows, slots: Slots, alive: Ints) -> Rows:
    """One row for each living cluster."""
    count = rows.shape[0]
    owner = np.arange(len(slots.scales))
    owner[slots.parts] = count + np.arange(len(slots.parts))[:, None]
    while not np.array_equal(owner, higher := owner[owner]):
        owner = higher
    return membership(alive.searchsorted(owner[:count]), len(alive), float) @ rows


def _packed(slots: Slots, alive: Ints) -> Slots:
    """The next stage's slots, with the living clusters first, still in order of age."""
    count = len(alive)
    moved = np.full(len(slots.scales), GONE, np.int32)
    moved[alive] = np.arange(count)
    packed = new_slots(count, _stage_length(count), LISTED)
    packed.scales[:count], packed.inners[:count] = slots.scales[alive], slots.inners[alive]
    packed.partners[:count] = np.append(moved, [GONE, UNKNOWN])[slots.partners[alive]]
    packed.scores[:count] = slots.scores[alive]
    return packed._replace(singles=int(alive.searchsorted(slots.singles)))
