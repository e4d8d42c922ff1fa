"""Gives each group a distinct label, its top terms, a representative and a score."""

from collections.abc import Collection, Sequence
from itertools import count, pairwise
from typing import NamedTuple

import numpy as np

from corymb.arrays import Floats, Ints, Sparse, spans
from corymb.labels.candidates import Candidates
from corymb.labels.profiles import Profiles
from corymb.labels.rules import Rule
from corymb.labels.rules.fragments import fragment
from corymb.labels.rules.numbers import only_numbers
from corymb.labels.rules.query import only_the_query
from corymb.text.corpus import Corpus
from corymb.text.words import WORD

TERMS_SHOWN = 8
NO_QUERY: Ints = np.zeros(0, np.intp)


class Description(NamedTuple):
    label: str
    columns: frozenset[int]  # the label's terms
    terms: list[str]
    weights: list[float]  # of the terms
    score: float
    representative: int  # a row
    fit: Floats  # each member's cosine with the group's centre


def describe(
    corpus: Corpus,
    rows: Sparse,
    groups: Sequence[Ints],
    query_columns: Ints = NO_QUERY,
    rules: Sequence[Rule] = (),
    taken: Collection[frozenset[int]] = (),
) -> list[Description]:
    """Describes groups of the corpus's TF-IDF `rows`. No label has the terms of one `taken`."""
    if not groups:
        return []
    profiles = Profiles(rows, groups)
    candidates = Candidates(corpus, profiles, query_columns)
    scores = (np.sqrt(profiles.sizes / rows.shape[0]) * profiles.coherence**0.5).round(4)
    rules = [fragment, only_numbers, only_the_query(query_columns), *rules]

    used = set(taken)
    labels: dict[int, tuple[str, frozenset[int]]] = {}
    nameless = (f"Other {n}" if n > 1 else "Other" for n in count(1))
    for group in np.argsort(-scores, kind="stable").tolist():
        for phrase in candidates.of(group):
            if phrase.columns not in used and not any(rule(phrase) for rule in rules):
                used.add(phrase.columns)
                labels[group] = phrase.text, phrase.columns
                break
        else:
            labels[group] = next(nameless), frozenset()

    representatives = profiles.members[profiles.best_fitting(1)].tolist()
    bounds = pairwise([*profiles.first_member.tolist(), len(profiles.members)])
    details = zip(
        _top_terms(corpus, profiles), scores.tolist(), representatives, bounds, strict=True
    )
    return [
        Description(*labels[group], *terms, score, representative, profiles.fit[start:end])
        for group, (terms, score, representative, (start, end)) in enumerate(details)
    ]


def _top_terms(corpus: Corpus, profiles: Profiles) -> list[tuple[list[str], list[float]]]:
    weights = (profiles.weights * np.where(corpus.kinds[profiles.columns] == WORD, 1, 1e-3)).round(
        7
    )
    order = np.lexsort((-weights, profiles.groups))
    sizes = np.bincount(profiles.groups, minlength=len(profiles.sizes))
    shown = np.minimum(sizes, TERMS_SHOWN)
    chosen = order[spans(sizes.cumsum() - sizes, shown)]
    terms, values = corpus.spellings(profiles.columns[chosen]), weights[chosen].round(4).tolist()
    bounds = pairwise([0, *shown.cumsum().tolist()])
    return [(terms[start:end], values[start:end]) for start, end in bounds]
