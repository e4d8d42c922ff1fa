"""Hands the ids of stories on to the groups that succeed them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from corymb.arrays import Ints

NO_STORY = 0


class Succession(NamedTuple):
    stories: list[int]  # of each article
    merged: dict[int, int]  # each id that ended, and the one that it now leads to
    last_id: int


def succeed(before: Sequence[int], groups: Ints, last_id: int) -> Succession:
    """An id goes to the group with most of its articles; in a merger, the larger or older lasts.

    `before` is each article's story so far, or NO_STORY. New ids follow `last_id`.
    """
    _, first_rows, groups = np.unique(groups, return_index=True, return_inverse=True)
    count = len(first_rows)
    pairs, shares = np.unique(np.array(before) * count + groups, return_counts=True)
    stories, heirs = np.divmod(pairs[np.argsort(-shares, kind="stable")], count)
    claims = _firsts(stories)
    claims = claims[stories[claims] != NO_STORY]
    stories, heirs = stories[claims], heirs[claims]

    ids, winners = np.full(count, NO_STORY), _firsts(heirs)
    ids[heirs[winners]] = stories[winners]
    new = groups[np.sort(first_rows[ids == NO_STORY])]
    ids[new] = last_id + 1 + np.arange(len(new))
    ended = ids[heirs] != stories
    merged = zip(stories[ended].tolist(), ids[heirs[ended]].tolist(), strict=True)
    return Succession(ids[groups].tolist(), dict(merged), last_id + len(new))


def _firsts(values: Ints) -> Ints:
    """Where each value first stands, in order."""
    return np.sort(np.unique(values, return_index=True)[1])
