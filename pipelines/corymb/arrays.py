"""The array types that pass between the stages, and the idioms that they share."""

from copy import copy
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import issparse

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]

# SciPy ships no types, so these two only tell the reader.
Sparse: TypeAlias = Any  # scipy.sparse.csr_array
Rows: TypeAlias = Any  # Sparse or two-dimensional Floats, one row an item


def run_starts(ordered: NDArray[Any]) -> Ints:
    """Where each run of equal values begins."""
    begins = np.empty(len(ordered), bool)
    begins[:1] = True
    np.not_equal(ordered[1:], ordered[:-1], out=begins[1:])
    return begins.nonzero()[0]


def run_lengths(starts: Ints, total: int) -> Ints:
    lengths = np.empty(len(starts), np.intp)
    lengths[:-1], lengths[-1:] = starts[1:], total
    return lengths - starts


def spans(starts: Ints, lengths: Ints) -> Ints:
    """The ranges from each start, of each length, joined."""
    shifts: Ints = (starts - lengths.cumsum(dtype=np.intp) + lengths).repeat(lengths)
    shifts += np.arange(len(shifts))
    return shifts


def tally(majors: Ints, minors: Ints, kinds: Ints, worth: Floats) -> tuple[Ints, Ints, Floats]:
    """The distinct pairs in order, and the summed `worth` of the `kinds`, 0 to 3, of each."""
    cells = majors.astype(np.int64) << 32
    cells |= minors << 2 | kinds
    cells.sort()
    starts = run_starts(cells >> 2)
    sums = np.add.reduceat(worth.take(cells & 3), starts)
    cells = cells[starts]
    return cells >> 32, cells.astype(np.int32) >> 2, sums


def extended(array: NDArray[Any], used: int, values: NDArray[Any]) -> NDArray[Any]:
    """The array with the values after its first `used`. It grows by a third when full."""
    needed = used + len(values)
    if needed > len(array):
        old, array = array, np.empty((needed + needed // 3, *array.shape[1:]), array.dtype)
        array[:used] = old[:used]
    array[used:needed] = values
    return array


def places_in(ordered: NDArray[Any], values: NDArray[Any]) -> Ints:
    """`searchsorted`, which is several times quicker on values that are in order themselves."""
    order = values.argsort()
    places = np.empty_like(order)
    places[order] = ordered.searchsorted(values.take(order))
    return places


def dense(rows: Rows) -> Floats:
    return np.asarray(rows.toarray() if issparse(rows) else rows)


def squared_lengths(rows: Rows) -> Floats:
    if not issparse(rows):
        return np.asarray(np.einsum("ij,ij->i", rows, rows), float)
    squares = np.zeros(rows.shape[0])
    filled = (rows.indptr[1:] > rows.indptr[:-1]).nonzero()[0]
    squares[filled] = np.add.reduceat(rows.data**2, rows.indptr[filled])
    return squares


def unit(rows: Rows) -> Rows:
    """The rows at length 1. A row of zeros stays so."""
    lengths = np.sqrt(squared_lengths(rows))
    scales = (1 / np.where(lengths, lengths, 1)).astype(rows.dtype)
    if not issparse(rows):
        return rows * scales[:, None]
    return with_values(rows, rows.data * scales.repeat(rows.indptr[1:] - rows.indptr[:-1]))


def with_values(rows: Sparse, values: Floats) -> Sparse:
    """The same cells with other values, without the checks of a new matrix."""
    changed = copy(rows)
    changed.data = values
    return changed


def positions(keys: Ints, among: Ints) -> Ints:
    """Where each key is in a sorted array, or -1."""
    if not len(among):
        return np.full(len(keys), -1)
    found = among.searchsorted(keys) % len(among)
    return np.where(among[found] == keys, found, -1)


def largest(values: Floats, limit: int) -> Ints:
    """The places of up to `limit` values above 0, largest first. Of equal ones, the earlier."""
    floor = np.partition(values, -limit)[-limit] if len(values) > limit else 0
    places = (values >= floor if floor > 0 else values > 0).nonzero()[0]
    return places[(-values[places]).argsort(kind="stable")[:limit]]


def row_numbers(rows: Sparse) -> Ints:
    """The row of each stored entry."""
    return np.arange(rows.shape[0]).repeat(np.diff(rows.indptr))


def column_sizes(rows: Sparse) -> Ints:
    """The entries in each column: for counts of terms, the documents that have each."""
    return np.bincount(rows.indices, minlength=rows.shape[1])


def groups_of(assignment: Ints) -> list[Ints]:
    """The places that hold each number from 0 up, for the numbers that occur."""
    order = assignment.argsort(kind="stable")[np.count_nonzero(assignment < 0) :]
    bounds = pairwise([*run_starts(assignment[order]).tolist(), len(order)])
    return [order[start:end] for start, end in bounds]
