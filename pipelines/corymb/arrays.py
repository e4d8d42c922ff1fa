"""The array types that pass between the stages, and two idioms that they share."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]

# SciPy ships no types, so these two only tell the reader.
Sparse: TypeAlias = Any  # scipy.sparse.csr_array
Rows: TypeAlias = Any  # Sparse or two-dimensional Floats, one row an item


def run_starts(ordered: NDArray[Any]) -> Ints:
    """Where each run of equal values begins."""
    begins = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=begins[1:])
    return begins.nonzero()[0]


def spans(starts: Ints, lengths: Ints) -> Ints:
    """The ranges from each start, of each length, joined."""
    shifts = (starts - lengths.cumsum() + lengths).repeat(lengths)
    return shifts + np.arange(len(shifts))
