"""What an index keeps of each document: its counts of terms, and its tokens."""

import numpy as np
from scipy.sparse import csr_array

from corymb.arrays import Floats, Ints, Sparse, spans
from corymb.text.lexicon import Lexicon
from corymb.text.tokens import Tokens
from corymb.vectors.growing import Growing

_RECENT_SHARE = 16  # recent entries join the settled ones when they are one in so many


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


class Texts:
    """Rows of tokens, for phrases and spellings."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._starts, self._sizes = Growing(np.int64, 2), Growing(np.int32, 2)  # title and text
        self._words, self._kinds = Growing(np.int32), Growing(np.uint8)

    @property
    def nbytes(self) -> int:
        return sum(part.nbytes for part in (self._starts, self._sizes, self._words, self._kinds))

    def extend(self, tokens: Tokens) -> None:
        sizes = tokens.lengths
        self._starts.extend(len(self._words) + sizes.cumsum().reshape(-1, 2) - sizes)
        self._sizes.extend(sizes)
        self._words.extend(tokens.words)
        self._kinds.extend(tokens.kinds)

    def of_rows(self, rows: Ints, limit: int | None = None) -> Tokens:
        """Each field is cut after `limit` tokens."""
        sizes = self._sizes.values[rows].clip(0, limit)
        places = spans(self._starts.values[rows].ravel(), sizes.ravel())
        words, kinds = self._words.values.take(places), self._kinds.values.take(places)
        ends = sizes.cumsum() - 1
        words[ends] = kinds[ends] = 0  # a field ends in a break
        return Tokens(self._lexicon, words, kinds, sizes)
