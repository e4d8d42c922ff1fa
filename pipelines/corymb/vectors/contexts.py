"""Vectors for the words of a corpus, from the words around them."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from corymb import progress
from corymb.arrays import Floats, Ints, Sparse, groups_of, largest, positions, run_starts, unit
from corymb.text.collocations import adjacent_terms, best_pairs, usual_spelling
from corymb.text.corpus import Corpus
from corymb.text.words import WORD
from corymb.vectors.dense import centred, lsa
from corymb.vectors.meanings import word_meanings
from corymb.vectors.piece_table import LANGUAGE

WINDOW = 5  # words on each side, function words not counted
WIDTH = 96
MEANING_SHARE = 0.4  # of a cosine, for English

_PHRASE_SHARE = 0.1  # of the vocabulary, at most
_PHRASE_BOND = 0.3  # the share of its rarer word's uses that a phrase must hold
_CONTEXT_SMOOTHING = 0.75  # keeps rare contexts from seeming telling

Named = tuple[str, tuple[int, ...]]  # a spelling, and the keys of its terms


class Vocabulary(NamedTuple):
    """The commonest words and phrases, commonest first."""

    spellings: list[str]
    keys: list[tuple[int, ...]]  # of each one's terms
    frequency: Ints  # in documents
    vectors: Floats  # of unit length
    adjacent: Sparse  # the share of the rarer one's uses in which two stand side by side


def vocabulary(corpus: Corpus, size: int) -> Vocabulary:
    terms = np.where(corpus.tokens.kinds == WORD, corpus.columns, -1)
    phrases = _join_phrases(corpus, terms, int(size * _PHRASE_SHARE))
    places = np.flatnonzero(terms >= 0)
    terms, owners = terms[places], corpus.tokens.owners()[places]
    cells = np.sort(owners.astype(np.int64) << 32 | terms)
    frequency = np.bincount(cells[run_starts(cells)] & 0xFFFFFFFF, minlength=1)
    fewest = 2 if len(corpus) < 200 else 4
    chosen = largest((frequency * (frequency >= fewest)).astype(float), size)
    if not len(chosen):
        return Vocabulary([], [], chosen, np.zeros((0, 1), np.float32), csr_array((0, 0)))

    number_of = np.full(len(frequency), -1, np.int32)
    number_of[chosen] = np.arange(len(chosen))
    words = number_of[terms]
    progress.report("Counting contexts", 0, 2)
    touching = _pairs(words, (np.diff(places) == 1), 1, len(chosen)).tocoo()
    uses = np.bincount(words[words >= 0])
    touching.data /= np.minimum(uses[touching.row], uses[touching.col])
    around = sum(
        _pairs(words, owners[gap:] == owners[:-gap], gap, len(chosen)) * gap**-0.5
        for gap in range(1, WINDOW + 1)
    )
    progress.report("Counting contexts", 1, 2)
    named: list[Named] = list(zip(corpus.spellings(), zip(corpus.keys.tolist()), strict=True))
    named += phrases
    names, keys = zip(*(named[term] for term in chosen.tolist()), strict=True)
    vectors = _embedded(around)
    if corpus.language == LANGUAGE:
        known = centred(word_meanings(names))
        vectors = np.hstack([vectors * (1 - MEANING_SHARE) ** 0.5, known * MEANING_SHARE**0.5])
    kept = np.flatnonzero(vectors.any(axis=1))  # a word with no context has no direction
    return Vocabulary(
        [names[at] for at in kept],
        [keys[at] for at in kept],
        frequency[chosen[kept]],
        unit(vectors[kept]),
        touching.tocsr()[kept][:, kept],
    )


def _join_phrases(corpus: Corpus, terms: Ints, most: int) -> list[Named]:
    """Gives each collocation a term of its own in `terms`, numbered after the corpus's."""
    size = len(corpus.keys)
    places, pairs = adjacent_terms(terms, size)
    uses = np.bincount(terms[terms >= 0], minlength=size)
    distinct, inverse, together = np.unique(pairs, return_inverse=True, return_counts=True)
    rarer = np.minimum(uses[distinct // max(size, 1)], uses[distinct % max(size, 1)])
    bound = ((together >= _PHRASE_BOND * rarer) & (together >= 5))[inverse]
    if not bound.any():
        return []
    phrases = np.sort(best_pairs(terms, pairs[bound], size, most, "likelihood_ratio"))
    found = positions(pairs, phrases)
    places, found = places[found >= 0], found[found >= 0]
    written, words = corpus.tokens.lexicon.spellings, corpus.tokens.words
    spellings = [usual_spelling(written, words, places[uses]) for uses in groups_of(found)]
    free = np.diff(places, prepend=-2) > 1  # of two that overlap, the first
    terms[places[free]], terms[places[free] + 1] = size + found[free], -1
    keys = corpus.keys[np.column_stack(np.divmod(phrases, size))].tolist()
    return list(zip(spellings, map(tuple, keys), strict=True))


def _pairs(words: Ints, allowed: np.ndarray, gap: int, size: int) -> Sparse:
    """How often two different words stand so far apart, in either order."""
    first, second = words[:-gap], words[gap:]
    at = np.flatnonzero(allowed & (first >= 0) & (second >= 0) & (first != second))
    counts = csr_array((np.ones(len(at), np.float32), (first[at], second[at])), (size, size))
    return counts + counts.T


def _embedded(counts: Sparse) -> Floats:
    """Positive pointwise mutual information, reduced to its main axes."""
    if not counts.nnz:
        return np.zeros((counts.shape[0], 1), np.float32)
    totals = counts.sum(axis=1)
    chances = totals**_CONTEXT_SMOOTHING / (totals**_CONTEXT_SMOOTHING).sum()
    expected = totals.repeat(np.diff(counts.indptr)) * chances[counts.indices]
    counts.data = np.log(counts.data / expected).clip(0).astype(np.float32)
    counts.eliminate_zeros()
    axes = lsa(counts, min(WIDTH, 2 + counts.shape[0] // 8))
    # The first axes mostly tell how common a word is, so even them out.
    return centred(axes / np.sqrt(np.linalg.norm(axes, axis=0).clip(1e-9)))
