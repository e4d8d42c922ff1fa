"""Exact agglomerative clustering."""

import reprlib
from contextlib import nullcontext
from typing import Any

import numpy as np
import scipy.sparse as sp

from corymb.arrays import Floats, Rows, dense, squared_lengths
from corymb.blas import one_blas_thread
from corymb.clustering.linkage.definitions import RULES, as_merges
from corymb.clustering.linkage.square import link_complete
from corymb.clustering.linkage.square import link_similarities as link_similarities
from corymb.errors import InputError
from corymb.options.methods import LINKAGES, Linkage
from corymb.vectors.forms import compact

SMALL = 2500  # rows; up to here the similarity matrix is done before Numba has loaded
LENGTH_TOLERANCE = 2e-3  # admits vectors that were stored at half precision


def linkage(matrix: Any, method: Linkage = "group-average") -> Floats:
    """SciPy's linkage matrix for sparse or dense rows of unit length.

    A merge's height is 1 - similarity, never below 0. Only `centroid` heights can fall.
    """
    if method not in LINKAGES:
        raise InputError(
            f"Option 'method' takes one of {', '.join(LINKAGES)}, not {reprlib.repr(method)}."
        )
    rows = _unit_rows(matrix)
    with nullcontext() if sp.issparse(rows) else one_blas_thread():
        if rows.shape[0] <= SMALL:
            return link_similarities(dense(rows @ rows.T), method)
        return link_complete(rows) if method == "complete" else link_large(rows, method)


def link_large(rows: Rows, method: Linkage) -> Floats:
    """Any linkage but `complete`, compiled, for two or more float64 rows."""
    from corymb.clustering.linkage.spanning import link_spanning
    from corymb.clustering.linkage.sums import link_sums

    found = link_spanning(rows) if method == "single" else link_sums(rows, RULES[method])
    return as_merges(*found, method)


def warm() -> None:
    """Compiles or loads the kernels, so that no later call waits for them."""
    link_large(np.eye(2), "average")


def _unit_rows(matrix: Any) -> Rows:
    try:
        rows = matrix if sp.issparse(matrix) else np.asarray(matrix)
    except ValueError:
        raise InputError("The rows of 'matrix' must all have the same length.") from None
    if rows.shape == (0,):
        return np.empty((0, 0))
    if rows.ndim != 2 or rows.dtype.kind not in "biuf":
        raise InputError(
            "'matrix' takes real numbers in two dimensions, one row an item, "
            f"not {rows.dtype} of shape {rows.shape}."
        )
    rows = compact(rows)
    lengths = np.sqrt(squared_lengths(rows))
    wrong = np.flatnonzero(~(np.abs(lengths - 1) <= LENGTH_TOLERANCE))
    if len(wrong):
        raise InputError(_length_fault(wrong[0], lengths[wrong[0]]))
    return rows


def _length_fault(row: int, length: float) -> str:
    if not np.isfinite(length):
        return f"Row {row} of 'matrix' holds NaN or infinity."
    if length == 0:
        return f"Row {row} of 'matrix' is all zeros, so it has no direction. Leave such rows out."
    return (
        f"Row {row} of 'matrix' has length {length:.4g}, and rows must have unit length. "
        "sklearn.preprocessing.normalize scales them."
    )
