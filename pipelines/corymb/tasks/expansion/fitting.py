"""Finds the short weighted query with which plain BM25 comes closest to a ranking."""

import numpy as np

from corymb.arrays import Floats, Ints
from corymb.tasks.expansion.query import Query
from corymb.tasks.expansion.ranking import Ranking
from corymb.text.words import WORD
from corymb.vectors.dense import normalized
from corymb.vectors.pool import largest

CANDIDATES = 55
LEAST_OWN_WEIGHT = 0.15  # of what a query's word has with no expansion
MOST_ADDED_WEIGHT = 0.55  # of the query's heaviest word

_SHORTLIST = 150
_TARGET_POWER, _SUPPORT_POWER = 1.1, 1.6
_CHANCE = 0.8  # a term's expected value in a document, for each document that has it
_RARE = 4  # documents; below this, more rarity is no more promise
_SUBJECT_BIAS = 3
_CAUTION, _CAUTION_POWER = 5, 5
_PENALTY, _PENALTY_PER_STRANGER, _PENALTY_POWER = 0.22, 0.006, 0.4


def fit(ranking: Ranking, query: Query, limit: int) -> tuple[Ints, Floats]:
    """Columns of the pool and their weights: the query's own, then up to `limit` more."""
    pool, own = ranking.pool, ranking.pool.column_of[query.terms]
    values = pool.index.saturated(pool.counts, pool.slots.repeat(pool.sizes))
    candidates, promise = _candidates(ranking, query, values)
    columns = np.concatenate([own, candidates])
    table = pool.table(values, columns).astype(float)

    # Ridge regression. A term's matches outside the pool count against it, and so does doubt.
    penalty = _PENALTY + _PENALTY_PER_STRANGER * (pool.frequency - pool.holders)[columns]
    if len(promise):
        penalty[len(own) :] *= (promise[:20].mean() / promise) ** _PENALTY_POWER
    centred = table - table.mean(axis=0)
    normal, wanted = centred.T @ centred + np.diag(penalty), ranking.scores**_TARGET_POWER @ centred
    weights = np.linalg.solve(normal, wanted)
    added = len(own) + largest(weights[len(own) :], limit)
    kept = np.concatenate([(weights[: len(own)] > 0).nonzero()[0], added])
    weights[:] = 0
    weights[kept] = np.linalg.solve(normal[kept][:, kept], wanted[kept]).clip(0)

    weights /= max((table @ weights).max(), 1e-6)
    # Where all results match alike, chance picked the best ones, so the query's own words lead.
    least = LEAST_OWN_WEIGHT + _CAUTION * ranking.flatness**_CAUTION_POWER
    plain = ranking.emphasis * query.idf
    plain *= least / (table[:, : len(own)] @ plain).max()
    weights[: len(own)] = np.maximum(weights[: len(own)], plain)
    weights /= pool.idf[columns]  # the engine brings its own
    weights[len(own) :] = weights[len(own) :].clip(0, MOST_ADDED_WEIGHT * weights[: len(own)].max())
    return columns[weights > 0], weights[weights > 0]


def _candidates(ranking: Ranking, query: Query, values: Floats) -> tuple[Ints, Floats]:
    """The words that stand out in the good documents and suit the subject, and their promise."""
    pool = ranking.pool
    good = ranking.scores**_SUPPORT_POWER
    excess = pool.total(values * good.repeat(pool.sizes))
    excess -= _CHANCE * good.sum() / query.size * pool.frequency
    word_of = np.zeros(len(pool.terms) + 1, np.intp)
    word_of[ranking.columns] = ranking.words
    word_of[pool.column_of[query.terms]] = 0
    fit_to_add = (word_of[:-1] > 0) & (pool.holders >= min(2, len(pool)))
    fit_to_add &= pool.index.kinds.values[pool.terms] == WORD
    promise = fit_to_add * excess / np.sqrt(pool.frequency + _RARE)

    columns = largest(promise, _SHORTLIST)
    promise = promise[columns]
    if pool.index.has_vectors:
        suits = normalized(pool.index.word_vectors(word_of[columns])) @ ranking.subject
        promise *= np.exp(_SUBJECT_BIAS * suits)
    best = largest(promise, CANDIDATES)
    return columns[best], promise[best]
