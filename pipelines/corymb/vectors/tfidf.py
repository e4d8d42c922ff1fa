"""Normalized TF-IDF."""

import numpy as np

from corymb.arrays import Floats, Ints, Sparse, column_sizes, unit, with_values
from corymb.text.corpus import Corpus

TITLE_WEIGHT = 2.0
QUERY_WEIGHT = 0.1  # every result has the query's words, so they tell little apart


def inverse_frequency(frequency: Ints, documents: int) -> Floats:
    """Smoothed, so that a term in every document still counts a little."""
    return np.log((documents + 1.5) / (frequency + 0.5)).astype(np.float32)


def weigh(counts: Sparse, weights: Floats) -> Sparse:
    """Damped counts times each term's weight, in rows of unit length. Empty rows stay empty."""
    values = (1 + np.log(counts.data)) * weights.take(counts.indices)
    return unit(with_values(counts, values))


def column_weights(frequency: Ints, documents: int, query_columns: Ints | None) -> Floats:
    weights = inverse_frequency(frequency, documents)
    if query_columns is not None:
        weights[query_columns] *= QUERY_WEIGHT
    return weights


def tfidf(corpus: Corpus, query_columns: Ints | None = None) -> Sparse:
    counts = corpus.counts(TITLE_WEIGHT)
    return weigh(counts, column_weights(column_sizes(counts), len(corpus), query_columns))
