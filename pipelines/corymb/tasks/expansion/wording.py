"""Writes weighted terms as the words and phrases that the documents use."""

from collections.abc import Sequence

import numpy as np

from corymb.arrays import Floats, Ints
from corymb.tasks.expansion.ranking import Ranking
from corymb.text.collocations import usual_spelling
from corymb.text.words import bare

_FEWEST_USES = 3  # of a phrase
_LEAST_SHARE = 0.003  # of the whole query
_PHRASE_SHARE = 0.6  # of its lighter word's uses


def worded(
    ranking: Ranking, columns: Ints, weights: Floats, own: Sequence[str]
) -> list[tuple[str, float]]:
    """The first columns are the query's `own` words, which keep their spelling and a place.

    Two words that mostly stand together become a phrase, which takes equal weight from both.
    """
    place_of = np.full(len(ranking.pool.terms) + 1, -1)
    place_of[columns] = np.arange(len(columns))
    places = place_of.take(ranking.columns)
    tokens = (places >= 0).nonzero()[0]
    places, words = places.take(tokens), ranking.words.take(tokens).astype(np.int64)
    spellings = ranking.pool.index.lexicon.spellings

    left = weights.tolist()
    kept = [weight / 2 for weight in left[: len(own)]] + [0.0] * (len(left) - len(own))
    starts = (tokens[1:] - tokens[:-1] == 1).nonzero()[0]
    pairs = places[starts] * len(columns) + places[starts + 1]
    found = []
    for first, second in _phrases(pairs, np.bincount(places, minlength=len(columns)), weights):
        if (share := min(left[first] - kept[first], left[second] - kept[second])) > 1e-9:
            left[first] -= share
            left[second] -= share
            uses = starts[pairs == first * len(columns) + second]
            found.append((usual_spelling(spellings, words, uses), 2 * share))

    added = places >= len(own)
    cells, counts = np.unique(places[added] << 32 | words[added], return_counts=True)
    written = [spellings[word] for word in (cells & 0xFFFFFFFF).tolist()]
    by_use = sorted(zip((cells >> 32).tolist(), counts.tolist(), written, strict=True))
    commonest = {place: word for place, _, word in by_use}
    found += [(bare(word), left[place]) for place, word in commonest.items()]
    least = _LEAST_SHARE * weights.sum()
    return [*zip(own, left, strict=False), *(pair for pair in found if pair[1] >= least)]


def _phrases(pairs: Ints, uses: Ints, weights: Floats) -> list[list[int]]:
    """The places of the words that belong together, commonest pair first."""
    counts = np.bincount(pairs)
    usual = (counts >= _FEWEST_USES).nonzero()[0]
    usual = usual[(-counts[usual]).argsort(kind="stable")]
    first, second = np.divmod(usual, len(uses))
    lighter = np.where(weights[first] < weights[second], first, second)
    close = (counts[usual] >= _PHRASE_SHARE * uses[lighter]) & (first != second)
    return np.column_stack([first, second])[close].tolist()  # type: ignore[no-any-return]
