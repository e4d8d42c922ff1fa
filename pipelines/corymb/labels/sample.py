"""The opening words of some members of each group, from which names and spellings are drawn."""

import numpy as np

from corymb.arrays import Ints, places_in, run_lengths, run_starts
from corymb.labels.profiles import Profiles
from corymb.text.corpus import Corpus
from corymb.text.words import BREAK, bare

_MEMBERS_READ = 200  # of each group
_TOKENS_READ = 120  # of each member


class Sample:
    """Arrays of tokens, member after member. Every member ends in a break."""

    def __init__(self, corpus: Corpus, profiles: Profiles) -> None:
        self.corpus, self.profiles = corpus, profiles
        read = profiles.cross_section(_MEMBERS_READ)
        places, sizes = corpus.tokens.positions(profiles.members[read], _TOKENS_READ)
        self.members: Ints = read.repeat(sizes)
        self.groups: Ints = profiles.group_of_member[read].repeat(sizes)
        self.words: Ints = corpus.tokens.words.take(places)
        self.kinds: Ints = corpus.tokens.kinds.take(places)
        self.columns: Ints = corpus.columns.take(places)
        self.kinds[sizes.cumsum() - 1] = BREAK
        self.terms: Ints = (self.columns >= 0).nonzero()[0]  # the tokens that are terms
        self.cells = places_in(  # and their cells in the profiles
            profiles.cells, self.groups[self.terms] << 32 | self.columns[self.terms]
        )

    def spellings(self, cells: Ints) -> list[str]:
        """How each cell's group mostly writes its term."""
        slots = np.full(len(self.profiles.cells), -1)
        slots[cells] = np.arange(len(cells))
        slots = slots[self.cells]
        wanted = (slots >= 0).nonzero()[0]
        pairs = slots[wanted] << 32 | self.words[self.terms[wanted]]
        order = pairs.argsort()
        starts = run_starts(pairs[order])
        merits = (run_lengths(starts, len(order)) << 32) - np.minimum.reduceat(order, starts)
        pairs = pairs[order[starts]]
        pairs = pairs[np.lexsort((-merits, pairs >> 32))]  # the commonest, and then the earliest
        pairs = pairs[run_starts(pairs >> 32)]

        written = self.corpus.tokens.lexicon.spellings
        found = [bare(written[word]) for word in (pairs & 0xFFFFFFFF).tolist()]
        if len(found) == len(cells):
            return found
        spellings = self.corpus.spellings(self.profiles.columns[cells])
        for slot, spelling in zip((pairs >> 32).tolist(), found, strict=True):
            spellings[slot] = spelling
        return spellings
