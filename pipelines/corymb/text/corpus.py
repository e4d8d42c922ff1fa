"""The terms of a set of documents: their columns, counts and spellings."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from corymb.arrays import Ints, Sparse, positions, run_lengths, run_starts, tally
from corymb.documents import Document
from corymb.text.tokens import Tokens, term_keys, tokenize
from corymb.text.words import SITE, bare


class Corpus:
    """Columns are in the order of the terms' keys, so they never depend on the input's order."""

    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        lexicon = tokens.lexicon
        places = (tokens.kinds >= SITE).nonzero()[0]
        words = tokens.words[places].astype(np.intp)

        # Finds the distinct words in linear time, touching no more of the table than they need.
        table = np.empty(len(lexicon.spellings), np.int32)
        order = np.arange(len(words), dtype=np.int32)
        table[words] = order
        distinct = words.compress(table.take(words) == order)
        self._words = distinct[lexicon.keys[distinct].argsort()]  # the spellings, column by column
        keys = lexicon.keys[self._words]
        starts = run_starts(keys)
        self._word_starts = np.concatenate([starts, [len(keys)]])
        table[self._words] = order[: len(keys)]

        self.keys: Ints = keys[starts]
        self.kinds: Ints = lexicon.kinds[self._words[starts]]
        self.column_of_spelling: Ints = order[: len(starts)].repeat(run_lengths(starts, len(keys)))
        # For each token that is a term. The order of one term's spellings depends on history.
        self.term_spellings: Ints = table.take(words)
        self.term_columns: Ints = self.column_of_spelling.take(self.term_spellings)
        firsts = places.searchsorted(tokens.lengths.cumsum() - tokens.lengths.ravel())
        fields = np.arange(len(firsts), dtype=np.int32).repeat(run_lengths(firsts, len(places)))
        self.term_owners: Ints = fields >> 1
        self.term_in_title: Ints = ~fields.astype(np.uint8) & 1
        self.columns: Ints = np.full(len(tokens.words), -1, np.int32)  # of every token
        self.columns[places] = self.term_columns

    def __len__(self) -> int:
        return len(self.tokens)

    @property
    def language(self) -> str:
        return self.tokens.lexicon.language

    def counts(self, title_weight: float = 1) -> Sparse:
        """Documents x terms, in float32. A word in a title counts `title_weight` times."""
        worth = np.array([1, title_weight], np.float32)
        rows, columns, values = tally(
            self.term_owners, self.term_columns, self.term_in_title, worth
        )
        indptr = rows.searchsorted(np.arange(len(self) + 1)).astype(np.int32)
        return csr_array((values, columns, indptr), shape=(len(self), len(self.keys)))

    def columns_of(self, text: str) -> Ints:
        """The columns of those terms of a text that occur here, in the text's order."""
        return self.columns_with(term_keys([text], self.tokens.lexicon))

    def columns_with(self, keys: Ints) -> Ints:
        """The columns of those keys that occur here."""
        found = positions(keys, self.keys)
        return found[found >= 0]

    def roots(self) -> Ints:
        """Each term's root: see `corymb.text.stems.roots_of`."""
        roots: Ints = self.tokens.lexicon.roots.take(self._words[self._word_starts[:-1]])
        return roots

    def stems(self) -> list[str]:
        stems = self.tokens.lexicon.stems
        return [stems[word] for word in self._words[self._word_starts[:-1]].tolist()]

    def spellings(self, columns: Ints | None = None) -> list[str]:
        """The commonest spelling of these terms, or of all."""
        if columns is None:
            columns = np.arange(len(self.keys))
        written = self.tokens.lexicon.spellings
        starts, ends = self._word_starts[columns], self._word_starts[columns + 1]
        found = [written[word] for word in self._words[starts].tolist()]
        for index in np.flatnonzero(ends - starts > 1).tolist():
            span = slice(starts[index], ends[index])
            forms = map(written.__getitem__, self._words[span].tolist())
            found[index] = max(zip(self._uses[span].tolist(), forms, strict=True))[1]
        return [bare(word) for word in found]

    @cached_property
    def _uses(self) -> Ints:
        return np.bincount(self.term_spellings, minlength=len(self._words))


def analyze(
    documents: Sequence[Document], language: str = "auto", stop_words: Sequence[str] = ()
) -> Corpus:
    return Corpus(tokenize(documents, language, stop_words))
