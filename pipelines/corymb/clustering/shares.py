"""Rows shared out among groups.

This is a sparse matrix as plain arrays. On a small input, SciPy's checks would cost more than
the arithmetic.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csc_array

from corymb.arrays import Floats, Ints, Sparse, run_starts


class Shares(NamedTuple):
    """An item for each share, in the order of the rows. A row's add up to 1, or it has none."""

    rows: Ints
    groups: Ints
    values: Floats
    height: int  # the number of rows
    k: int

    @staticmethod
    def whole(assignment: Ints) -> "Shares":
        """Each row wholly in one group."""
        count, k = len(assignment), int(assignment.max()) + 1
        return Shares(np.arange(count), assignment, np.ones(count, np.float32), count, k)

    @staticmethod
    def stack(parts: Sequence["Shares"]) -> "Shares":
        if len(parts) == 1:
            return parts[0]
        *firsts, count = np.cumsum([0, *(part.height for part in parts)]).tolist()
        return Shares(
            np.concatenate([part.rows + first for part, first in zip(parts, firsts, strict=True)]),
            np.concatenate([part.groups for part in parts]),
            np.concatenate([part.values for part in parts]),
            count,
            parts[0].k,
        )

    def within(self, rows: slice) -> "Shares":
        items = slice(*self.rows.searchsorted((rows.start, rows.stop)))
        kept = self.rows[items] - rows.start, self.groups[items], self.values[items]
        return Shares(*kept, rows.stop - rows.start, self.k)

    def sizes(self) -> Floats:
        return np.asarray(np.bincount(self.groups, self.values, self.k), float)

    def by_group(self) -> Sparse:
        """Groups by rows."""
        starts = np.bincount(self.rows + 1, minlength=self.height + 1).cumsum()
        return csc_array((self.values, self.groups, starts), (self.k, self.height))

    def merged(self, into: Ints) -> "Shares":
        """Each group as a part of the group whose number `into` gives."""
        k = int(into.max()) + 1
        cells, values = summed(self.rows * k + into[self.groups], self.values)
        rows, groups = np.divmod(cells, k)
        return Shares(rows, groups, values, self.height, k)

    def without_empty(self) -> "Shares":
        """A group that holds less than a row joins the one before it."""
        alive = self.sizes() >= 1
        return self if alive.all() else self.merged((alive.cumsum() - 1).clip(0))

    def likeliest(self) -> Ints:
        """Each row's group, numbered among those that are some row's likeliest."""
        starts = run_starts(self.rows)
        leading = np.flatnonzero(self.values == np.maximum.reduceat(self.values, starts)[self.rows])
        groups = self.groups[leading[run_starts(self.rows[leading])]]
        return np.asarray((np.bincount(groups) > 0).cumsum()[groups] - 1)


def summed(keys: Ints, values: Floats) -> tuple[Ints, Floats]:
    """The distinct keys in order, and each one's total. Quickest on keys nearly in order."""
    order = keys.argsort(kind="stable")
    starts = run_starts(keys[order])
    return keys[order[starts]], np.add.reduceat(values[order], starts)
