"""Some of a table's rows on one worker, and the tasks that run on them there."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from corymb.arrays import Floats, Ints, Sparse
from corymb.clustering.table import Rule, Table, membership

Answer = TypeVar("Answer")


class Outline(NamedTuple):
    columns: Ints
    entries: int
    total: Floats
    squares: float


class Piece:
    """It has only the columns that it uses, so centres and sums cross the network in that size."""

    def __init__(self, rows: Sparse, columns: Ints) -> None:
        self.table = Table(rows)
        self.columns = columns  # in the whole vocabulary, rising

    def __sizeof__(self) -> int:
        return 8 * self.table.entries + 4 * self.table.count + 8 * self.table.width

    def outline(self) -> Outline:
        (total,) = self.sums(np.ones(self.table.count, np.int8), 2)
        return Outline(self.columns, self.table.entries, total, self.table.squares)

    def sums(self, assignment: Ints, k: int) -> Floats:
        """Of two groups, only the second's sum, and unrounded: the total tells the first's."""
        table = Table(self.table.rows)  # so that its copy in double precision is not kept
        return table.sum_of(assignment)[None] if k == 2 else table.sums(assignment, k)

    def run(self, work: Callable[[Table], Answer]) -> Answer:
        return work(Table(self.table.rows))

    def round(self, rule: Rule, current: Ints | None) -> tuple[Ints, Floats]:
        """Each row's nearest centre, and the sums of the groups that this makes."""
        k = len(rule.weights)
        assignment = self.table.nearest(rule, current).astype(np.int8, copy=False)
        return assignment, self.sums(assignment, k)

    def select(self, chosen: NDArray[np.uint8], vocabulary: int) -> Sparse:
        """The rows whose bits are set, with the columns of the whole vocabulary."""
        rows = self.table.rows[np.unpackbits(chosen, count=self.table.count).view(bool)]
        return self._widened(rows, vocabulary)

    def sparse_sums(self, assignment: Ints, k: int, vocabulary: int) -> Sparse:
        return self._widened(membership(assignment, k, float) @ self.table.rows, vocabulary)

    def _widened(self, rows: Sparse, vocabulary: int) -> Sparse:
        cells = rows.data, self.columns[rows.indices], rows.indptr
        return csr_array(cells, (rows.shape[0], vocabulary))


def join(*selections: Sparse, order: Ints) -> Piece:
    rows = vstack(selections, "csr")
    used = np.flatnonzero(np.bincount(rows.indices)).astype(np.int32)
    return Piece(Table(rows).take(order).rows, used)
