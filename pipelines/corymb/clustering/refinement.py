"""Moves rows among groups by two kinds of evidence: counts of terms, and dense vectors.

This is expectation maximization with one change: a row is judged against what the *other* rows
make of each group. Otherwise a short text's own words would hold it wherever it started.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Self, TypeVar

import numpy as np

from corymb.arrays import Floats, Ints, Sparse, dense, spans, with_values
from corymb.clustering.shares import Shares
from corymb.threads import in_threads

Answer = TypeVar("Answer")

SMOOTHING = 0.25  # added to an average term's count in each group
SMOOTHING_POWER = 0.25  # of a term's frequency; at 0, small groups of long texts would starve
PLAINNESS = 0.4  # of a group's score for an average term, taken off so that vague groups don't grow
TERM_WEIGHT = 1.5
CONCENTRATION = 11.0  # the log odds that a cosine of 1 is worth
SIZE_WEIGHT = 0.3  # at 1, large groups would swallow the rows that say little
REACH = 3.0  # a row has no share in a group whose log odds are this far below its best
RIVALS = 1.6  # the most groups, beside its best, that an average row has a share in
RIVAL_SHARE = 0.15  # and the most as a part of all the other groups
DOUBT = 2.5  # times as many rivals count when groups are compared
BLOCK_CELLS = 2**20  # scores that a thread holds at one time
BLOCK_ENTRIES = 2**18  # and terms; smaller blocks spend their time waiting for the GIL
_TINY = 1e-3


@dataclass(frozen=True)
class Evidence:
    """What is known of each row, in float32. Either part may have no columns."""

    terms: Sparse  # counts
    vectors: Floats  # centred, and of unit length

    def __len__(self) -> int:
        return len(self.vectors)

    def take(self, rows: Ints | slice) -> Self:
        return type(self)(self.terms[rows], self.vectors[rows])


class Assessment(NamedTuple):
    shares: Shares  # after one more step
    fit: float
    confusion: Floats  # how many times more often than by chance a row hesitates between two groups


class Refinement:
    """Steps from one set of shares to a better one. Use it within `one_blas_thread`."""

    def __init__(self, evidence: Evidence, k: int) -> None:
        """`k` is the most groups that it will be given."""
        count, terms = len(evidence), evidence.terms
        parts = max(count * k // BLOCK_CELLS, terms.nnz // BLOCK_ENTRIES)
        # The blocks depend on the input alone, so any number of threads gives one result.
        parts = min(parts + 2 - parts % 2, count) if parts else 1
        bounds = (np.arange(parts + 1) * count // parts).tolist()
        self._blocks = [_Block(evidence, rows) for rows in map(slice, bounds, bounds[1:])]
        self.evidence = evidence
        usage = np.bincount(terms.indices, terms.data, terms.shape[1]).astype(np.float32) + _TINY
        smoothing = usage**SMOOTHING_POWER
        self.smoothing = smoothing / smoothing.sum() * SMOOTHING * len(usage)
        self.plain_text = PLAINNESS * usage / usage.sum()

    def step(self, shares: Shares) -> Shares:
        """Shares every row out again. A group left with less than a row is dropped."""
        return Shares.stack(self._each(shares, _Scores.shares)).without_empty()

    def fit(self, shares: Shares) -> float:
        """The rows' mean score in their best group."""
        return sum(self._each(shares, _Scores.fit)) / shares.height

    def assess(self, shares: Shares) -> Assessment:
        """A step, and what it shows of the groups as they were. No group is dropped."""
        answers = self._each(shares, lambda one: (one.shares(), one.fit(), one.doubts()))
        moved, fits, hesitations = zip(*answers, strict=True)
        doubts, count = Shares.stack(hesitations), shares.height
        matrix, sizes = doubts.by_group(), doubts.sizes() + _TINY
        confusion = (dense(matrix @ matrix.T) + _TINY) * count / np.outer(sizes, sizes)
        np.fill_diagonal(confusion, 0)
        return Assessment(Shares.stack(moved), sum(fits) / count, confusion)

    def _each(self, shares: Shares, use: Callable[["_Scores"], Answer]) -> list[Answer]:
        parts = in_threads(lambda block: _Part(block, shares.within(block.rows)), self._blocks)
        groups = _Groups(self, parts, shares)
        return in_threads(lambda part: use(groups.scores(part)), parts)


class _Block:
    """Rows that one thread scores at one time."""

    def __init__(self, evidence: Evidence, rows: slice) -> None:
        self.rows, self.vectors = rows, evidence.vectors[rows]
        self.terms = evidence.terms if len(self.vectors) == len(evidence) else evidence.terms[rows]
        self.widths = np.diff(self.terms.indptr)
        self.lengths = self.terms @ np.ones(self.terms.shape[1], np.float32)
        # Terms come in bursts, so many are worth only the square root of their number.
        self.weights = TERM_WEIGHT / np.sqrt(self.lengths.clip(1))
        self.weighted = with_values(self.terms, self.terms.data * self.weights.repeat(self.widths))


class _Part:
    """What each share of a block's rows adds to its group."""

    def __init__(self, block: _Block, shares: Shares) -> None:
        self.block, self.shares, terms = block, shares, block.terms
        # These have an item for each share.
        self.widths, self.lengths = block.widths[shares.rows], block.lengths[shares.rows]
        # These have one for each term of each share's row.
        entries = spans(terms.indptr[shares.rows], self.widths)
        self.counts = terms.data.take(entries)
        self.added = self.counts * shares.values.repeat(self.widths)
        self.cells = terms.indices.take(entries) * np.intp(shares.k)
        self.cells += shares.groups.repeat(self.widths)


class _Groups:
    """Each group's size, counts of terms and sum of vectors."""

    def __init__(self, model: Refinement, parts: list[_Part], shares: Shares) -> None:
        self._priors = SIZE_WEIGHT * np.log1p(shares.sizes(), dtype=np.float32)
        self._counts = model.smoothing.repeat(shares.k)
        self._totals = np.full(shares.k, SMOOTHING * max(len(model.smoothing), 1), np.float32)
        for part in parts:
            np.add.at(self._counts, part.cells, part.added)
            np.add.at(self._totals, part.shares.groups, part.shares.values * part.lengths)
        self._logs = np.log(self._counts).reshape(-1, shares.k)
        self._logs -= model.plain_text @ self._logs + (1 - PLAINNESS) * np.log(self._totals)

        sums = shares.by_group() @ model.evidence.vectors
        self._norms = np.sqrt(np.einsum("ij,ij->i", sums, sums) + _TINY**2)
        self._directions = sums * (CONCENTRATION / self._norms[:, None])

    def scores(self, part: _Part) -> "_Scores":
        block, shares = part.block, part.shares
        own = shares.rows * shares.k + shares.groups
        scores = block.weighted @ self._logs
        changes = self._terms_left_out(part) * block.weights[shares.rows]
        # Centred vectors have no common direction. Without a row, it would be that row's opposite.
        if self._directions.size and shares.k > 1:
            cosines = block.vectors @ self._directions.T
            changes += self._vector_left_out(shares, cosines.take(own))
            scores += cosines
        scores.ravel()[own] += changes
        scores += self._priors
        return _Scores(scores, self._priors)

    def _terms_left_out(self, part: _Part) -> Floats:
        """For each share, how its row's likelihood changes once the group is without it."""
        shares, filled = part.shares, part.widths.nonzero()[0]
        changes: Floats = -part.lengths * np.log1p(
            -shares.values * part.lengths / self._totals[shares.groups]
        )
        kept = np.maximum(1 - part.added / self._counts.take(part.cells), 1e-6)
        starts = (part.widths.cumsum() - part.widths)[filled]
        changes[filled] += np.add.reduceat(part.counts * np.log(kept), starts)
        return changes

    def _vector_left_out(self, shares: Shares, scores: Floats) -> Floats:
        """The same for the `scores` that the vectors gave."""
        norms, values = self._norms[shares.groups], shares.values
        products = scores * norms / CONCENTRATION
        squares = np.maximum(norms**2 + values * (values - 2 * products), 1e-2)
        return np.asarray(CONCENTRATION * (products - values) / np.sqrt(squares) - scores)


class _Scores:
    """Log odds, as rows by groups."""

    def __init__(self, scores: Floats, priors: Floats) -> None:
        self._scores, self._priors, self._k = scores, priors, len(priors)
        self._winners = scores.argmax(axis=1)  # with short rows, several times quicker than `max`
        self._best = scores[np.arange(len(scores)), self._winners]
        self._rivals = min(RIVALS, RIVAL_SHARE * (self._k - 1))

    def fit(self) -> float:
        """The sum of the rows' best scores, whatever the groups' sizes."""
        return float((self._best - self._priors[self._winners]).sum(dtype=float))

    def shares(self) -> Shares:
        return self._softmax(self._rivals, REACH)

    def doubts(self) -> Shares:
        return self._softmax(DOUBT * self._rivals, np.inf)

    def _softmax(self, rivals: float, farthest: float) -> Shares:
        """Of each row's best scores, and sharp enough that an average row has only `rivals`.

        Where evidence is thin, plain shares would spread until all groups were alike.
        """
        scores, best, k = self._scores, self._best, self._k
        some = 1 + 2**14 // k
        gaps = (best[:some, None] - scores[:some]).ravel()
        place = min(int(len(gaps) * (1 + rivals) / k), len(gaps) - 1)
        gaps.partition(place)
        reach = min(max(float(gaps[place]), 1e-3), farthest)
        cells = (scores >= (best - reach)[:, None]).ravel().nonzero()[0]
        rows = cells // k
        odds = np.exp((scores.take(cells) - best[rows]) * (REACH / reach))
        odds /= np.bincount(rows, odds).astype(np.float32)[rows]
        return Shares(rows, cells - rows * k, odds, len(scores), k)
