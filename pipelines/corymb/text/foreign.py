"""Finds the function words of documents that are not in the input's main language."""

import numpy as np

from corymb.arrays import Bools, Ints, run_lengths, run_starts, spans
from corymb.text.languages import LISTED
from corymb.text.lexicon import Lexicon
from corymb.text.words import STOP

_PRESENT_SHARE = 0.05
_MOST_JUDGED_TOGETHER = 1000  # so that the shards of a large input read as the whole does
_BITS = 1 << np.arange(len(LISTED), dtype=np.uint64)


def in_languages(bits: Ints) -> Bools:
    """Words x languages, from their `LANGUAGE_BITS`."""
    return bits[:, None] & _BITS > 0


def foreign_function_words(lexicon: Lexicon, words: Ints, starts: Ints, alone: bool) -> Ints:
    """Their positions. "die" goes from a German text among English ones, and from no other.

    `starts` is where each document begins. With `alone`, the other documents are no evidence.
    """
    suspects = lexicon.is_foreign.take(words).nonzero()[0]
    if len(suspects) < 2:
        return suspects[:0]
    own_votes = np.add.reduceat(lexicon.kinds.take(words) == STOP, starts, dtype=np.int32)
    foreign_votes = np.bincount(starts.searchsorted(suspects, "right") - 1, minlength=len(starts))
    doubtful = (foreign_votes > 0) & (2 * foreign_votes >= own_votes)
    if not (doubtful & (foreign_votes > 1)).any():
        return suspects[:0]

    sizes = run_lengths(starts, len(words))[doubtful]
    places, rows = spans(starts[doubtful], sizes), np.arange(len(sizes)).repeat(sizes)
    bits = lexicon.language_bits.take(words[places])
    listed = bits.nonzero()[0]
    places, rows, bits = places[listed], rows[listed], bits[listed]
    firsts = run_starts(rows)
    votes = np.add.reduceat(in_languages(bits), firsts, dtype=np.int32)
    lead = votes - own_votes[doubtful, None]
    present = (lead >= 2) & (votes == votes.max(1, keepdims=True))
    # One word is enough where the other documents show that its language is here.
    if not alone and len(starts) <= _MOST_JUDGED_TOGETHER:
        present |= (present.sum(0) >= _PRESENT_SHARE * len(starts)) & (lead > 0)
    found: Ints = places[bits & (present @ _BITS)[rows] > 0]
    return found
