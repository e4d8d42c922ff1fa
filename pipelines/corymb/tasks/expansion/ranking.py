"""Finds the documents near a query, and judges them with more evidence than an engine has."""

from typing import NamedTuple

import numpy as np

from corymb.arrays import Floats, Ints, largest, unit
from corymb.tasks.expansion.query import Query
from corymb.vectors.index import Index
from corymb.vectors.pool import Pool

POOL_SIZE = 200
DOCUMENTS_READ = 50  # the best ones, which must hold every added word
FEEDBACK_DOCUMENTS, FEEDBACK_TERMS = 8, 50
NEIGHBOURS = 7

# Beside the best BM25 score, which counts 1.
FEEDBACK_WEIGHT = 0.6
MEANING_WEIGHT = 0.9

NEIGHBOUR_PULL_DOWN, NEIGHBOUR_PULL_UP = 0.5, 0.7  # their share of a document's final score
OWN_LINK = 0.05  # a document whose neighbours are far away mostly keeps its own score
NEIGHBOUR_MEANING = 0.2  # beside the cosine of TF-IDF
_FIRST_PAGE = 20
_REPEATS_POWER, _BURST_POWER, _BALANCE_POWER = 0.8, 0.35, 0.3
_QUERY_CENTRING = 0.7
_LONE_WEIGHT = 0.3  # of a word that only one of the best results has


class Ranking(NamedTuple):
    pool: Pool
    scores: Floats  # of its documents, from 0 to 1
    flatness: float  # their mean BM25 score beside the best: near 1 if all match equally well
    emphasis: Floats  # of the query's terms
    subject: Floats  # a unit vector for what the query and its best documents are about
    words: Ints  # of each token of the best documents
    columns: Ints  # of the same, in the pool; -1 for no term


def rank(index: Index, query: Query) -> Ranking:
    emphasis = _emphasis(index, query)
    direct = index.search(query.terms, emphasis * query.idf)
    direct /= direct.max()
    found = _feedback(index, query, direct)
    found += direct
    pool = Pool(index, index.best(found, POOL_SIZE), query.size, query.terms)

    mean = pool.meanings.mean(axis=0)
    distinct = unit(pool.meanings - mean)
    wanted = unit((query.vector - _QUERY_CENTRING * mean)[None])[0]
    scores = found[pool.slots] + MEANING_WEIGHT * (distinct @ wanted)
    similarities = pool.similarities(pool.tfidf) + NEIGHBOUR_MEANING * (distinct @ distinct.T)
    scores = _smoothed(_stretched(scores), similarities)
    subject = unit((query.vector + 2 * scores**2 @ pool.meanings / (scores**2).sum())[None])[0]
    read = pool.read(largest(scores, DOCUMENTS_READ))
    return Ranking(pool, scores, direct[pool.slots].mean(), emphasis, subject, *read)


def _emphasis(index: Index, query: Query) -> Floats:
    """How much each of the query's terms should count, beside its rarity."""
    # A word that documents repeat is a subject; one that they use once is a manner of speaking.
    uses, frequency = index.uses.values[query.terms], index.frequency.values[query.terms]
    burst = (uses + 2 * index.mean_count) / (frequency + 2)
    emphasis: Floats = query.counts**_REPEATS_POWER * burst**_BURST_POWER
    if len(query.terms) > 2:
        # Feedback amplifies what the first results have, so lean towards what they lack.
        first = index.best(index.search(query.terms, emphasis * query.idf), _FIRST_PAGE)
        held = np.bincount(index.postings.of_rows(first)[0], minlength=len(index.keys))
        emphasis /= (0.15 + held[query.terms] / len(first)) ** _BALANCE_POWER
    return emphasis


def _feedback(index: Index, query: Query, scores: Floats) -> Floats:
    """Each slot's likeness to the best results, which finds those in other words too."""
    best = Pool(index, index.best(scores, FEEDBACK_DOCUMENTS), query.size, query.terms)
    weights = best.total(best.tfidf * (scores[best.slots] ** 2)[best.rows])
    weights[best.holders == 1] *= _LONE_WEIGHT
    columns = largest(weights, FEEDBACK_TERMS)
    likeness = index.search(best.terms[columns], (weights * best.idf)[columns])
    likeness *= FEEDBACK_WEIGHT / likeness.max()
    return likeness


def _smoothed(scores: Floats, similarities: Floats) -> Floats:
    """Mixes each score with those of the nearest documents: relevant ones resemble each other."""
    np.fill_diagonal(similarities, 0)
    place = max(0, len(scores) - NEIGHBOURS)
    nearest = np.partition(similarities, place, axis=1)[:, place, None].clip(0)
    links = similarities**2 * (similarities >= nearest)
    around = (links @ scores.astype(np.float32) + OWN_LINK * scores) / (links.sum(1) + OWN_LINK)
    pull = np.where(around < scores, NEIGHBOUR_PULL_DOWN, NEIGHBOUR_PULL_UP)
    return _stretched(scores + pull * (around - scores))


def _stretched(scores: Floats) -> Floats:
    """From 0 to 1. Unless the pool is full, the worst document is one outside it."""
    low, high = scores.min(initial=np.inf if len(scores) == POOL_SIZE else 0), scores.max()
    return (scores - low) / (high - low) if high - low > 1e-4 else np.ones(len(scores))
