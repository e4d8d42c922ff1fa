"""Arrays that grow at their end, and inverted lists over them."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray
from scipy.sparse import csr_array

from corymb.arrays import Floats, Ints, Sparse, spans

_RECENT_SHARE = 16  # recent entries join the settled ones when they are one in so many


class Growing:
    """An array that costs no more to extend than the new part does, on average."""

    def __init__(self, dtype: DTypeLike, *shape: int) -> None:
        self._room = np.zeros((0, *shape), dtype)
        self.values: NDArray[Any] = self._room

    def __len__(self) -> int:
        return len(self.values)

    @property
    def nbytes(self) -> int:
        return self._room.nbytes

    def extend(self, values: ArrayLike) -> None:
        more = np.asarray(values, self._room.dtype)
        used, needed = len(self), len(self) + len(more)
        if needed > len(self._room):
            self._room = np.empty((needed + needed // 3, *self._room.shape[1:]), self._room.dtype)
            self._room[:used] = self.values
        self._room[used:needed] = more
        self.values = self._room[:needed]

    def pad(self, length: int) -> None:
        """Adds zeros up to this length."""
        self.extend(np.zeros(length - len(self), self._room.dtype))


class Postings:
    """Rows of term counts, which can be read by row or by term."""

    def __init__(self) -> None:
        self.terms, self.counts = Growing(np.int32), Growing(np.float32)
        self._bounds = Growing(np.int64)
        self._bounds.extend([0])
        self._settled = self._recent = csr_array((0, 0))  # terms x rows

    @property
    def nbytes(self) -> int:
        return self._bounds.nbytes + 2 * (self.terms.nbytes + self.counts.nbytes)

    def extend(self, terms: Ints, counts: Floats, sizes: Ints) -> None:
        self._bounds.extend(len(self.terms) + sizes.cumsum())
        self.terms.extend(terms)
        self.counts.extend(counts)

    def of_rows(self, rows: Ints) -> tuple[Ints, Floats, Ints]:
        """The rows' terms and counts, joined, and how many each row has."""
        starts = self._bounds.values[rows]
        sizes = self._bounds.values[rows + 1] - starts
        places = spans(starts, sizes)
        return self.terms.values.take(places), self.counts.values.take(places), sizes

    def of_terms(self, terms: Ints) -> list[tuple[Ints, Floats, Ints]]:
        """The terms' rows and counts, and how many each term has, in parts that share no row."""
        self._invert()
        parts = []
        for lists, first in (self._settled, 0), (self._recent, self._settled.shape[1]):
            if lists.nnz:
                starts = lists.indptr.take(terms, mode="clip")
                sizes = lists.indptr.take(terms + 1, mode="clip") - starts
                places = spans(starts, sizes)
                rows = np.add(lists.indices.take(places), first, dtype=np.intp)
                parts.append((rows, lists.data.take(places), sizes))
        return parts

    def _invert(self) -> None:
        """Only the recent rows are inverted again after a write, until they are many."""
        settled = self._settled.shape[1]
        if settled + self._recent.shape[1] == len(self._bounds) - 1:
            return
        if _RECENT_SHARE * (len(self.terms) - self._settled.nnz) > len(self.terms):
            self._settled, self._recent = self._inverted(0), csr_array((0, 0))
        else:
            self._recent = self._inverted(settled)

    def _inverted(self, first: int) -> Sparse:
        bounds = self._bounds.values[first:]
        terms, counts = self.terms.values[bounds[0] :], self.counts.values[bounds[0] :]
        shape = len(bounds) - 1, terms.max(initial=0) + 1
        return csr_array((counts, terms, (bounds - bounds[0]).astype(np.int32)), shape).T.tocsr()
