"""Text to TF-IDF rows, with a vocabulary that is fixed by `fit`."""

# ruff: noqa: N803 - scikit-learn calls its input X

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from corymb.arrays import Floats, Ints, Sparse, column_sizes, positions, row_numbers
from corymb.documents import layout_of
from corymb.errors import InputError
from corymb.options.cluster import TextOptions
from corymb.readers import as_records
from corymb.readers.parsing import as_document, require_text
from corymb.text.collocations import Measure, adjacent_terms, best_pairs
from corymb.text.corpus import Corpus, analyze
from corymb.text.words import join_words
from corymb.vectors.tfidf import TITLE_WEIGHT, inverse_frequency, weigh


class _Parameters(TextOptions):
    min_df: Annotated[int, Field(ge=1)] = 1
    collocations: Annotated[int, Field(ge=0)] = 0
    measure: Measure = "likelihood_ratio"


class Vectorizer(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Strings, records or a data frame to the rows that `corymb.cluster` makes of them.

    `min_df` is the fewest documents that a term needs. `collocations` is how many two-word
    phrases to add as features: the best by `measure`, one of NLTK's.
    """

    def __init__(
        self,
        *,
        fields: Sequence[str] | None = None,
        language: str = "auto",
        stop_words: Sequence[str] | None = None,
        min_df: int = 1,
        collocations: int = 0,
        measure: Measure = "likelihood_ratio",
    ) -> None:
        self.fields = fields
        self.language = language
        self.stop_words = stop_words
        self.min_df = min_df
        self.collocations = collocations
        self.measure = measure

    def fit(self, X: Any, y: Any = None) -> Self:
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Sparse:
        self._parameters = parameters = _Parameters.parse(self.get_params())
        corpus = self._analyze(X, parameters.language)
        counts = corpus.counts(TITLE_WEIGHT)
        kept = np.flatnonzero(column_sizes(counts) >= parameters.min_df)
        if not len(kept):
            raise InputError(f"No term is in {parameters.min_df} or more of the documents.")
        self.language_, self._keys = corpus.language, corpus.keys[kept]
        self._pairs: Ints = np.zeros(0, np.int64)
        self._names = corpus.spellings(kept)
        if parameters.collocations:
            self._learn_pairs(corpus, parameters)
        counts = self._count(corpus, counts)
        self.idf_ = inverse_frequency(column_sizes(counts), len(corpus))
        return weigh(counts, self.idf_)

    def transform(self, X: Any) -> Sparse:
        """Rows of unit length. A document with no known term gives a row of zeros."""
        check_is_fitted(self, "idf_")
        corpus = self._analyze(X, self.language_)
        return weigh(self._count(corpus, corpus.counts(TITLE_WEIGHT)), self.idf_)

    def get_feature_names_out(self, input_features: Any = None) -> Any:
        """Each term's commonest spelling, then the collocations."""
        check_is_fitted(self, "idf_")
        return np.array(self._names, object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    def _analyze(self, X: Any, language: str) -> Corpus:
        # Ids may repeat, as in a resample, and a batch may be one row whose text is empty.
        records, fields = as_records(X), tuple(self._parameters.fields or ())
        documents = [as_document(record, at, fields) for at, record in enumerate(records)]
        layouts = (layout_of(tuple(one)) for one in records if isinstance(one, Mapping))
        if fields or not any(layout.title or layout.text for layout in layouts):
            require_text(records, documents, fields)
        return analyze(documents, language, self._parameters.stop_words)

    def _learn_pairs(self, corpus: Corpus, parameters: _Parameters) -> None:
        terms = self._features(corpus)[corpus.columns]
        size = len(self._keys)
        places, pairs = adjacent_terms(terms, size)
        best = best_pairs(terms, pairs, size, parameters.collocations, parameters.measure)
        self._pairs = np.sort(best)
        distinct, firsts = np.unique(pairs, return_index=True)
        spellings, words = corpus.tokens.lexicon.spellings, corpus.tokens.words
        self._names += [
            join_words([spellings[word] for word in words[place : place + 2]])
            for place in places[firsts[distinct.searchsorted(self._pairs)]]
        ]

    def _features(self, corpus: Corpus) -> Ints:
        """The feature of each of a corpus's columns, or -1. Column -1 has none either."""
        return np.append(positions(corpus.keys, self._keys), -1)

    def _count(self, corpus: Corpus, counts: Sparse) -> Sparse:
        """A corpus's counts, in the columns of the features."""
        features, size = self._features(corpus), len(self._keys)
        owners = row_numbers(counts)
        cells: list[tuple[Floats, Ints, Ints]] = [(counts.data, owners, features[counts.indices])]
        if len(self._pairs):
            places, pairs = adjacent_terms(features[corpus.columns], size)
            found = positions(pairs, self._pairs)
            weights = np.array([1, TITLE_WEIGHT], np.float32)[corpus.tokens.in_title()[places]]
            cells.append((weights, corpus.tokens.owners()[places], found + size * (found >= 0)))
        values, rows, columns = map(np.concatenate, zip(*cells, strict=True))
        known = columns >= 0
        # Many of scikit-learn's estimators refuse 64-bit indices.
        where = rows[known].astype(np.int32), columns[known].astype(np.int32)
        return csr_array((values[known], where), (len(corpus), size + len(self._pairs)))
