"""The compiled loops of linkage in linear memory.

Clusters live in *slots*, oldest first. The first slots are the rows of an `Index`, and each merge
ends two slots and fills the next. A cluster lists its best partners among *older* clusters only, so
each pair is on one side's books, and no merge can make a list miss a better partner.
"""

from typing import NamedTuple

import numpy as np

from corymb.arrays import Floats, Ints
from corymb.clustering.kernels import kernel
from corymb.clustering.linkage import definitions

UNKNOWN = -1  # the list has run out, and its score is only an upper bound
GONE = -2  # the partner has merged and lost its slot
NOWHERE = -1
STRIDE = 64  # slots ruled out by one branch-free test

divisor = kernel(definitions.divisor)
joined = kernel(definitions.joined)


class Index(NamedTuple):
    """Sparse rows, by row and by term. Unsigned positions spare Numba a test on each access."""

    row_starts: Ints
    terms: Ints
    row_values: Floats
    term_starts: Ints
    rows: Ints
    term_values: Floats


class Slots(NamedTuple):
    scales: Floats
    inners: Floats  # -inf once the cluster has merged
    partners: Ints  # best first
    scores: Floats  # of `partners`
    groups: Ints  # slots of one group are never partners
    member: Ints  # one of the cluster's rows
    ring: Ints  # for each row, the next in its cluster
    parts: Ints  # for each merge, the two slots that it ended
    singles: int  # the slots before this one are single rows, with scale 1 and inner 0


class Pool(NamedTuple):
    """Some clusters' dot products with every row. A union's are the sum of its parts'."""

    dots: Floats
    place: Ints  # for each slot, its line of `dots` or NOWHERE
    holder: Ints  # for each line, its slot; the last slot, a spare, if it is free
    worth: Floats  # for each line, the work of computing it again


@kernel
def add_dots(index: Index, ring: Ints, first: int, stop: int, weights: Floats, dots: Floats) -> int:
    """Adds a cluster's dot products with the rows before `stop`, and returns the work done.

    `weights` is scratch, with a zero for each term.
    """
    row_starts, terms, row_values, term_starts, rows, term_values = index
    row, work = first, 0
    while True:
        for entry in range(row_starts[row], row_starts[row + 1]):
            weights[terms[entry]] += row_values[entry]
        row = ring[row]
        if row == first:
            break
    while True:
        for entry in range(row_starts[row], row_starts[row + 1]):
            term = terms[entry]
            weight = weights[term]
            if weight == 0:
                continue
            weights[term] = 0
            work += int(term_starts[term + 1]) - int(term_starts[term])
            for posting in range(term_starts[term], term_starts[term + 1]):
                if rows[posting] >= stop:
                    break
                dots[rows[posting]] += weight * term_values[posting]
        row = ring[row]
        if row == first:
            return work


@kernel
def rank(slots: Slots, rule: int, slot: int, stop: int, dots: Floats) -> None:
    """Lists the best partners of `slot` before `stop`, and wipes the `dots` that it reads."""
    scales, inners, partners, scores, groups = slots[:5]
    scale, inner, last = scales[slot], inners[slot], partners.shape[1] - 1
    for place in range(last + 1):
        partners[slot, place], scores[slot, place] = UNKNOWN, -np.inf
    floor, hits = -1e9, 1
    # Backwards, so that equal rows list their neighbours and not all the same few.
    for block in range((stop - 1) // STRIDE, -1, -1):
        start = np.uint64(block * STRIDE)
        end = block * STRIDE + STRIDE
        if end <= stop:  # loops of a fixed length, which become vector instructions
            hits = 0
            if end <= slots.singles:
                least = floor * divisor(rule, scale, 1.0) - inner
                for step in range(STRIDE):
                    hits += dots[start + np.uint64(step)] > least
            else:
                for step in range(STRIDE):
                    other = start + np.uint64(step)
                    least = floor * divisor(rule, scale, scales[other]) - inner
                    hits += dots[other] + inners[other] > least
        if not hits:
            for step in range(STRIDE):
                dots[start + np.uint64(step)] = 0
            continue
        for at in range(min(stop, end) - 1, end - STRIDE - 1, -1):
            other = np.uint64(at)
            total, pairs = dots[other] + inners[other] + inner, divisor(rule, scale, scales[other])
            dots[other] = 0
            if total > floor * pairs and groups[other] != groups[slot]:
                score, place = total / pairs, last
                while place and scores[slot, place - 1] < score:
                    scores[slot, place] = scores[slot, place - 1]
                    partners[slot, place] = partners[slot, place - 1]
                    place -= 1
                partners[slot, place], scores[slot, place] = other, score
                floor = max(floor, scores[slot, last] + 1e-15)  # a tie displaces nothing


@kernel
def search(
    index: Index, slots: Slots, rule: int, rows: Ints, stops: Ints, weights: Floats, dots: Floats
) -> None:
    """Lists the partners of `rows`. `dots` holds a line for each if dense, else one of zeros."""
    for line in range(len(rows)):
        if len(weights):
            add_dots(index, slots.ring, rows[line], stops[line], weights, dots[0])
        rank(slots, rule, rows[line], stops[line], dots[0 if len(weights) else line])


@kernel
def requeue(queue: Ints, scores: Floats, slot: int) -> None:
    """Replays a slot's matches in a knock-out tournament, whose winner is `queue[1]`."""
    match = (len(queue) // 2 + slot) // 2
    while match:
        one, other = queue[2 * match], queue[2 * match + 1]
        queue[match] = one if scores[one, 0] > scores[other, 0] else other
        match //= 2


@kernel
def advance(
    index: Index,
    sums: Floats,
    slots: Slots,
    pool: Pool,
    queue: Ints,
    rule: int,
    done: int,
    similarities: Floats,
    weights: Floats,
    dots: Floats,
) -> int:
    """Makes the best merges, from number `done` until `similarities` is full; returns how many.

    With dense `sums`, it stops early when the queue's winner needs dots that the pool lacks.
    """
    scales, inners, partners, scores, _, member, ring, parts, _ = slots
    lines, place, holder, worth = pool
    rows, dense, last, spare = len(ring), sums.shape[1] > 0, partners.shape[1] - 1, len(place) - 1
    while done < len(similarities):
        slot = queue[1]
        other, line = partners[slot, 0], place[slot]
        if other == UNKNOWN:
            # Find the winner's partners.
            if line != NOWHERE:
                for row in range(min(rows, slot)):
                    dots[row] = lines[line, row]
            elif dense:
                break
            else:
                work = add_dots(index, ring, member[slot], slot, weights, dots)
                if slot >= rows and work > 2 * rows:  # pool it, in place of the cheapest
                    line = 0
                    for cheaper in range(len(worth)):
                        if worth[cheaper] < worth[line]:
                            line = cheaper
                    if work > worth[line]:
                        place[holder[line]] = NOWHERE
                        place[slot], holder[line], worth[line] = line, slot, work
                        for row in range(rows):
                            lines[line, row] = dots[row]
            for merge in range(slot - rows):
                dots[np.uint64(rows + merge)] = dots[parts[merge, 0]] + dots[parts[merge, 1]]
            rank(slots, rule, slot, slot, dots)
        elif other == GONE or inners[other] == -np.inf:
            # Its best partner has merged: move on to the next.
            for at in range(last):
                partners[slot, at], scores[slot, at] = partners[slot, at + 1], scores[slot, at + 1]
            partners[slot, last] = UNKNOWN
        else:
            # Merge. The union inherits a line of the pool, if either part has one.
            union, similarity = rows + done, scores[slot, 0]
            if line == NOWHERE:
                slot, other, line = other, slot, place[other]
            if place[other] != NOWHERE:
                into, added = lines[line], lines[place[other]]
                for row in range(rows):
                    into[row] += added[row]
                worth[line] += worth[place[other]]
                holder[place[other]], worth[place[other]] = spare, 0
            elif dense:
                break
            elif line != NOWHERE:
                worth[line] += add_dots(index, ring, member[other], rows, weights, lines[line])
            if line != NOWHERE:
                place[union], holder[line] = line, union
            for column in range(sums.shape[1]):
                sums[union, column] = sums[slot, column] + sums[other, column]
            scales[union], inners[union] = joined(rule, similarity, scales[slot], scales[other])
            one, two = member[slot], member[other]
            member[union], ring[one], ring[two] = one, ring[two], ring[one]
            parts[done, 0], parts[done, 1], similarities[done] = slot, other, similarity
            done += 1
            inners[slot] = inners[other] = scores[slot, 0] = scores[other, 0] = -np.inf
            scores[union, 0] = np.inf  # its partners are yet to be found
            requeue(queue, scores, other)
            requeue(queue, scores, union)
        requeue(queue, scores, slot)
    return done
