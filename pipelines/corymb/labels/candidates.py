"""The phrases that could name each group: words that stood together in its members."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from corymb.arrays import Ints, run_starts
from corymb.labels.profiles import Profiles
from corymb.text.corpus import Corpus
from corymb.text.words import NUMBER, STOP, join_words

LONGEST = 4  # words in a phrase
_MEMBERS_READ = 200  # of each group, best first
_TOKENS_READ = 120  # of each member
_SPELLINGS_READ = 12
_STEPS = np.arange(LONGEST)
# Odd multipliers, one for each place in a phrase and one for its group.
_SALTS = np.array([0x9E3779B97F4A7C15**n % 2**64 for n in range(1, LONGEST + 2)], np.uint64)

P = dict(query=0.25, power=0.8, lone=0.5, length=0.9, title=0.0, number=0.3, stop=0.9)


class Phrase(NamedTuple):
    text: str
    words: list[str]
    kinds: list[int]  # of each word
    columns: frozenset[int]  # of its terms
    following: str  # the next word, where the phrase was found


class Candidates:
    """Spellings that share their stems are one phrase."""

    def __init__(self, corpus: Corpus, profiles: Profiles, query_columns: Ints) -> None:
        tokens = corpus.tokens
        read = profiles.best_fitting(_MEMBERS_READ)
        places, sizes = tokens.positions(profiles.members[read], _TOKENS_READ)
        member = read.repeat(sizes)
        group = profiles.group_of_member[member]
        words, kinds, columns = tokens.words[places], tokens.kinds[places], corpus.columns[places]
        kinds[sizes.cumsum() - 1] = 0  # a text that was cut short ends in a break too
        self._spellings = tokens.lexicon.spellings
        self._words, self._kinds, self._columns = words, kinds, columns

        terms = np.flatnonzero(kinds >= NUMBER)
        cell = profiles.cells.searchsorted(group[terms] << 32 | columns[terms])
        cell_weights = profiles.weights * np.where(
            corpus.kinds[profiles.columns] == NUMBER, P["number"], 1
        )
        first_cell = run_starts(profiles.groups)
        top = np.maximum.reduceat(cell_weights, first_cell)
        cell_weights /= top[profiles.groups]
        in_query = np.zeros(len(corpus.keys), bool)
        in_query[query_columns] = True
        cell_weights[in_query[profiles.columns]] = P["query"]
        weights = np.zeros(len(words))
        weights[terms] = cell_weights[cell]
        is_edge = weights > 0.02

        starts = np.flatnonzero(is_edge)
        window = np.minimum(starts[:, None] + _STEPS, len(words) - 1)
        passable = (kinds == STOP) | (kinds >= NUMBER)
        whole = np.logical_and.accumulate(passable[window], 1) & is_edge[window]
        row, last = whole.nonzero()
        hashes = (tokens.lexicon.keys[words][window] * _SALTS[:-1]).cumsum(1)[whole]
        starts, weight = starts[row], weights[window].cumsum(1)[whole]
        hashes += group[starts].astype(np.uint64) * _SALTS[-1]

        order = hashes.argsort(kind="stable")
        self._starts = starts = starts[order]
        firsts = run_starts(hashes[order])
        new_holder = np.ones(len(order), bool)
        new_holder[1:] = member[starts[1:]] != member[starts[:-1]]
        new_holder[firsts] = True
        holders = np.add.reduceat(new_holder, firsts, dtype=np.intp) if len(firsts) else firsts

        one = order[firsts]
        groups, last = group[starts[firsts]], last[one]
        # A phrase's words vouch for it, as far as members hold the phrase whole.
        scores = weight[one] * (holders - P["lone"]) ** P["power"] * P["length"] ** last
        ranked = np.lexsort((-scores.round(6), groups))
        self._bounds = groups[ranked].searchsorted(np.arange(len(profiles.sizes) + 1)).tolist()
        ends = np.append(firsts[1:], len(order))
        self._ranked = np.column_stack([firsts, ends, last + 1])[ranked]

    def of(self, group: int) -> Iterator[Phrase]:
        """The group's phrases, best first, each in its commonest spelling."""
        for rank in range(self._bounds[group], self._bounds[group + 1]):
            first, end, length = self._ranked[rank].tolist()
            starts = self._starts[first : min(end, first + _SPELLINGS_READ)].tolist()
            forms = [self._words[start : start + length].tobytes() for start in starts]
            start = starts[forms.index(max(forms, key=forms.count))]
            *words, following = map(
                self._spellings.__getitem__, self._words[start : start + length + 1].tolist()
            )
            yield Phrase(
                join_words(words),
                words,
                self._kinds[start : start + length].tolist(),
                frozenset(self._columns[start : start + length].tolist()) - {-1},
                following,
            )
