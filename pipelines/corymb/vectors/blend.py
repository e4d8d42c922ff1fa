"""The views of a corpus that its default grouping blends."""

import numpy as np
from scipy.sparse import csr_array, hstack

from corymb.arrays import Floats, Ints, Sparse, unit
from corymb.blas import one_blas_thread
from corymb.text.corpus import Corpus
from corymb.threads import in_threads
from corymb.vectors import characters
from corymb.vectors.dense import centred, lsa
from corymb.vectors.tfidf import inverse_frequency

MOST_TERMS = 20_000
RARITY = 0.4  # the power of IDF that is kept; a likelihood already discounts common terms
LENGTH = 0.75  # a document weighs its number of terms to this power
SHORT = 12  # terms; in a document this short, even a word seen once is worth its vector
MEANING_WIDTH = 160
WHITENING = 0.25  # the power by which the widest axes are narrowed
SKETCH_WIDTHS = 96, 32  # of meanings and of LSA
SKETCH_MEANING = 0.65
COVARIANCE_ROWS = 4000
BLOCK_ROWS = 1024


def term_weights(corpus: Corpus, tfidf: Sparse) -> Sparse:
    """Damped counts, nearly without IDF. Characters follow the terms where they mean something."""
    softer = inverse_frequency(_frequencies(tfidf), len(corpus)) ** (RARITY - 1)
    rows = csr_array((tfidf.data * softer[tfidf.indices], tfidf.indices, tfidf.indptr), tfidf.shape)
    widths = np.diff(rows.indptr)
    rows.data *= (widths**LENGTH / rows.sum(axis=1)).astype(np.float32).repeat(widths)
    rows.data /= rows.data.mean()
    if corpus.language in characters.LANGUAGES:
        return hstack([rows, rows @ characters.characters_of_terms(corpus)], "csr")
    return rows


def shared_terms(weights: Sparse) -> Sparse:
    """The columns of the commonest terms. One that only one document has ties it to no other."""
    return weights[:, np.flatnonzero(_is_common(_frequencies(weights)))]


def meanings(corpus: Corpus, weights: Sparse) -> Floats:
    """English documents' word vectors, on their main axes, widest first."""
    from corymb.vectors.word_vectors import word_vectors

    wanted = _is_common(_frequencies(weights))
    widths = np.diff(weights.indptr)
    wanted[weights.indices[(widths <= SHORT).repeat(widths)]] = True
    columns = np.flatnonzero(wanted)
    return evened(weights[:, columns] @ word_vectors(corpus.spellings(columns)))


def evened(vectors: Floats) -> Floats:
    """Centred unit rows, in which a few wide axes no longer drown the rest."""
    sample = unit(vectors[:: 1 + len(vectors) // COVARIANCE_ROWS])
    mean = sample.mean(axis=0)
    sample -= mean
    with one_blas_thread():
        variances, axes = np.linalg.eigh(sample.T @ sample)
        axes *= (1 + variances.clip(0) / max(variances.mean(), 1e-9)) ** -WHITENING
        axes = axes[:, ::-1][:, :MEANING_WIDTH].copy()

        def even(start: int) -> None:
            block = slice(start, start + BLOCK_ROWS)
            rows[block] = unit((unit(vectors[block]) - mean) @ axes)

        rows = np.empty((len(vectors), axes.shape[1]), np.float32)
        in_threads(even, range(0, len(rows), BLOCK_ROWS))
    return rows


def sketch(terms: Sparse, vectors: Floats) -> Floats:
    """Short unit rows that hold the main axes of both."""
    damping = (terms.sum(axis=0) + 1) ** -LP
    scaled = csr_array(
        (terms.data * damping[terms.indices], terms.indices, terms.indptr), terms.shape
    )
    parts = (
        unit(vectors[:, : SKETCH_WIDTHS[0]]) * SKETCH_MEANING**0.5,
        centred(lsa(unit(scaled), SKETCH_WIDTHS[1], rounds=2)) * (1 - SKETCH_MEANING) ** 0.5,
    )
    return np.asarray(unit(np.hstack(parts)))


LP = 0.25


def _frequencies(rows: Sparse) -> Ints:
    return np.bincount(rows.indices, minlength=rows.shape[1])


def _is_common(frequencies: Ints) -> np.ndarray:
    least = np.sort(frequencies)[-MOST_TERMS] if len(frequencies) > MOST_TERMS else 1
    return frequencies > least
