"""Puts new articles into stories, a block at a time."""

from collections.abc import Sequence

import numpy as np

from corymb.arrays import Ints
from corymb.blas import one_blas_thread
from corymb.tasks.stories.articles import Article
from corymb.tasks.stories.contenders import Contenders
from corymb.tasks.stories.odds import log_odds
from corymb.tasks.stories.window import Habits, Window

LIVE_ARTICLES = 8000  # the latest arrivals, whose stories a new article can always join

_BLOCK = 64
_LOYALTY = 0.75  # added to the log odds of a loosened article's going back to its story


def group(live: Sequence[bytes], stories: Sequence[int], new: Sequence[Article]) -> Ints:
    """A group number for each live article, packed, and each new one. Live ones may move."""
    window = Window([*live, *map(Article.pack, new)])
    total = len(live) + len(new)
    groups = np.arange(total)
    groups[: len(live)] = np.unique(stories, return_inverse=True)[1]
    weighed, unused = 0, total
    with one_blas_thread():
        for start in range(len(live), total, _BLOCK):
            end = min(start + _BLOCK, total)
            if end > weighed:  # weights hardly change until the window has grown by a tenth
                weighed = min(end + start // 10, total)
                window.weigh(groups[:weighed])
                habits = window.habits(groups[:start], end)
            neighbours = window.neighbours(start, end, habits)
            contenders, homes = _gather(window, groups[:end], start, neighbours)
            _settle(contenders, homes, habits)
            groups[contenders.rows] = unused + contenders.groups
            unused += len(contenders.sizes)
    return groups


def _gather(window: Window, groups: Ints, start: int, neighbours: Ints) -> tuple[Contenders, Ints]:
    """The new articles and their neighbours' stories, with the story that each group is from.

    The neighbours themselves come loose, so that what is new can correct an early mistake.
    """
    sizes = np.bincount(groups)
    touched = np.zeros(len(sizes), bool)
    touched[groups[neighbours]] = touched[groups[start:]] = True
    parts, loose = groups.copy(), neighbours[sizes[groups[neighbours]] > 2]
    parts[loose] = len(sizes) + loose
    rows = np.flatnonzero(touched[groups])
    _, first, parts = np.unique(parts[rows], return_index=True, return_inverse=True)
    return Contenders(window, rows, parts), groups[rows[first]]


def _settle(contenders: Contenders, homes: Ints, habits: Habits) -> None:
    """Joins groups in rounds, until no pair is more likely one story than two."""
    changed = np.ones(len(homes), bool)
    while True:
        pairs = contenders.pairs(changed, habits)
        odds = log_odds(pairs, habits) + _LOYALTY * (homes[pairs.smaller] == homes[pairs.larger])
        odds[pairs.copies] = np.inf
        likely = np.argsort(-odds, kind="stable")[: np.count_nonzero(odds > 0)]
        if not len(likely):
            return
        smaller, larger = pairs.smaller[likely], pairs.larger[likely]
        targets = _matches(
            smaller, larger, pairs.copies[likely].tolist(), contenders.sizes.tolist()
        )
        homes = homes[np.unique(targets)]
        numbers = contenders.join(targets)
        changed = np.zeros(len(homes), bool)
        changed[numbers[smaller]] = changed[numbers[larger]] = True


def _matches(smaller: Ints, larger: Ints, copies: list[bool], sizes: list[float]) -> Ints:
    """Takes pairs, best first, and joins those in which each is the other's best.

    A group also takes any number of copies, or of much smaller groups, which hardly change it.
    """
    targets = np.arange(len(sizes))
    seen: set[int] = set()
    hosts: set[int] = set()
    for guest, host, copy in zip(smaller.tolist(), larger.tolist(), copies, strict=True):
        if copy and guest in hosts:
            guest, host = host, guest
        has_room = host in hosts and (copy or sizes[host] >= 4 * sizes[guest])
        if guest not in seen and (host not in seen or has_room):
            targets[guest] = host
            hosts.add(host)
        seen.update((guest, host))
    return targets
