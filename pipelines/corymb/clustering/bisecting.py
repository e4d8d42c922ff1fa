"""Bisecting k-means: start with one group, and split one group at a time."""

import heapq
from dataclasses import dataclass
from functools import partial

import numpy as np

from corymb.arrays import Ints, dense
from corymb.blas import one_blas_thread
from corymb.clustering.centres import centres_for
from corymb.clustering.lloyd import settle
from corymb.clustering.seeding import seeded
from corymb.clustering.table import Table
from corymb.clustering.tree import Tree
from corymb.options.methods import MethodOptions, Seeding
from corymb.progress import report
from corymb.threads import in_threads

TOLERANCE = 7e-3
SEEDINGS: tuple[Seeding, ...] = ("means", "documents")  # in turn; the second suits a few rows
MOST_TRIES = 4  # at each split, by default
TRY_BUDGET = 2000  # rows, summed over the default tries; larger inputs split well at the first
THREADED_ENTRIES = 500_000  # a smaller group's work is mostly Python's, which threads can't share
FEW_CELLS = 2**16  # rows times columns
ROUNDING = 1e-6


@one_blas_thread()
def bisect(table: Table, k: int, options: MethodOptions) -> Tree:
    """A tree of `k` leaves, or fewer if the rows, `threshold` or `split_depth` end it sooner."""
    order = table.quickest_order()
    return _Bisection(table.count, k, options).grow(_Group(0, (), order, _taken(table, order)))


@dataclass
class _Group:
    number: int
    path: tuple[int, ...]  # the part taken at each split from the root
    members: Ints
    table: Table
    parts: Ints | None = None  # each member's part in the best split, once that has been sought
    urgency: float | None = None  # the highest is split next; None is never

    def coherence(self) -> float:
        """1 - half the mean squared distance of two members: for unit rows, their mean cosine."""
        count, total = self.table.count, self.table.total
        spread = self.table.squares - float(np.einsum("i,i", total, total)) / count
        return 1 - spread / (count - 1)


class _Bisection:
    def __init__(self, count: int, k: int, options: MethodOptions) -> None:
        self.k, self.options = min(k, count), options
        self.tries = options.restarts or min(max(TRY_BUDGET // count, 1), MOST_TRIES)
        self.leaf_of = np.zeros(count, np.intp)
        self.splits: list[tuple[int, int, float]] = []

    @property
    def room(self) -> int:
        """The most parts that the next split may make."""
        return self.k - len(self.splits)

    def grow(self, root: _Group) -> Tree:
        queue: list[tuple[float, int, _Group]] = []
        fresh = [self.rank(root)]
        while self.room > 1:
            for group in fresh:
                if group.urgency is not None:
                    heapq.heappush(queue, (-group.urgency, group.number, group))
            if not queue:
                break
            fresh = self.divide(heapq.heappop(queue)[2])
            report("Splitting groups", len(self.splits) + 1, self.k)
        return Tree.from_splits(self.splits, self.leaf_of)

    def rank(self, group: _Group) -> _Group:
        options = self.options
        if self.room == 1 or group.table.count == 1 or len(group.path) == options.split_depth:
            return group
        if options.threshold is not None and group.coherence() >= options.threshold - ROUNDING:
            return group
        if options.split == "size":
            group.urgency = group.table.count
        elif options.split == "coherence":
            group.urgency = -group.coherence()
        else:
            group.parts, group.urgency = self.best_split(group)
        return group

    def best_split(self, group: _Group) -> tuple[Ints, float]:
        ways = min(self.options.ways or 2, group.table.count, self.room)
        return group.table.run(partial(_best_split, ways, self.tries, self.options, group.path))

    def divide(self, group: _Group) -> list[_Group]:
        parts = group.parts
        if parts is None or int(parts.max()) >= self.room:
            parts, _ = self.best_split(group)
        first_new = len(self.splits) + 1
        numbers = [group.number, *range(first_new, first_new + int(parts.max()))]
        coherence = group.coherence()
        self.splits += [(group.number, new, coherence) for new in numbers[1:]]

        def child(part: int) -> _Group:
            inside = np.flatnonzero(parts == part)
            members = group.members[inside]
            self.leaf_of[members] = numbers[part]
            table = _taken(group.table, inside)
            return self.rank(_Group(numbers[part], (*group.path, part), members, table))

        if group.table.entries < THREADED_ENTRIES:
            return [child(part) for part in range(len(numbers))]
        return in_threads(child, range(len(numbers)))


def _taken(table: Table, members: Ints) -> Table:
    """A small group becomes dense: SciPy's checks would cost more than its zeros."""
    table = table.take(members)
    if table.sparse and table.count * table.width <= FEW_CELLS:
        return Table(dense(table.fetch(np.arange(table.count))))
    return table


def _best_split(
    ways: int, tries: int, options: MethodOptions, path: tuple[int, ...], table: Table
) -> tuple[Ints, float]:
    """Each member's part, and how much less the parts cost than the whole."""
    # Seeded by its place in the tree, a split depends on no other, nor on which thread ran it.
    random = np.random.default_rng([options.seed or 0, len(path), *path])
    kind = centres_for(options.distance)
    starts = (
        seeded(table, ways, options.seeding or SEEDINGS[number % 2], kind, random)
        for number in range(min(tries, table.count - ways + 1))
    )
    runs = (settle(start, options, TOLERANCE) for start in starts)
    best = min(runs, key=lambda centres: centres.cost)
    whole = kind(table, np.zeros_like(best.assignment), 1)
    return best.assignment, whole.cost - best.cost
