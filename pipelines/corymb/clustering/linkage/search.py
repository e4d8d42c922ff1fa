"""Finds each row's most similar rows, through an inverted index or BLAS, in linear memory."""

import numpy as np
import scipy.sparse as sp

from corymb.arrays import Floats, Ints, Rows, Sparse
from corymb.clustering.linkage import loops
from corymb.clustering.linkage.loops import UNKNOWN, Index, Slots
from corymb.progress import report
from corymb.threads import in_threads

ROWS_A_PART = 500
PART_CELLS = 2**21  # dot products that a thread holds at once, for dense rows
PARTS_A_REPORT = 48


def indexed(rows: Rows) -> Index:
    """Indexes the terms that sparse rows share. Dense rows get an empty index."""
    by_term = rows.tocsc() if sp.issparse(rows) else sp.csc_array((0, 0))
    return Index(*_unsigned(rows if sp.issparse(rows) else by_term), *_unsigned(by_term))


def _unsigned(matrix: Sparse) -> tuple[Ints, Ints, Floats]:
    return matrix.indptr.astype(np.uint32), matrix.indices.astype(np.uint32), matrix.data


def term_scratch(index: Index) -> Floats:
    return np.zeros(len(index.term_starts) - 1)


def new_slots(rows: int, merges: int, listed: int) -> Slots:
    """Slots for single rows, for `merges` unions and one spare, each listing `listed` partners."""
    count = rows + merges + 1
    return Slots(
        scales=np.ones(count),
        inners=np.zeros(count),
        partners=np.full((count, listed), UNKNOWN, np.int32),
        scores=np.full((count, listed), -np.inf),
        groups=np.arange(count),
        member=np.arange(count),
        ring=np.arange(rows),
        parts=np.zeros((merges, 2), np.uint32),
        singles=rows,
    )


def list_partners(
    rows: Rows, index: Index, slots: Slots, rule: int, wanted: Ints, stops: Ints
) -> None:
    """Fills the lists of the `wanted` rows, each from the rows before its stop."""
    count, sparse = rows.shape[0], sp.issparse(rows)
    step = ROWS_A_PART if sparse else max(32, PART_CELLS // count)
    parts = [slice(start, start + step) for start in range(0, len(wanted), step)]

    def search(part: slice) -> None:
        dots = np.zeros((1, count)) if sparse else rows[wanted[part]] @ rows[: stops[part].max()].T
        loops.search(index, slots, rule, wanted[part], stops[part], term_scratch(index), dots)

    for first in range(0, len(parts), PARTS_A_REPORT):
        report("Finding neighbours", first * step, len(wanted))
        in_threads(search, parts[first : first + PARTS_A_REPORT])
