"""Finds the function words of documents that are not in the input's main language."""

import numpy as np

from corymb.arrays import Ints
from corymb.text.languages import LISTED
from corymb.text.words import STOP

_SHIFTS = np.arange(len(LISTED), dtype=np.uint64)


def foreign_function_words(bits: Ints, kinds: Ints, starts: Ints, alone: bool) -> Ints:
    """Their positions. "die" goes from a German text among English ones, and from no other.

    `bits` holds, for each token, the languages in which it is a function word, and `starts`
    where each document begins. With `alone`, a document's neighbours are no evidence.
    """
    is_own = kinds == STOP
    suspects = ((bits > 0) & ~is_own).nonzero()[0]
    if len(suspects) < 2:
        return suspects[:0]
    own_votes = np.add.reduceat(is_own, starts, dtype=np.int32)
    foreign_votes = np.bincount(starts.searchsorted(suspects, "right") - 1, minlength=len(starts))
    doubtful = (foreign_votes > 0) & (2 * foreign_votes >= own_votes)
    if not (doubtful & (foreign_votes > 1)).any():
        return suspects[:0]

    places = (doubtful.repeat(np.diff(starts, append=len(bits))) & (bits > 0)).nonzero()[0]
    firsts = places.searchsorted(starts[doubtful])
    rows = np.arange(len(firsts)).repeat(np.diff(firsts, append=len(places)))
    member = (bits[places, None] >> _SHIFTS & 1).astype(bool)
    votes = np.add.reduceat(member, firsts, dtype=np.int32)
    lead = votes - own_votes[doubtful, None]
    present = (lead >= 2) & (votes == votes.max(1, keepdims=True))
    if not alone:  # one word is enough where other documents show that its language is here
        present = present.any(0) & (lead > 0)
    found: Ints = places[(member & present[rows]).any(1)]
    return found
