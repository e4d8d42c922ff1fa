"""Finds the short weighted query with which plain BM25 comes closest to a ranking."""

import numpy as np

from corymb.arrays import Floats, Ints, largest, unit
from corymb.tasks.expansion.query import Query
from corymb.tasks.expansion.ranking import POOL_SIZE, Ranking
from corymb.text.words import WORD

SHORTLIST, CANDIDATES = 150, 55  # words, before and after their meaning is weighed
SUBJECT_BIAS = 3
PENALTY, PENALTY_PER_STRANGER = 0.2, 0.008
LEAST_OWN_WEIGHT = 0.15  # of what a query's word has with no expansion
MOST_ADDED_WEIGHT = 0.4  # of the query's heaviest word
CAUTION = 5


def fit(ranking: Ranking, query: Query, limit: int) -> tuple[Ints, Floats]:
    """Columns of the pool and their weights: the query's own, then up to `limit` more."""
    pool, own = ranking.pool, len(query.terms)
    values = pool.index.saturated(pool.counts, pool.slots.repeat(pool.sizes))
    columns = np.concatenate([pool.column_of[query.terms], _candidates(ranking, query, values)])
    table = pool.table(values, columns).astype(float)

    # Ridge regression, in which a word's matches outside the pool count against it.
    penalty = PENALTY + PENALTY_PER_STRANGER * (pool.frequency[columns] - pool.holders[columns])
    # The places that a small pool leaves free count as documents with no such word and no score.
    means = table.sum(axis=0) / POOL_SIZE
    normal = table.T @ table - POOL_SIZE * np.outer(means, means) + np.diag(penalty)
    wanted = ranking.scores @ table - ranking.scores.sum() * means
    weights = np.linalg.solve(normal, wanted)
    kept = np.concatenate([(weights[:own] > 0).nonzero()[0], own + largest(weights[own:], limit)])
    weights[:] = 0
    weights[kept] = np.linalg.solve(normal[kept][:, kept], wanted[kept]).clip(0)
    weights /= max((table @ weights).max(), 1e-6)

    # Where all results match alike, chance picked the best ones, so the query's own words lead.
    least = LEAST_OWN_WEIGHT + CAUTION * ranking.flatness**CAUTION
    plain = ranking.emphasis * query.idf
    weights[:own] = np.maximum(weights[:own], plain * least / (table[:, :own] @ plain).max())
    weights /= pool.idf[columns]  # the engine brings its own
    weights[own:] = np.minimum(weights[own:], MOST_ADDED_WEIGHT * weights[:own].max())
    return columns[weights > 0], weights[weights > 0]


def _candidates(ranking: Ranking, query: Query, values: Floats) -> Ints:
    """The words that the good documents have more than chance would, and that suit the subject."""
    pool, good = ranking.pool, ranking.scores**2
    chance = pool.frequency / max(query.size, POOL_SIZE)
    excess = pool.total(values * good.repeat(pool.sizes)) - chance * good.sum()
    word_of = np.zeros(len(pool.terms) + 1, np.intp)
    word_of[ranking.columns] = ranking.words
    word_of[pool.column_of[query.terms]] = 0
    few_matches = pool.index.frequency.values[query.terms].sum() < 5
    usable = (word_of[:-1] > 0) & ((pool.holders > 1) | few_matches)
    usable &= pool.index.kinds.values[pool.terms] == WORD
    promise = usable * excess / np.sqrt(pool.frequency + 1)

    columns = largest(promise, SHORTLIST)
    suits = unit(pool.index.meanings.of_words(word_of[columns])) @ ranking.subject
    return columns[largest(promise[columns] * np.exp(SUBJECT_BIAS * suits), CANDIDATES)]
