"""Finds the function words of documents that are not in the input's main language."""

import numpy as np

from corymb.arrays import Ints
from corymb.text.languages import LISTED
from corymb.text.words import STOP

_SHIFTS = np.arange(len(LISTED), dtype=np.uint64)


def foreign_function_words(bits: Ints, kinds: Ints, owners: Ints, size: int) -> Ints:
    """Their positions. "die" goes from a German text among English ones, and from no other.

    `bits` holds, for each token, the languages in which it is a function word.
    """
    listed = np.flatnonzero(bits)
    is_own = kinds[listed] == STOP
    suspects = listed[~is_own]
    own_votes = np.bincount(owners[listed[is_own]], minlength=size)
    foreign_votes = np.bincount(owners[suspects], minlength=size)
    doubtful = (foreign_votes > 0) & (2 * foreign_votes >= own_votes)
    if not (doubtful & (foreign_votes > 1)).any():
        return suspects[:0]

    listed = listed[doubtful[owners[listed]]]
    documents, starts, rows = np.unique(owners[listed], return_index=True, return_inverse=True)
    member = (bits[listed].astype(np.uint64)[:, None] >> _SHIFTS & np.uint64(1)).astype(np.int8)
    votes = np.add.reduceat(member, starts, dtype=np.int32)
    lead = votes - own_votes[documents, None]
    # One word proves little, unless other documents show that its language is here.
    present = ((lead >= 2) & (votes == votes.max(1, keepdims=True))).any(0)
    return listed[(member & (present & (lead > 0))[rows]).any(1)]  # type: ignore[no-any-return]
