"""Some documents of an index, in the forms that comparing them takes."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from corymb.arrays import Floats, Ints, Sparse, largest
from corymb.text.words import SITE
from corymb.vectors.index import Index
from corymb.vectors.tfidf import inverse_frequency

_TOKENS_READ = 400  # of each field
_SHARED_TERMS = 384  # those that add most to the similarities; the rest change little
_NONE: Ints = np.zeros(0, np.intp)


class Pool:
    """Entries are (row, column, count), row by row. Columns are in the order of their keys."""

    def __init__(self, index: Index, slots: Ints, size: int = 0, also: Ints = _NONE) -> None:
        """No slot is blank. IDF may assume another `size`. The terms in `also` get columns too."""
        self.index, self.slots = index, slots
        terms, self.counts, self.sizes = index.postings.of_rows(slots)
        present = np.zeros(len(index.keys), bool)
        present[terms] = present[also] = True
        distinct = present.nonzero()[0]
        self.terms: Ints = distinct[index.keys.values[distinct].argsort()]
        self.column_of: Ints = np.full(len(present), -1, np.int32)
        self.column_of[self.terms] = np.arange(len(distinct))
        self.columns: Ints = self.column_of.take(terms).astype(np.intp)
        self.rows: Ints = np.arange(len(slots)).repeat(self.sizes)
        self.frequency: Ints = index.frequency.values[self.terms]
        self.idf = inverse_frequency(self.frequency, size or len(index))

    def __len__(self) -> int:
        return len(self.slots)

    @cached_property
    def keys(self) -> Ints:
        return self.index.keys.values[self.terms]

    @cached_property
    def tfidf(self) -> Floats:
        return self.weighted(self.idf)

    @cached_property
    def meanings(self) -> Floats:
        return self.index.meanings.of_slots(self.slots)

    @cached_property
    def holders(self) -> Ints:
        """How many of the documents have each term."""
        return np.bincount(self.columns, minlength=len(self.terms))

    def read(self, rows: Ints) -> tuple[Ints, Ints]:
        """How some documents start: each token's word, and its column or else -1."""
        tokens = self.index.texts.of_rows(self.slots[rows], _TOKENS_READ)
        columns = self.column_of.take(self.index.term_of_word.values.take(tokens.words))
        return tokens.words, (columns + 1) * (tokens.kinds >= SITE) - 1

    def weighted(self, weights: Floats) -> Floats:
        """Damped counts times each column's weight, in rows of unit length."""
        values: Floats = (1 + np.log(self.counts)) * weights.take(self.columns)
        lengths = np.sqrt(np.add.reduceat(values**2, self.sizes.cumsum() - self.sizes))
        values /= lengths.repeat(self.sizes)
        return values

    def total(self, values: Floats) -> Floats:
        """The entries' values, summed by column."""
        return np.asarray(np.bincount(self.columns, values, len(self.terms)), float)

    def matrix(self, values: Floats) -> Sparse:
        bounds = np.append(0, self.sizes.cumsum()).astype(np.int32)
        return csr_array(
            (values, self.columns.astype(np.int32), bounds), (len(self), len(self.terms))
        )

    def table(self, values: Floats, columns: Ints) -> Floats:
        """The entries' values in some columns, as a dense matrix."""
        place = np.full(len(self.terms), len(columns))
        place[columns] = np.arange(len(columns))
        table = np.zeros((len(self), len(columns) + 1), values.dtype)
        table.ravel()[self.rows * table.shape[1] + place.take(self.columns)] = values
        return table[:, :-1]

    def similarities(self, values: Floats) -> Floats:
        """The products of the rows of these values, with 0 on the diagonal."""
        shared = self.total(values) ** 2 * (1 - 1 / self.holders.clip(1))
        table = self.table(values, largest(shared, _SHARED_TERMS))
        products: Floats = table @ table.T
        np.fill_diagonal(products, 0)
        return products
