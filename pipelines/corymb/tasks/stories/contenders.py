"""The stories and loose articles that one block of news could touch, and the evidence on them."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from corymb.arrays import Bools, Floats, Ints, Sparse, unit
from corymb.tasks.stories.window import (
    LEAST_PROMISE,
    MEANING_SHARE,
    NEXT_DAY,
    Habits,
    Window,
    best_of_rows,
    days_apart,
    nearness,
)

_PARTNERS = 3
_MOST_DAYS_APART = 30


class Pairs(NamedTuple):
    """Groups that might be one story."""

    smaller: Ints
    larger: Ints
    similarity: Floats  # of their centres, by words and meanings
    shared_neighbours: Floats  # how far they resemble the same other groups
    rival: Floats  # how alike the fourth nearest group is, by words
    size: Floats  # of the smaller
    log_length: Floats  # of their articles, in terms
    days_apart: Floats
    articles_between: Floats
    copies: Bools  # nearly the same words on the same day


class Contenders:
    """Groups of a window's rows. All that it knows of a group is a sum, so joining two is cheap."""

    def __init__(self, window: Window, rows: Ints, groups: Ints) -> None:
        self.rows, self.groups = rows, groups
        members = _summing(groups, rows, window.words.shape[0])
        words, meanings = members @ window.words, members @ window.meanings
        self._word_dots: Floats = (words @ words.T).toarray()
        self._meaning_dots: Floats = meanings @ meanings.T
        traits = window.days, window.places, window.recurring, window.has_meaning
        each = [np.ones(len(rows)), np.log1p(window.lengths[rows]), *(one[rows] for one in traits)]
        self._sums: Floats = np.column_stack([np.bincount(groups, values) for values in each])

    @property
    def sizes(self) -> Floats:
        return self._sums[:, 0]

    def join(self, targets: Ints) -> Ints:
        """Puts each group into its target. Returns the new number of each."""
        numbers = np.unique(targets, return_inverse=True)[1]
        adding = _summing(numbers, np.arange(len(numbers)), len(numbers))
        self._word_dots = adding @ (adding @ self._word_dots).T
        self._meaning_dots = adding @ (adding @ self._meaning_dots).T
        self._sums = adding @ self._sums
        self.groups = numbers[self.groups]
        return numbers

    def pairs(self, changed: Bools, habits: Habits) -> Pairs:
        """Each group with its likeliest partners, where one of the two has changed."""
        sizes = self.sizes
        log_length, days, places, recurring, has_meaning = self._sums[:, 1:].T / sizes
        cosines, meanings = _cosines(self._word_dots), _cosines(self._meaning_dots)
        gaps = days_apart(days, days)
        promise = (cosines + MEANING_SHARE * meanings) * nearness(gaps, habits)
        promise *= (cosines > 0) & (gaps <= _MOST_DAYS_APART)
        editions = np.ix_(*[np.flatnonzero(recurring >= 0.5)] * 2)
        promise[editions] *= gaps[editions] < NEXT_DAY
        a, b = self._candidates(promise, changed)
        rivals = best_of_rows(cosines.copy(), 4)[1][-1]

        # Meanings run higher than words, so they take the place of more than their own share.
        word_share = 1 - 0.5 * np.minimum(has_meaning[a], has_meaning[b])
        return Pairs(
            smaller=a,
            larger=b,
            similarity=(word_share * cosines[a, b] + MEANING_SHARE * meanings[a, b]).clip(0),
            shared_neighbours=_shared_neighbours(cosines, sizes, a, b),
            rival=(rivals[a] + rivals[b]) / 2,
            size=sizes[a],
            log_length=(log_length[a] + log_length[b]) / 2,
            days_apart=gaps[a, b],
            articles_between=np.abs(places[a] - places[b]),
            copies=(self._word_dots[a, b] > 0.9 * sizes[a] * sizes[b]) & (gaps[a, b] < 1),
        )

    def _candidates(self, promise: Floats, changed: Bools) -> tuple[Ints, Ints]:
        partners, scores = best_of_rows(promise, _PARTNERS)
        worthy = scores > LEAST_PROMISE
        ends = np.stack([worthy.nonzero()[1], partners[worthy]])
        ends = np.sort(ends[:, changed[ends].any(axis=0)], axis=0)
        earlier, later = np.divmod(np.unique(ends[0] * len(changed) + ends[1]), len(changed))
        swap = self.sizes[earlier] > self.sizes[later]
        return np.where(swap, later, earlier), np.where(swap, earlier, later)


def _summing(groups: Ints, columns: Ints, width: int) -> Sparse:
    order = np.argsort(groups, kind="stable")
    bounds = np.append(0, np.bincount(groups).cumsum())
    ones = np.ones(len(groups), np.float32)
    return csr_array((ones, columns[order], bounds), (len(bounds) - 1, width))


def _cosines(dots: Floats) -> Floats:
    scales = 1 / (np.sqrt(dots.diagonal().clip(0)) + 1e-6)
    cosines: Floats = dots * scales * scales[:, None]
    np.fill_diagonal(cosines, 0)
    return cosines


def _shared_neighbours(cosines: Floats, sizes: Floats, a: Ints, b: Ints) -> Floats:
    profiles = cosines * (sizes**0.25).astype(np.float32)
    np.fill_diagonal(profiles, profiles.max(axis=1))
    profiles = unit(profiles)
    return np.asarray(np.einsum("ij,ij->i", profiles[a], profiles[b]))
