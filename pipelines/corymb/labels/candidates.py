"""The phrases that could name each group: words that stood together in its members."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from corymb.arrays import Bools, Floats, Ints, run_lengths, run_starts
from corymb.labels.sample import Sample
from corymb.text.words import NUMBER, STOP, join_words

LONGEST = 4  # words in a phrase
_LENGTH_WORTH = np.array([0.8, 1, 0.85, 0.72])  # by the number of words
_SUPPORT_POWER = 0.65  # lower lets a fuller phrase that fewer members have beat a lone word
_OPEN_END_COST = 0.2  # of a phrase that is always followed, or preceded, by another term
_SPELLINGS_READ = 12
_STEPS = np.arange(LONGEST)[:, None]
# Odd multipliers: one for a phrase's group, and one for each place in it.
_SALTS = np.array([[0x9E3779B97F4A7C15**n % 2**64] for n in range(1, LONGEST + 2)], np.uint64)


class Phrase(NamedTuple):
    text: str
    words: list[str]
    kinds: list[int]  # of each word
    columns: list[int]  # of each word, or -1
    terms: frozenset[int]  # the columns that tell one label from another
    following: str  # the next word, where the phrase was found


class _Occurrences(NamedTuple):
    """Each use of each phrase, by its first and last token. A phrase's uses stand together."""

    starts: Ints
    lasts: Ints
    worth: Floats
    firsts: Ints  # where each phrase's uses begin


def _find(sample: Sample, worth: Floats, of_query: Bools) -> _Occurrences:
    kinds = sample.kinds
    weights = np.zeros(len(kinds))
    weights[sample.terms] = worth[sample.cells]
    is_end = (kinds >= NUMBER) & (weights > 0)
    is_own = is_end.copy()
    is_own[sample.terms] &= ~of_query[sample.cells]

    # A column for each start, and a row for each length.
    starts = is_end.nonzero()[0]
    window = np.minimum(starts + _STEPS, len(kinds) - 1)
    is_unbroken = ((kinds >= NUMBER) | (kinds == STOP))[window]
    hashes = sample.corpus.tokens.lexicon.keys.take(sample.words)[window] * _SALTS[1:]
    hashes[0] += sample.groups[starts].astype(np.uint64) * _SALTS[0]
    sums, has_own = weights[window], is_own[window]
    for row in range(1, LONGEST):
        is_unbroken[row] &= is_unbroken[row - 1]
        hashes[row] += hashes[row - 1]
        has_own[row] |= has_own[row - 1]
        sums[row] += sums[row - 1]
    found = (is_unbroken & has_own & is_end[window]).ravel().nonzero()[0]
    found = found[hashes.take(found).argsort(kind="stable")]
    firsts = run_starts(hashes.take(found))
    return _Occurrences(
        starts[found % max(1, len(starts))], window.take(found), sums.take(found), firsts
    )


def _scores(sample: Sample, found: _Occurrences, uses: Ints) -> Floats:
    starts, lasts, worth, firsts = found
    members, is_term = sample.members[starts], sample.kinds >= NUMBER
    is_new_holder = np.ones(len(starts), np.intp)
    is_new_holder[1:] = members[1:] != members[:-1]
    is_new_holder[firsts] = 1
    support = (np.add.reduceat(is_new_holder, firsts) - 0.5) ** _SUPPORT_POWER
    open_ends = np.add.reduceat(is_term[starts - 1] * 1 + is_term[lasts + 1], firsts) / uses
    form = (1 - _OPEN_END_COST * open_ends) * _LENGTH_WORTH[lasts[firsts] - starts[firsts]]
    scores: Floats = worth[firsts] * support * form
    return scores.round(6)


class Candidates:
    """Spellings that share their stems are one phrase."""

    def __init__(self, sample: Sample, worth: Floats, of_query: Bools) -> None:
        """`worth` is what each cell's term adds to a label. A phrase's ends must add something.

        The cells `of_query` add it only beside another term.
        """
        starts, lasts, _, firsts = found = _find(sample, worth, of_query)
        uses, groups = run_lengths(firsts, len(starts)), sample.groups[starts[firsts]]
        ranked = np.lexsort((-_scores(sample, found, uses), groups))
        counts = np.bincount(groups, minlength=len(sample.profiles.sizes))
        self._bounds = [0, *counts.cumsum().tolist()]
        self._spellings = sample.corpus.tokens.lexicon.spellings
        # A memoryview gives up a few values several times faster than an array does.
        self._phrases = [one.data for one in (ranked, firsts, uses, starts, lasts)]
        self._tokens = [one.data for one in (sample.words, sample.kinds, sample.columns)]

    def of(self, group: int) -> Iterator[Phrase]:
        """The group's phrases, best first, each in its commonest spelling."""
        ranked, firsts, uses, starts, lasts = self._phrases
        numbers, kinds, columns = self._tokens
        for phrase in ranked[self._bounds[group] : self._bounds[group + 1]]:
            first = firsts[phrase]
            read = starts[first : first + min(uses[phrase], _SPELLINGS_READ)]
            start, length = read[0], lasts[first] + 1 - read[0]
            if len(read) > 2:  # of two spellings, the first wins anyway
                forms = [numbers[at : at + length].tobytes() for at in read]
                start = read[forms.index(max(dict.fromkeys(forms), key=forms.count))]
            end = start + length
            *words, following = map(self._spellings.__getitem__, numbers[start : end + 1])
            own = columns[start:end].tolist()
            terms = frozenset(own) - {-1}
            yield Phrase(join_words(words), words, kinds[start:end].tolist(), own, terms, following)
