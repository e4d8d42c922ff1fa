"""Bisecting k-means: start with one group, and split one group at a time."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from corymb.arrays import Ints
from corymb.clustering.centres import CENTRES
from corymb.clustering.kmeans import run
from corymb.clustering.table import Table
from corymb.clustering.threads import in_threads
from corymb.clustering.tree import Tree
from corymb.options.methods import MethodOptions
from corymb.progress import report

TOLERANCE = 1e-2
THREADED_ENTRIES = 50_000  # below this, a group's work is mostly Python's, under the GIL


@dataclass
class _Group:
    number: int
    path: tuple[int, ...]  # of the parts taken from the root; it seeds the group's random choices
    members: Ints
    table: Table
    parts: Ints | None = None  # the best split found, once one has been tried

    def coherence(self) -> float:
        """The mean similarity of two different members."""
        count, total = self.table.count, self.table.total
        if count == 1:
            return 1.0
        return (float(np.einsum("i,i", total, total)) - count) / (count * (count - 1))


def bisect(table: Table, k: int, options: MethodOptions) -> Tree:
    """A tree of `k` leaves, or fewer if rows, `threshold` or `split_depth` end it sooner."""
    ways = options.ways or 2
    restarts = options.restarts or 1
    leaf_of = np.zeros(table.count, np.intp)
    splits: list[tuple[int, int, float]] = []

    def try_split(group: _Group) -> float:
        """Finds the group's parts, and returns what they save."""
        count = min(ways, group.table.count, k - len(splits))
        random = np.random.default_rng([options.seed or 0, len(group.path), *group.path])
        tries = (
            run(group.table, count, options.seeding or "means", options, random, TOLERANCE)
            for _ in range(restarts)
        )
        best = min(tries, key=lambda centres: centres.cost)
        group.parts = best.assignment
        return type(best)(group.table, np.zeros_like(group.parts), 1).cost - best.cost

    def urgency(group: _Group) -> float | None:
        if group.table.count == 1 or len(group.path) == options.split_depth:
            return None
        if options.threshold is not None and group.coherence() >= options.threshold:
            return None
        if options.split == "size":
            return group.table.count
        return -group.coherence() if options.split == "coherence" else try_split(group)

    def divide(group: _Group) -> list[tuple[float | None, _Group]]:
        def one(part: int):
            inside = np.flatnonzero(group.parts == part)
            child = _Group(
                numbers[part], (*group.path, part), group.members[inside], group.table.take(inside)
            )
            leaf_of[child.members] = child.number
            return (urgency(child) if len(splits) + 1 < k else None), child

        if group.parts is None or group.parts.max() >= k - len(splits):
            try_split(group)
        count = int(group.parts.max()) + 1
        numbers = [group.number, *range(len(splits) + 1, len(splits) + count)]
        splits.extend((group.number, new, group.coherence()) for new in numbers[1:])
        if group.table.entries < THREADED_ENTRIES:
            return [one(part) for part in range(count)]
        return in_threads(one, range(count))

    root = _Group(0, (), np.arange(table.count), table)
    queue = [(0.0, 0, root)] if k > 1 and urgency(root) is not None else []
    while queue and len(splits) + 1 < k:
        for value, child in divide(heapq.heappop(queue)[2]):
            if value is not None:
                heapq.heappush(queue, (-value, child.number, child))
        report("Clustering", len(splits) + 1, k)
    return Tree.from_splits(splits, leaf_of)
