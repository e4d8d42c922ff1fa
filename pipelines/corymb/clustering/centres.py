"""Kinds of centre: each sums up groups of rows, costs them, and tells rows which is nearest."""

from abc import ABC, abstractmethod

import numpy as np
from scipy.sparse import issparse

from corymb.arrays import Floats, Ints, Rows, dense, groups_of, row_numbers, squared_lengths, unit
from corymb.clustering.table import Rule, Table
from corymb.options.methods import Distance

TINY = 1e-12
TIE_BREAK = 1e-5


class Centres(ABC):
    """The best centres for an assignment to `k` groups. An empty group is given a row first."""

    vectors: Floats
    cost: float
    rounds = 0  # that the run which found these took

    def __init__(self, table: Table, assignment: Ints, k: int) -> None:
        self.sizes = _sizes(assignment, k)
        if not self.sizes.all():
            means = table.sums(assignment, k) / self.sizes.clip(1)[:, None]
            assignment = fill_empty(assignment, k, table.misfits(means, assignment))
            self.sizes = _sizes(assignment, k)
        self.table, self.assignment = table, assignment
        self._place(table, k)

    @abstractmethod
    def _place(self, table: Table, k: int) -> None:
        """Sets `vectors` and `cost`."""

    @property
    def guides(self) -> Floats:
        """What rows are compared with."""
        return self.vectors

    @staticmethod
    def closest(table: Table, vectors: Floats) -> Ints:
        """For any rows, the nearest of any vectors: by the cosine, unless a kind says otherwise."""
        return table.nearest(Rule(unit(vectors), np.zeros(len(vectors))))

    def nearest(self) -> Ints:
        return self.closest(self.table, self.guides)

    def eager(self) -> Ints:
        """Each row's nearest centre once its own pull is allowed for, as in Hartigan's method.

        A sparse row is much of the little that it shares with its own centre, which holds it there.
        """
        return self.nearest()


class Directions(Centres):
    """Spherical k-means. The cost is the sum of squared distances to centres of unit length."""

    def _place(self, table: Table, k: int) -> None:
        self.vectors = table.sums(self.assignment, k)
        self.lengths = np.sqrt(np.einsum("ij,ij->i", self.vectors, self.vectors)) + TINY
        self.vectors *= (1 / self.lengths)[:, None]
        self.cost = 2 * (table.count - sum(self.lengths.tolist()))

    def nearest(self) -> Ints:
        return self.table.nearest(Rule(self.vectors, np.zeros(len(self.sizes))))

    def eager(self) -> Ints:
        pulls = 1 / self.lengths - self.lengths / self.sizes**2
        return self.table.nearest(Rule(self.vectors, pulls / 2, pulls), self.assignment)


class Means(Centres):
    """The cost is the sum of squared Euclidean distances to the means."""

    def _place(self, table: Table, k: int) -> None:
        self.vectors = table.sums(self.assignment, k)
        self.vectors /= self.sizes[:, None]
        self._squares = squared_lengths(self.vectors)
        self.cost = max(table.squares - float((self.sizes * self._squares).sum()), 0)

    @staticmethod
    def closest(table: Table, vectors: Floats) -> Ints:
        return table.nearest(Rule(vectors, -squared_lengths(vectors) / 2))

    def eager(self) -> Ints:
        pulls = self.cost / self.table.count / self.sizes * (self.sizes > 1)
        rule = Rule(self.vectors, (pulls - self._squares) / 2, pulls)
        return self.table.nearest(rule, self.assignment)


class Medoids(Centres):
    """Each centre is the member most similar to the rest. The cost is as for `Directions`."""

    def _place(self, table: Table, k: int) -> None:
        sums = table.sums(self.assignment, k)
        self._means = sums / self.sizes[:, None].astype(sums.dtype)
        order = np.lexsort((table.misfits(self._means, self.assignment), self.assignment))
        self.members = order[self.sizes.cumsum() - self.sizes]
        self.vectors = dense(table.fetch(self.members))
        self.cost = 2 * (table.count - float(np.einsum("ij,ij", self.vectors, sums, dtype=float)))

    @property
    def guides(self) -> Floats:
        """The medoids, with a trace of the means for rows that share no term with any medoid."""
        return self.vectors + TIE_BREAK * self._means


class Medians(Centres):
    """The cost is the sum of Manhattan distances to each column's median."""

    def _place(self, table: Table, k: int) -> None:
        self.vectors, self.cost = np.zeros((k, table.width), table.rows.dtype), 0
        for members, median in zip(groups_of(self.assignment), self.vectors, strict=True):
            rows = table.fetch(members)
            if table.sparse:  # only a column that half of the rows fill can have a median but 0
                filled = np.flatnonzero(2 * np.bincount(rows.indices) >= len(members))
                median[filled] = np.median(rows[:, filled].toarray(), axis=0)
            else:
                median[:] = np.median(rows, axis=0)
            self.cost += float(manhattan(rows, median).sum())

    @staticmethod
    def closest(table: Table, vectors: Floats) -> Ints:
        def choose(_: slice, rows: Rows) -> Ints:
            return np.asarray(np.argmin([manhattan(rows, vector) for vector in vectors], axis=0))

        return np.concatenate(table.in_blocks(len(vectors), choose))


def centres_for(distance: Distance | None) -> type[Centres]:
    return Means if distance == "euclidean" else Medians if distance == "manhattan" else Directions


def fill_empty(assignment: Ints, k: int, misfits: Floats) -> Ints:
    """Gives each empty group one of the rows that fit worst. Other groups keep their best."""
    empty = np.flatnonzero(_sizes(assignment, k) == 0)
    order = np.argsort(misfits, kind="stable")
    movable = np.delete(order, np.unique(assignment[order], return_index=True)[1])
    filled = assignment.copy()
    filled[movable[::-1][: len(empty)]] = empty
    return filled


def manhattan(rows: Rows, centre: Floats) -> Floats:
    """Each row's distance from the centre."""
    if not issparse(rows):
        return np.asarray(abs(rows - centre).sum(axis=1, dtype=float))
    faced = centre[rows.indices]
    changes = np.bincount(row_numbers(rows), abs(rows.data - faced) - abs(faced), rows.shape[0])
    return np.asarray(changes + abs(centre).sum(dtype=float))


def _sizes(assignment: Ints, k: int) -> Ints:
    if k != 2:
        return np.bincount(assignment, minlength=k)
    second = np.count_nonzero(assignment)  # far quicker, and bisecting asks in every round
    return np.array([len(assignment) - second, second])
