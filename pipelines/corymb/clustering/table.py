"""The few things that k-means asks of its rows.

Bisecting needs only `total`, `squares`, `sums`, `nearest`, `lengths`, `take`, `fetch`, `run` and
`misfits`. Each works row by row or adds up over rows, so rows kept in shards can offer them too.
Dense rows go through BLAS, so callers hold `one_blas_thread`.
"""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import DTypeLike
from scipy.sparse import csc_array, csr_array, issparse

from corymb.arrays import Floats, Ints, Rows, Sparse, squared_lengths, with_values
from corymb.blas import one_blas_thread
from corymb.threads import in_threads

Answer = TypeVar("Answer")

BLOCK_CELLS = 2**19  # of a rows-by-groups array held at one time


class Rule(NamedTuple):
    """A row scores `row @ weights[j] + offsets[j]` for group j, less `tolls[j]` if it is in j."""

    weights: Floats
    offsets: Floats
    tolls: Floats | None = None


class Table:
    def __init__(self, rows: Rows) -> None:
        self.rows = rows
        self.sparse: bool = issparse(rows)
        self.dtype = rows.dtype
        self.count, self.width = map(int, rows.shape)
        self.entries = int(rows.size)  # SciPy counts only those it stores

    @cached_property
    def total(self) -> Floats:
        """The sum of the rows."""
        return self.sum_of(np.ones(self.count, np.int8)).astype(self.dtype)

    @cached_property
    def squares(self) -> float:
        """The sum of the rows' squared lengths."""
        values = self.rows.data if self.sparse else self.rows.ravel()
        return float(np.einsum("i,i", values, values, dtype=float))

    def sums(self, assignment: Ints, k: int) -> Floats:
        """The sum of each group's rows."""
        if k == 1:
            return self.total[None].copy()
        if k > 2 and self.sparse:  # by column, which is how `scan` reads them
            cells = self.rows.indices * np.intp(k) + assignment.repeat(np.diff(self.rows.indptr))
            sums = np.zeros(self.width * k, self.dtype)
            np.add.at(sums, cells, self.rows.data)
            return sums.reshape(-1, k).T
        if k > 2:
            return np.asarray(membership(assignment, k, self.dtype) @ self.rows)
        sums = np.empty((2, self.width), self.dtype)
        sums[1] = self.sum_of(assignment)
        np.subtract(self.total, sums[1], out=sums[0])
        return sums

    def nearest(self, rule: Rule, current: Ints | None = None) -> Ints:
        """The group where each row scores highest. A rule with tolls needs the `current` groups."""
        weights, offsets, tolls = rule
        if len(weights) == 2:  # one product, with the difference, decides
            leads = self.rows @ (weights[1] - weights[0]).astype(self.dtype, copy=False)
            bar = float(offsets[0] - offsets[1])
            if tolls is not None and current is not None:
                leads -= current * leads.dtype.type(tolls[0] + tolls[1])
                bar -= float(tolls[0])
            return np.asarray(leads > bar).view(np.int8)

        def choose(block: slice, scores: Floats) -> Ints:
            scores += offsets.astype(scores.dtype)
            if tolls is not None and current is not None:
                scores[np.arange(len(scores)), current[block]] -= tolls[current[block]]
            return np.asarray(scores.argmax(axis=1))

        return np.concatenate(self.scan(weights, choose))

    def misfits(self, means: Floats, assignment: Ints) -> Floats:
        """Each row's squared distance from the mean of its group."""

        def own(block: slice, products: Floats) -> Floats:
            return products[np.arange(len(products)), assignment[block]]

        products = np.concatenate(self.scan(means, own))
        return squared_lengths(self.rows) + squared_lengths(means)[assignment] - 2 * products

    def scan(self, vectors: Floats, use: Callable[[slice, Floats], Answer]) -> list[Answer]:
        """`use(block, products)` for each block of rows and its dot products with `vectors`."""
        columns = np.ascontiguousarray(vectors.T, self.rows.dtype)
        with one_blas_thread():
            return self.in_blocks(len(vectors), lambda block, rows: use(block, rows @ columns))

    def in_blocks(self, k: int, use: Callable[[slice, Rows], Answer]) -> list[Answer]:
        """`use(block, rows)` for blocks small enough to compare with `k` centres."""
        step = max(1, BLOCK_CELLS // k)
        if step >= self.count:
            return [use(slice(None), self.rows)]
        blocks = [slice(start, start + step) for start in range(0, self.count, step)]
        return in_threads(lambda block: use(block, self.rows[block]), blocks)

    def quickest_order(self) -> Ints:
        """Short sparse rows multiply three times as fast when equal lengths stand together."""
        if not self.sparse:
            return np.arange(self.count)
        return self.lengths().argsort(kind="stable")

    def lengths(self) -> Ints:
        """The entries in each sparse row, up to 255."""
        return np.asarray(np.diff(self.rows.indptr).clip(max=255), np.uint8)

    def run(self, work: Callable[["Table"], Answer]) -> Answer:
        """`work(table)`. A table on another machine sends the work there."""
        return work(self)

    def take(self, members: Ints) -> "Table":
        """A table of some rows. It drops the columns that they leave empty."""
        rows = self.rows[members]
        if self.sparse and rows.nnz:
            columns = rows.indices.astype(np.intp)
            used = np.zeros(self.width, bool)
            used[columns] = True
            kept = np.flatnonzero(used)
            numbers = np.empty(self.width, rows.indices.dtype)
            numbers[kept] = np.arange(len(kept))
            rows = csr_array((rows.data, numbers[columns], rows.indptr), (len(members), len(kept)))
        return Table(rows)

    def fetch(self, members: Ints) -> Rows:
        """A few rows, in memory, with the table's columns."""
        return self.rows[members]

    def sum_of(self, chosen: Ints) -> Floats:
        """The sum of the rows marked 1. Sparse ones add up in double precision, so that the sum,
        once rounded, is the same however they are spread. A split magnifies the last bit."""
        if self.sparse:
            return np.asarray(self._transposed @ chosen.astype(float))
        return np.asarray(chosen.astype(self.dtype) @ self.rows)

    @cached_property
    def _transposed(self) -> Sparse:
        return with_values(self.rows, self.rows.data.astype(float)).T


def membership(assignment: Ints, k: int, dtype: DTypeLike = np.float32) -> Sparse:
    """Groups by rows, with a 1 for each member."""
    count = len(assignment)
    cells = np.ones(count, dtype), assignment.astype(np.int32), np.arange(count + 1, dtype=np.int32)
    return csc_array(cells, (k, count)).tocsr()
