"""Pairs of terms that stand together more often than chance would have it.

`terms` holds each token's term, or -1. A pair is one number: `first * size + second`.
"""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from corymb.arrays import Ints
from corymb.text.words import join_words

Measure = Literal["likelihood_ratio", "pmi", "chi_sq", "student_t", "dice"]

FEWEST_USES = 3  # rarer pairs top most measures by luck
_PLACES_READ = 20


def adjacent_terms(terms: Ints, size: int) -> tuple[Ints, Ints]:
    """Where two different terms stand side by side, and the pair that they make."""
    first, second = terms[:-1], terms[1:]
    places = np.flatnonzero((first >= 0) & (second >= 0) & (first != second))
    return places, first[places].astype(np.int64) * size + second[places]


def usual_spelling(spellings: Sequence[str], words: Ints, places: Ints) -> str:
    """How a pair is mostly written, by the first of the places where it starts."""
    some = places[:_PLACES_READ]
    forms = list(zip(words[some].tolist(), words[some + 1].tolist(), strict=True))
    return join_words([spellings[word] for word in max(forms, key=forms.count)])


def best_pairs(terms: Ints, pairs: Ints, size: int, count: int, measure: Measure) -> Ints:
    """The `count` best of the pairs, in no set order."""
    uses = np.bincount(terms[terms >= 0], minlength=size)
    distinct, together = np.unique(pairs, return_counts=True)
    firsts, seconds = uses[distinct // size], uses[distinct % size]
    # Some measures also reward a pair for being rarer than chance.
    drawn = (together >= FEWEST_USES) & (together * len(terms) > firsts * seconds)
    if np.count_nonzero(drawn) <= count:
        return distinct[drawn]

    from nltk.metrics import BigramAssocMeasures  # takes over a second

    score = getattr(BigramAssocMeasures, measure)
    tallies = np.column_stack([together, firsts, seconds])[drawn].tolist()
    scores = np.array([score(both, apart, len(terms)) for both, *apart in tallies])
    return distinct[drawn][np.argsort(-scores, kind="stable")[:count]]
