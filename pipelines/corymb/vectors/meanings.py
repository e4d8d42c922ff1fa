"""The word vectors of an index's words and documents."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from corymb.arrays import Floats, Ints, unit
from corymb.text.tokens import Tokens
from corymb.text.words import SITE, bare
from corymb.vectors.growing import Growing
from corymb.vectors.tfidf import TITLE_WEIGHT

WIDTH = 128
_LONGEST_WORD = 64


class Meanings:
    """With a `width` of 0 there are none. Sums and products then add nothing, so need no guard."""

    def __init__(self, width: int) -> None:
        self.width = width
        self._by_slot = Growing(np.int8, width)
        self._by_row = Growing(np.float16, width)
        self._by_row.pad(1)  # for a word that has no row yet
        self._row_of_word = Growing(np.int32)

    @property
    def nbytes(self) -> int:
        return self._by_slot.nbytes + self._by_row.nbytes + self._row_of_word.nbytes

    def of_slots(self, slots: Ints) -> Floats:
        """The sum of each document's word vectors, at unit length."""
        return np.asarray(unit(self._by_slot.values.take(slots, axis=0).astype(np.float32)))

    def of_words(self, words: Ints) -> Floats:
        return np.asarray(self._by_row.values[self._row_of_word.values[words]], np.float32)

    def extend(self, tokens: Tokens) -> None:
        """Sums each document's vectors in its own order, and scales the sum to fill a byte."""
        self._row_of_word.pad(len(tokens.lexicon.spellings))
        if not self.width:
            return self._by_slot.pad(len(self._by_slot) + len(tokens))
        places = np.flatnonzero(tokens.kinds >= SITE)
        used = np.zeros(len(self._row_of_word), bool)
        used[tokens.words[places]] = True
        words = used.nonzero()[0]
        new = words[self._row_of_word.values[words] == 0]
        self._row_of_word.values[new] = len(self._by_row) + np.arange(len(new))
        self._by_row.extend(word_meanings([tokens.lexicon.spellings[w] for w in new.tolist()]))

        weights = np.array([1, TITLE_WEIGHT], np.float32)[tokens.in_title()[places]]
        columns = used.cumsum(dtype=np.int32)[tokens.words[places]] - 1
        bounds = tokens.owners()[places].searchsorted(np.arange(len(tokens) + 1))
        uses = csr_array((weights, columns, bounds), (len(tokens), len(words)))
        sums = uses @ self.of_words(words)
        sums *= 127 / np.abs(sums).max(axis=1, keepdims=True).clip(1e-9)
        return self._by_slot.extend(sums.round())


def word_meanings(words: Sequence[str]) -> Floats:
    """The vectors of English words, however they were written."""
    from corymb.vectors.word_vectors import word_vectors

    return word_vectors([bare(word[:_LONGEST_WORD]).lower() for word in words], WIDTH)
