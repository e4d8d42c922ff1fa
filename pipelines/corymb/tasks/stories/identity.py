"""Hands the ids of stories on to the groups that succeed them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

NO_STORY = 0


class Succession(NamedTuple):
    stories: list[int]  # of each article
    merged: dict[int, int]  # each id that ended, and the one that it now leads to
    last_id: int


def succeed(before: Sequence[int], groups: Sequence[int], last_id: int) -> Succession:
    """An id goes to the group with most of its articles; in a merger, the larger or older lasts.

    `before` is each article's story so far, or NO_STORY. New ids follow `last_id`.
    """
    shares: Mapping[tuple[int, int], int] = Counter(zip(before, groups, strict=True))
    id_of: dict[int, int] = {}
    heirs: dict[int, int] = {}
    for story, group in sorted(shares, key=lambda pair: (-shares[pair], pair)):
        if story != NO_STORY and story not in heirs:
            heirs[story] = group
            id_of.setdefault(group, story)
    for group in groups:
        if group not in id_of:
            id_of[group] = last_id = last_id + 1
    merged = {story: id_of[group] for story, group in heirs.items() if id_of[group] != story}
    return Succession([id_of[group] for group in groups], merged, last_id)
