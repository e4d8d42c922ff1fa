"""The senses of a query: large groups of its matches that have nothing else in common."""

import numpy as np

from corymb.arrays import Ints, groups_of, unit
from corymb.clustering.aspects import join_aspects
from corymb.clustering.neighbourhoods import (
    SENSES,
    TOPICS,
    natural_groups,
    neighbourhood_tree,
    without_strays,
)
from corymb.labels.selection import Description, describe
from corymb.tasks.expansion.query import Query
from corymb.tasks.expansion.terms import Sense, shares
from corymb.text.corpus import Corpus
from corymb.text.words import bare
from corymb.vectors.index import Index
from corymb.vectors.pool import Pool
from corymb.vectors.tfidf import QUERY_WEIGHT, tfidf

LONGEST_QUERY = 4  # terms; a longer one settles its own sense
MATCHES_READ = 80
MOST_SENSES = 6
# Of the matches read: for one sense, for all, and for all but the first.
LEAST_SHARE, LEAST_TOTAL_SHARE, LEAST_MINOR_SHARE = 0.05, 0.35, 0.1
EXAMPLES = 3

_ENOUGH_CONTEXT = 16  # words
_SNIPPET_TERMS = 40
_TOKENS_READ = 60
_MEANING_WEIGHT = 0.25
_LEAST_COHERENCE = 0.025  # the mean cosine within a sense
# How to group, and the similarity of two groups, beside that within them, that makes them one.
_SNIPPETS, _LONG_TEXTS = (SENSES, 0.17), (TOPICS, 0.25)


def senses_of(index: Index, query: Query) -> list[Sense]:
    if len(query.terms) > LONGEST_QUERY:
        return []
    # The shortest matches score best, and tell least.
    context = index.lengths.values.clip(0, _ENOUGH_CONTEXT) * index.with_all(query.terms)
    slots = index.best(index.search(query.terms, query.idf) * context, MATCHES_READ)
    if len(slots) < 4 or len(groups := _unrelated_groups(index, query, slots)) < 2:
        return []

    corpus = Corpus(index.texts.of_rows(slots, _TOKENS_READ))
    own = corpus.columns_with(index.keys.values[query.terms])
    uses = corpus.tokens.words[(corpus.columns[:, None] == own).any(axis=1)]
    own_forms = {bare(index.lexicon.spellings[word]) for word in set(uses.tolist())}
    senses = []
    for rows, about in zip(groups, describe(corpus, tfidf(corpus, own), groups, own), strict=True):
        typical = slots[rows[(-about.fit).argsort(kind="stable")[:EXAMPLES]]].tolist()
        examples = [index.ids[slot] for slot in typical]
        share = round(len(rows) / len(slots), 2)
        senses.append(
            Sense(about.label, shares(_weighted(query, about, own_forms)), share, examples)
        )
    return senses


def _weighted(query: Query, about: Description, own_forms: set[str]) -> list[tuple[str, float]]:
    """Half for the query's words, half for those of the sense."""
    words = query.spellings + query.unknown
    described = zip(about.terms, about.weights, strict=True)
    added = [(term, weight) for term, weight in described if term not in own_forms]
    scale = len(words) / (sum(weight for _, weight in added) or 1)
    return [(word, 1.0) for word in words] + [(term, scale * weight) for term, weight in added]


def _unrelated_groups(index: Index, query: Query, slots: Ints) -> list[Ints]:
    pool = Pool(index, slots, query.size, query.terms)
    weights = pool.idf.copy()
    weights[pool.column_of[query.terms]] *= QUERY_WEIGHT
    shared = pool.similarities(pool.weighted(weights))
    beside_query = unit(pool.meanings - np.outer(pool.meanings @ query.vector, query.vector))
    similarities = shared + _MEANING_WEIGHT * (beside_query @ beside_query.T).clip(0) ** 2
    np.fill_diagonal(similarities, 0)
    grain, related = _SNIPPETS if pool.sizes.mean() <= _SNIPPET_TERMS else _LONG_TEXTS
    assignment = natural_groups(neighbourhood_tree(similarities, grain), similarities, grain)
    if len(groups := groups_of(without_strays(assignment, similarities))) < 2:
        return []
    large = [
        rows
        for rows in join_aspects(groups, similarities, related)
        if len(rows) >= LEAST_SHARE * len(slots)
        and shared[rows][:, rows].mean() >= _LEAST_COHERENCE
    ][:MOST_SENSES]
    parts = [len(rows) / len(slots) for rows in large]
    return large if sum(parts) >= LEAST_TOTAL_SHARE and sum(parts[1:]) >= LEAST_MINOR_SHARE else []
