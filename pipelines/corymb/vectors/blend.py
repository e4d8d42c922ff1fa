"""The views of a corpus that its default grouping blends: terms, meanings and a sketch of both."""

import numpy as np
from scipy.sparse import hstack

from corymb.arrays import Bools, Floats, Sparse, column_sizes, unit, with_values
from corymb.blas import one_blas_thread
from corymb.text.corpus import Corpus
from corymb.text.words import NUMBER
from corymb.threads import in_threads
from corymb.vectors import characters
from corymb.vectors.dense import centred, lsa
from corymb.vectors.tfidf import inverse_frequency

MOST_TERMS = 20_000
RARITY = 0.45  # the power of IDF in texts of 100 terms or more; in those of 10 it is 0
LENGTH = 0.75  # a document weighs its number of terms to this power
SHORT = 12  # terms; in a document this short, even a word seen once is worth its vector
MEANING_RARITY = 0.35  # the power of IDF among word vectors, whose lengths do the rest
MEANING_WIDTH = 160
WHITENING = 0.25  # the power of its variance by which a wide axis is narrowed
SKETCH_MEANINGS, SKETCH_TERMS = 96, 64  # axes; with fewer, a large topic crowds out small ones
SKETCH_TERM_WEIGHT = 0.75
_COVARIANCE_ROWS = 4000
_WIDEST = 1024  # columns; the time to find all their axes grows with the cube
_BLOCK_ROWS = 1024


def term_counts(corpus: Corpus, tfidf: Sparse) -> Sparse:
    """Damped counts of the shared terms, and of their characters where those have a meaning."""
    rows = damped_counts(tfidf)
    if corpus.language in characters.LANGUAGES:
        rows = hstack([rows, rows @ characters.characters_of_terms(corpus)], "csr")
    return shared_terms(rows)


def damped_counts(tfidf: Sparse) -> Sparse:
    """Weights as counts, with a mean of 1 and less regard for rarity."""
    # A title's commonest words name its topic. A long text's are filler.
    rarity = RARITY * float(np.clip(np.log10(tfidf.nnz / tfidf.shape[0] / 10), -0.3, 1))
    rows = _scaled(tfidf, _idf(tfidf) ** (rarity - 1))
    widths = np.diff(rows.indptr)
    rows.data *= (widths**LENGTH / rows.sum(axis=1)).astype(np.float32).repeat(widths)
    rows.data /= rows.data.mean()
    return rows


def shared_terms(rows: Sparse) -> Sparse:
    """The columns of the commonest terms. A term of one document ties it to no other."""
    return rows[:, np.flatnonzero(_is_shared(rows))]


def meanings(corpus: Corpus, tfidf: Sparse) -> Floats:
    """English documents' sums of word vectors, `evened`."""
    from corymb.vectors.word_vectors import word_vectors

    wanted, widths = _is_shared(tfidf), np.diff(tfidf.indptr)
    wanted[tfidf.indices[(widths <= SHORT).repeat(widths)]] = True
    columns = np.flatnonzero(wanted & (corpus.kinds != NUMBER))
    weights = _scaled(tfidf, _idf(tfidf) ** (MEANING_RARITY - 1))[:, columns]
    return evened(weights @ word_vectors(corpus.spellings(columns)))


def evened(vectors: Floats) -> Floats:
    """Centred unit rows on their main axes, widest first, none so wide that it drowns the rest."""
    if vectors.shape[1] > _WIDEST:
        axes = lsa(centred(vectors), 2 * MEANING_WIDTH)
        vectors = axes if axes.size else vectors[:, :1]  # the rows are all the same
    sample = unit(vectors[:: 1 + len(vectors) // _COVARIANCE_ROWS])
    mean = sample.mean(axis=0)
    sample -= mean
    rows = np.empty((len(vectors), min(MEANING_WIDTH, len(mean))), np.float32)
    with one_blas_thread():
        variances, axes = np.linalg.eigh(sample.T @ sample)
        axes *= (1 + variances.clip(0) / max(variances.mean(), 1e-9)) ** -WHITENING
        axes = axes[:, ::-1][:, :MEANING_WIDTH].copy()

        def even(start: int) -> None:
            block = slice(start, start + _BLOCK_ROWS)
            rows[block] = unit((unit(vectors[block]) - mean) @ axes)

        in_threads(even, range(0, len(rows), _BLOCK_ROWS))
    return rows


def sketch(counts: Sparse, vectors: Floats) -> Floats:
    """Short unit rows that hold the main axes of `term_counts` and of `evened` vectors."""
    weighted = unit(_scaled(counts, (counts.sum(axis=0) + 1) ** -0.25))
    terms = centred(lsa(weighted, SKETCH_TERMS, rounds=2)) * SKETCH_TERM_WEIGHT
    # The last column leaves bisecting something to split where documents have nothing in common.
    spare = np.zeros((len(terms), 1), np.float32)
    return np.asarray(unit(np.hstack([unit(vectors[:, :SKETCH_MEANINGS]), terms, spare])))


def _scaled(rows: Sparse, by_column: Floats) -> Sparse:
    return with_values(rows, rows.data * by_column[rows.indices])


def _idf(rows: Sparse) -> Floats:
    return inverse_frequency(column_sizes(rows), rows.shape[0])


def _is_shared(rows: Sparse) -> Bools:
    frequencies = column_sizes(rows)
    wanted = frequencies > 1
    shared = np.flatnonzero(wanted)
    wanted[shared[np.argsort(-frequencies[shared], kind="stable")[MOST_TERMS:]]] = False
    return wanted
