"""The forms that other people's matrices are brought to."""

import numpy as np
from numpy.typing import DTypeLike
from scipy.sparse import csr_array, hstack, issparse

from corymb.arrays import Rows, Sparse

DENSE_SHARE = 0.25  # of cells filled, past which BLAS beats sparse arithmetic


def compact(matrix: Rows, dtype: DTypeLike = float) -> Rows:
    """Sparse if mostly zeros and else dense, whichever way the numbers were given."""
    if not issparse(matrix) and np.count_nonzero(matrix) >= DENSE_SHARE * matrix.size:
        return np.ascontiguousarray(matrix, dtype)
    rows = csr_array(matrix if issparse(matrix) else matrix.astype(dtype), dtype=dtype, copy=True)
    rows.sum_duplicates()
    rows.eliminate_zeros()
    if rows.shape[1] > rows.nnz:  # hashed features, say: most columns are empty
        used, indices = np.unique(rows.indices, return_inverse=True)
        rows = csr_array((rows.data, indices, rows.indptr), shape=(rows.shape[0], len(used)))
    return rows.toarray() if rows.nnz >= DENSE_SHARE * rows.shape[0] * rows.shape[1] else rows


def masses(rows: Rows) -> Sparse:
    """Without negative numbers: a column's two signs count as two terms."""
    rows = csr_array(rows)
    return hstack([rows.maximum(0), -rows.minimum(0)], "csr") if (rows.data < 0).any() else rows
