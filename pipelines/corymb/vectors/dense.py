"""Dense rows: centring, and latent semantic analysis."""

import numpy as np

from corymb.arrays import Floats, Rows, squared_lengths, unit
from corymb.blas import one_blas_thread

_NOISE = 1e-5  # a length or a variance below this share of the largest is rounding error


def centred(rows: Floats) -> Floats:
    """Unit rows less their mean, at unit length again: what sets each apart from the rest."""
    rows = unit(rows)
    filled = rows.any(axis=1)
    rows -= rows.sum(axis=0) / max(1, np.count_nonzero(filled)) * filled[:, None]
    rows[squared_lengths(rows) < _NOISE**2] = 0
    return np.asarray(unit(rows))


def lsa(rows: Rows, width: int, rounds: int = 3) -> Floats:
    """The rows' coordinates on their `width` main axes, or as many as they have, largest first.

    This is a randomized SVD with a fixed seed. More `rounds` make the later axes more exact.
    """
    size = min(width + 10, *rows.shape)
    basis: Floats = np.random.default_rng(0).standard_normal((rows.shape[0], size), np.float32)
    with one_blas_thread():
        for _ in range(rounds):
            axes, _ = _principal(basis)
            basis = rows @ (rows.T @ (basis @ axes))
        basis = basis @ _principal(basis)[0]
        axes, lengths = _principal(rows.T @ basis)
        return np.asarray(basis @ (axes * lengths**2)[:, :width])


def _principal(columns: Floats) -> tuple[Floats, Floats]:
    """The matrix that makes `columns` orthonormal, and their singular values, largest first."""
    exact = columns.astype(float)
    squares, axes = np.linalg.eigh(exact.T @ exact)
    kept = np.flatnonzero(squares > _NOISE**2 * squares.max(initial=0))[::-1]
    lengths = np.sqrt(squares[kept])
    return (axes[:, kept] / lengths).astype(np.float32), lengths.astype(np.float32)
