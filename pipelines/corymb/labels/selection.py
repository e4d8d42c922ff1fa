"""Gives each group a distinct label, its top terms, a representative and a score."""

from collections.abc import Collection, Sequence
from itertools import count, pairwise
from typing import NamedTuple

import numpy as np

from corymb.arrays import Bools, Floats, Ints, Sparse, run_starts
from corymb.labels.candidates import Candidates, Phrase
from corymb.labels.profiles import Profiles
from corymb.labels.rules import Rule
from corymb.labels.rules.fragments import fragment
from corymb.labels.rules.numbers import only_numbers
from corymb.labels.sample import Sample
from corymb.text.corpus import Corpus
from corymb.text.vague import vague_columns
from corymb.text.words import NUMBER, SITE, WORD, bare

TERMS_SHOWN = 8
NO_COLUMNS: Ints = np.zeros(0, np.intp)

# What a term is worth in a label, beside a plain word of the same weight.
_KIND_WORTH = np.zeros(WORD + 1)
_KIND_WORTH[[SITE, NUMBER, WORD]] = 0.001, 0.3, 1
_VAGUE_WORTH = 0.5
_LONE_CHARACTER_WORTH = {"zh": 0.2, "ja": 0.5}  # it is often part of an unknown word
_QUALIFIER_WORTH = 8
# And these are beside the group's best term.
_QUERY_WORTH = 0.5  # enough for "Jacksonville Jaguars" to beat "Jacksonville"
_LEAST_WORTH = 0.06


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
    query_columns: Ints = NO_COLUMNS,
    rules: Sequence[Rule] = (),
    taken: Collection[frozenset[int]] = (),
    qualifiers: Ints = NO_COLUMNS,
    parents: Sequence[frozenset[int]] = (),
) -> list[Description]:
    """Describes groups of the corpus's TF-IDF `rows`.

    No label has the terms of one `taken`. Each adds to its group's `parents`' terms, if given.
    """
    if not groups:
        return []
    profiles = Profiles(rows, groups)
    sample = Sample(corpus, profiles)
    weights, worth, of_query = _worth(corpus, profiles, query_columns, qualifiers)
    scores = np.sqrt(profiles.sizes / rows.shape[0] * profiles.coherence).round(4).tolist()
    rules = [fragment, only_numbers, *rules]
    labels = _distinct_labels(
        Candidates(sample, worth, of_query), scores, rules, set(taken), parents
    )

    shown = _top_cells(profiles, weights, worth > 0)
    spellings, columns = sample.spellings(shown), profiles.columns[shown].tolist()
    shown_weights = weights[shown].round(4).tolist()
    term_bounds = pairwise([*run_starts(profiles.groups[shown]).tolist(), len(shown)])
    member_bounds = pairwise([*profiles.first_member.tolist(), len(profiles.members)])
    representatives = profiles.members[profiles.best()].tolist()
    descriptions = []
    for group, ((first, last), (start, end)) in enumerate(
        zip(term_bounds, member_bounds, strict=True)
    ):
        label = labels[group]
        as_in_label = dict(zip(label.columns, map(bare, label.words), strict=True))
        terms = list(map(as_in_label.get, columns[first:last], spellings[first:last]))
        descriptions.append(
            Description(
                label.text,
                label.terms,
                terms,
                shown_weights[first:last],
                scores[group],
                representatives[group],
                profiles.fit[start:end],
            )
        )
    return descriptions


def _worth(
    corpus: Corpus, profiles: Profiles, query_columns: Ints, qualifiers: Ints
) -> tuple[Floats, Floats, Bools]:
    """Each cell's weight in its group, what it adds to a label, and whether it is the query's."""
    factors = _KIND_WORTH.take(corpus.kinds)
    factors[vague_columns(corpus)] *= _VAGUE_WORTH
    if corpus.language in _LONE_CHARACTER_WORTH:
        factors[corpus.roots() >> 16 == 0] *= _LONE_CHARACTER_WORTH[corpus.language]
    weights = (profiles.weights * factors[profiles.columns]).round(9)
    boosts = np.ones(len(factors))
    boosts[qualifiers] = _QUALIFIER_WORTH
    boosts[query_columns] = 0
    boosts = boosts[profiles.columns]
    best = np.maximum.reduceat(weights, run_starts(profiles.groups))
    worth = weights * boosts / np.maximum(best, 1e-9)[profiles.groups]
    worth[worth < _LEAST_WORTH] = 0
    worth[boosts == 0] = _QUERY_WORTH
    return weights, worth, boosts == 0


def _top_cells(profiles: Profiles, weights: Floats, is_worthy: Bools) -> Ints:
    """Group after group, best first. Every group has at least one."""
    is_shown = is_worthy & (profiles.holders > np.minimum(profiles.sizes - 1, 1)[profiles.groups])
    is_shown |= (np.bincount(profiles.groups, is_shown) == 0)[profiles.groups]
    cells = is_shown.nonzero()[0]
    groups = profiles.groups[cells]
    ranks = np.arange(len(cells)) - groups.searchsorted(groups)
    return cells[np.lexsort((-weights[cells], groups))][ranks < TERMS_SHOWN]


def _distinct_labels(
    candidates: Candidates,
    scores: list[float],
    rules: Sequence[Rule],
    used: set[frozenset[int]],
    parents: Sequence[frozenset[int]],
) -> dict[int, Phrase]:
    """The better group chooses first."""
    labels = {}
    nameless = (f"Other {number}" if number > 1 else "Other" for number in count(1))
    for group in sorted(range(len(scores)), key=scores.__getitem__, reverse=True):
        said = parents[group] if parents else frozenset()
        for phrase in candidates.of(group):
            if (
                phrase.terms not in used
                and phrase.terms - said
                and not any(rule(phrase) for rule in rules)
            ):
                used.add(phrase.terms)
                labels[group] = phrase
                break
        else:
            labels[group] = Phrase(next(nameless), [], [], [], frozenset(), "")
    return labels
