"""The live articles as arrays, weighted as the stream now stands."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from corymb.arrays import Bools, Floats, Ints, run_starts, unit
from corymb.tasks.stories.articles import DAY, unpack

MEANING_SHARE = 0.3  # of word vectors, beside words
LEAST_PROMISE = 0.04  # a lower similarity is not worth a closer look
NEXT_DAY = 0.75  # days between two editions of a daily column, at the least
SAMPLE = 100  # the latest articles, which show what is usual in the stream

_UNSEEN = 10  # imagined articles with none of the words, which steady the weights of a few
_NEIGHBOURS = 4
_LARGE_STORY = 100  # one flood of copies must not pass for the stream's habit


class Habits(NamedTuple):
    """What is usual in a stream, judged by the latest articles and their nearest neighbours."""

    days: float  # between close neighbours, and one more
    places: float  # between them, counted in articles, and a few more
    tightness: float  # how alike an article's neighbours are, over how alike they are to it
    log_story_size: float  # of the story that an article is in


class Window:
    """Rows are in order of arrival. Call `weigh` before using `words` or `meanings`."""

    def __init__(self, packed: Sequence[bytes]) -> None:
        heads, self._terms, self.lengths = unpack(packed)
        self._bounds = np.append(0, self.lengths.cumsum()).astype(np.int32)
        self._columns = np.unique(self._terms["key"], return_inverse=True)[1].astype(np.int32)
        self._meanings = heads["meaning"].copy().view(np.int8).reshape(len(heads), -1)
        self.has_meaning: Bools = np.asarray(self._meanings.any(axis=1))
        self.days = _days(heads["date"] / DAY, heads["arrived"] / DAY)
        self.recurring = _recurring(heads["headline"], heads["source"], self.days)

    def weigh(self, stories: Ints) -> None:
        """Weighs the first `len(stories)` articles.

        A story counts as the root of its size, or a large one would make its own words common.
        """
        count = len(stories)
        _, story_of, sizes = np.unique(stories, return_inverse=True, return_counts=True)
        shares = (sizes[story_of] ** -0.5).astype(np.float32)
        total = shares.sum()
        terms, columns = self._terms[: self._bounds[count]], self._columns[: self._bounds[count]]
        frequency = np.bincount(columns, shares.repeat(self.lengths[:count]), 1)
        named, plain = (np.bincount(columns, terms["case"] == case, 1) for case in (1, -1))
        weights = np.log((total + _UNSEEN) / (frequency + 0.5))
        weights *= 1 + 0.5 * named / (named + plain + 0.5)
        values = terms["weight"].astype(np.float32) * weights.astype(np.float32)[columns]
        bounds = self._bounds[: count + 1]
        self.words = unit(csr_array((values, columns, bounds), (count, len(weights))))
        self._by_term = self.words.T.tocsr()

        meanings = self._meanings[:count].astype(np.float32)
        known = self.has_meaning[:count]
        meanings -= shares @ meanings / np.float32(shares @ known + _UNSEEN)
        meanings[~known] = 0
        self.meanings: Floats = unit(meanings)
        self.places = np.argsort(self.days[:count], kind="stable").argsort()

    def neighbours(self, start: int, end: int, habits: Habits) -> Ints:
        """The earlier rows that are nearest to those from `start` to `end`, and share a word."""
        if not start:
            return np.arange(0)
        alike = (self.words[start:end] @ self._by_term).toarray()[:, :start]
        scores = (MEANING_SHARE * self.meanings[start:end]) @ self.meanings[:start].T
        scores += alike
        scores *= alike > 0
        scores *= nearness(days_apart(self.days[start:end], self.days[:start]), habits)
        found, values = best_of_rows(scores, _NEIGHBOURS)
        return np.unique(found[values > LEAST_PROMISE])

    def habits(self, stories: Ints, end: int) -> Habits:
        """Judged by the rows just before `end`, and by the `stories` found so far."""
        rows = np.arange(max(0, end - SAMPLE), end)
        alike = (self.words[rows] @ self._by_term).toarray()[:, :end]
        alike[np.arange(len(rows)), rows] = 0
        neighbours, similarities = best_of_rows(alike, 1 + _NEIGHBOURS)
        nearest, close = neighbours[0], similarities[0] >= np.median(similarities[0])
        days, places = (
            float(np.median(np.abs(one[rows] - one[nearest])[close]))
            for one in (self.days, self.places)
        )
        others, to_article = neighbours[1:].ravel(), similarities[1:].ravel()
        to_nearest = (self.words[np.tile(nearest, _NEIGHBOURS)] * self.words[others]).sum(axis=1)
        tightness = (to_nearest @ (to_article > 0) + 1) / (to_article.sum() + 2)
        sizes = np.bincount(stories)[stories].clip(max=_LARGE_STORY)
        return Habits(
            days + 1, places + 20, min(tightness, 1.5), np.log(sizes).sum() / max(len(sizes), 1)
        )


def days_apart(some: Floats, others: Floats) -> Floats:
    """Each of `some` from each of `others`. Days since 1970 would not fit in single precision."""
    gaps = np.subtract.outer(*((days - some[-1]).astype(np.float32) for days in (some, others)))
    return np.asarray(np.abs(gaps, out=gaps))


def nearness(days: Floats, habits: Habits) -> Floats:
    """1 for no time apart, falling at the stream's own pace."""
    pace = 3 * habits.days
    shares = days + pace
    return np.asarray(np.divide(pace, shares, out=shares))


def best_of_rows(scores: Floats, count: int) -> tuple[Ints, Floats]:
    """The columns and values of each row's best scores, as `count` x rows. It spoils `scores`."""
    rows, columns, values = np.arange(len(scores)), [], []
    for _ in range(count):
        columns.append(best := scores.argmax(axis=1))
        values.append(scores[rows, best])
        scores[rows, best] = 0
    return np.array(columns), np.array(values)


def _days(dates: Floats, arrivals: Floats) -> Floats:
    """An undated article is placed by the dated ones that arrived around it.

    In a live stream that is its arrival. In an archive that is being loaded, it is the day reached.
    """
    dated, undated = np.flatnonzero(~np.isnan(dates)), np.flatnonzero(np.isnan(dates))
    if not len(dated):
        return np.asarray(np.round((arrivals - arrivals[0]) * 24) / 24)
    around = dated[
        (dated.searchsorted(undated)[:, None] + np.arange(-2, 3)).clip(0, len(dated) - 1)
    ]
    hours_later = np.round((arrivals[undated, None] - arrivals[around]) * 24)
    dates[undated] = np.median(dates[around] + hours_later / 24, axis=1)
    return dates


def _recurring(headlines: Ints, sources: Ints, days: Floats) -> Bools:
    """Articles whose source uses their headline on another day. With no source, on two others."""
    keys = headlines ^ sources
    order = np.lexsort((days, keys))
    starts = run_starts(keys[order])
    is_later = np.diff(days[order], prepend=0) >= NEXT_DAY
    is_later[starts] = False
    repeats = np.empty(len(keys), int)
    repeats[order] = np.add.reduceat(is_later, starts).repeat(np.diff(starts, append=len(keys)))
    return np.asarray(repeats > (sources == 0))
