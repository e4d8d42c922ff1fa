"""Small operations on rows, sparse or dense alike."""

import numpy as np
from numpy.typing import DTypeLike
from scipy.sparse import csc_array, csr_array, issparse

from corymb.arrays import Floats, Ints, Rows, Sparse


def membership(assignment: Ints, k: int, dtype: DTypeLike = np.float32) -> Sparse:
    """Groups by rows, with a 1 for each member."""
    count = len(assignment)
    cells = np.ones(count, dtype), assignment.astype(np.int32), np.arange(count + 1, dtype=np.int32)
    return csc_array(cells, (k, count)).tocsr()


def dense(rows: Rows) -> Floats:
    return np.asarray(rows.toarray() if issparse(rows) else rows)


def squared_lengths(rows: Rows) -> Floats:
    squares = rows.power(2).sum(axis=1) if issparse(rows) else np.einsum("ij,ij->i", rows, rows)
    return np.asarray(squares, float)


def unit(rows: Rows) -> Rows:
    """The rows at length 1. A row of zeros stays so."""
    lengths = np.sqrt(squared_lengths(rows))
    scales = (1 / np.where(lengths, lengths, 1)).astype(rows.dtype)
    if not issparse(rows):
        return rows * scales[:, None]
    values = rows.data * scales.repeat(np.diff(rows.indptr))
    return csr_array((values, rows.indices, rows.indptr), rows.shape)
