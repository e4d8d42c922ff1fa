"""The stories and loose articles that one block of news could touch, and the evidence on them."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from corymb.arrays import Bools, Floats, Ints, Sparse, unit
from corymb.tasks.stories.window import (
    MEANING_SHARE,
    NEXT_DAY,
    Habits,
    Window,
    best_of_rows,
    nearness,
)

_PARTNERS = 3
_MOST_DAYS_APART = 30
_USUAL_COHESION = 0.25  # until a stream's own stories say otherwise


class Pairs(NamedTuple):
    """Groups that might be one story."""

    smaller: Ints
    larger: Ints
    evidence: dict[str, Floats | float]  # by name: a value for each pair, or one for all
    copies: Bools  # nearly the same words on the same day


class Pool:
    """Groups of a window's rows. All that it knows of a group is a sum, so joining two is cheap."""

    def __init__(
        self, window: Window, rows: Ints, groups: Ints, habits: Habits, usual_size: float
    ) -> None:
        self.rows, self.groups = rows, groups
        self._habits, self._usual_size = habits, usual_size
        members = _summing(groups, rows, window.words.shape[0])
        words, meanings = members @ window.words, members @ window.meanings
        self._word_dots: Floats = (words @ words.T).toarray()
        self._meaning_dots: Floats = meanings @ meanings.T
        traits = [window.days, window.places, window.commonness, window.recurring]
        traits += [window.has_meaning, window.lengths]
        each = np.column_stack([np.ones(len(rows)), *(trait[rows] for trait in traits)])
        each[:, -1] = np.log1p(each[:, -1])
        self._sums: Floats = _summing(groups, np.arange(len(rows)), len(rows)) @ each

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

    def pairs(self, changed: Bools) -> Pairs:
        """Each group with its likeliest partners, where one of the two has changed."""
        habits, sizes = self._habits, self.sizes
        days, places, commonness, recurring, has_meaning, length = self._sums[:, 1:].T / sizes
        cosines, meanings = _cosines(self._word_dots), _cosines(self._meaning_dots)
        offsets = (days - days[-1]).astype(np.float32)
        gaps = np.abs(offsets[:, None] - offsets)
        near = nearness(gaps, habits) * (gaps <= _MOST_DAYS_APART) * (cosines > 0)
        columns = np.ix_(*[np.flatnonzero(recurring >= 0.5)] * 2)
        near[columns] *= gaps[columns] < NEXT_DAY
        a, b = self._candidates((cosines + MEANING_SHARE * meanings) * near, changed)

        # Cohesion is the mean similarity inside a group. A small one borrows the stream's.
        within = np.maximum(sizes * (sizes - 1), 1)
        cohesion = (self._word_dots.diagonal() - sizes).clip(0) / within
        usual = (cohesion @ (sizes - 1) + 5 * _USUAL_COHESION) / ((sizes - 1).sum() + 5)
        cohesion = (cohesion * (sizes - 1) + usual) / sizes + 0.01
        meaning_cohesion = (self._meaning_dots.diagonal() - sizes * has_meaning) / within

        across = sizes[a] * sizes[b]
        average, gap = self._word_dots[a, b] / across, gaps[a, b]
        between = np.abs(places[a] - places[b])
        reach = np.clip(4 * habits.places / habits.articles, 0.01, 1)
        rival_a, rival_b = np.sqrt(_rivals(cosines * near, a, b))
        evidence: dict[str, Floats | float] = {
            "average": np.log(average + 0.01),
            "cosine": np.sqrt(cosines[a, b]),
            "average over cohesion": average / np.sqrt(cohesion[a] * cohesion[b]),
            "lead over rivals": np.sqrt(cosines[a, b]) - np.maximum(rival_a, rival_b),
            "smaller's rival": rival_a,
            "larger's rival": rival_b,
            "shared neighbours": _shared_neighbours(cosines, sizes, a, b),
            "meaning average": self._meaning_dots[a, b] / across,
            "meaning cosine": meanings[a, b],
            "meaning known": np.minimum(has_meaning[a], has_meaning[b]),
            "days apart": np.log1p(gap),
            "days apart, over the usual": np.log1p(gap / habits.days),
            "articles between": np.log1p(between),
            "nearness over chance": np.log(0.1 + np.exp(-between / 2 / habits.places) / reach),
            "stream's articles": np.log(min(habits.articles, 1000)),
            "stream's reach": np.log(reach),
            "stream's pace": np.log(habits.days),
            "stream's times differ": habits.timed,
            "stream's cohesion": np.log(usual),
            "stream's story size": self._usual_size,
            "stream's nearest": habits.nearest,
            "stream's fifth nearest": habits.fifth_nearest,
            "stream's triangles": habits.triangles,
            "stream's agreement": habits.agreement,
        }
        for name, values in {
            "size": np.log(sizes),
            "being alone": sizes == 1,
            "cohesion": np.log(cohesion),
            "meaning cohesion": meaning_cohesion * (sizes > 1),
            "length": length,
            "commonness": np.log(commonness + 1e-3),
        }.items():
            evidence |= {f"smaller's {name}": values[a], f"larger's {name}": values[b]}
        return Pairs(a, b, evidence, (average > 0.9) & (gap < 1))

    def _candidates(self, promise: Floats, changed: Bools) -> tuple[Ints, Ints]:
        ends = np.stack(best_of_rows(promise, _PARTNERS))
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


def _rivals(scores: Floats, a: Ints, b: Ints) -> Floats:
    """The best score of each side with any third group. It spoils `scores`."""
    rows, favourite = np.arange(len(scores)), scores.argmax(axis=1)
    best = scores[rows, favourite]
    scores[rows, favourite] = 0
    second = scores.max(axis=1)
    return np.stack([np.where(favourite[x] == y, second[x], best[x]) for x, y in ((a, b), (b, a))])


def _shared_neighbours(cosines: Floats, sizes: Floats, a: Ints, b: Ints) -> Floats:
    """How far two groups resemble the same others."""
    profiles = cosines * (sizes**0.25).astype(np.float32)
    np.fill_diagonal(profiles, profiles.max(axis=1))
    profiles = unit(profiles)
    return np.asarray(np.einsum("ij,ij->i", profiles[a], profiles[b]))
