"""Tells copies of one wire text from independent reports, by the pairs of words that they share."""

import numpy as np
from scipy.sparse import csr_array

from corymb.arrays import Ints
from corymb.text.tokens import Tokens
from corymb.text.words import SITE

_SHARED = 0.6  # of the shorter text, which may be the other cut to a summary
_SHORT = 8  # a text of fewer word pairs may lie inside another by chance
_SALTS = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F], np.uint64)


def texts_of(tokens: Tokens, stories: Ints) -> Ints:
    """A number for each document, which only reprints within one story share."""
    count, is_term = len(tokens), tokens.kinds >= SITE
    keys, owners = tokens.lexicon.keys[tokens.words[is_term]], tokens.owners()[is_term]
    has_next = np.diff(owners, append=-1) == 0
    counted = has_next | (np.diff(owners, prepend=-1) != 0)  # a lone word stands for a pair
    pairs = keys * _SALTS[0] + np.roll(keys, -1) * has_next
    pairs += stories[owners].astype(np.uint64) * _SALTS[1]
    owners = owners[counted]
    _, first, columns = np.unique(pairs[counted], return_index=True, return_inverse=True)
    holds = csr_array((np.ones(len(owners), bool), (owners, columns)), (count, len(first)))
    sizes = np.diff(holds.indptr)

    # Comparing a text only with those that first used its words keeps the work linear.
    debts = (np.arange(count).repeat(sizes), owners[first][holds.indices])
    owed = csr_array((np.ones(holds.nnz), debts), (count, count)).tocoo()
    close = (owed.row != owed.col) & (owed.data >= 0.1 * sizes[owed.row])
    a, b = owed.row[close], owed.col[close]
    shorter, longer = np.sort([sizes[a], sizes[b]], axis=0)
    needed = _SHARED * np.maximum(shorter, np.minimum(longer, _SHORT))
    same = (holds[a] * holds[b]).sum(axis=1) >= needed
    if not same.any():
        return np.arange(count)
    from scipy.sparse.csgraph import connected_components  # a tenth of a command's time

    links = csr_array((np.ones(same.sum()), (a[same], b[same])), (count, count))
    return np.asarray(connected_components(links, directed=False)[1])
