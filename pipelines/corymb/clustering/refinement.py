"""Moves rows among groups by two kinds of evidence: counts of terms, and dense vectors.

This is expectation maximization with one change: a row is judged against what the *other* rows
make of each group. Otherwise a short text's own words would hold it wherever it started.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array, vstack

from corymb.arrays import Floats, Ints, Sparse, dense, row_numbers, spans
from corymb.clustering.table import membership
from corymb.threads import in_threads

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
BLOCK_CELLS = 2**17  # scores that a thread holds at one time
BLOCK_ENTRIES = 2**18  # and terms; smaller blocks spend their time waiting for the GIL
_TINY = 1e-3


@dataclass(frozen=True)
class Evidence:
    """What is known of each row, in float32. Either part may have no columns."""

    terms: Sparse  # counts
    vectors: Floats  # of unit length

    def __len__(self) -> int:
        return len(self.vectors)

    def take(self, rows: Ints | slice) -> Self:
        return type(self)(self.terms[rows], self.vectors[rows])

    @cached_property
    def lengths(self) -> Floats:
        return np.asarray(self.terms.sum(axis=1))


class Refinement:
    """Each row's shares in `k` groups. Use it within `one_blas_thread`."""

    def __init__(self, evidence: Evidence, shares: Sparse) -> None:
        """`shares` is rows x groups. A row may start with none."""
        count, self.k = shares.shape
        parts = max(count * self.k // BLOCK_CELLS, evidence.terms.nnz // BLOCK_ENTRIES)
        # The blocks depend on the input alone, so any number of threads gives one result.
        parts = min(parts + 2 - parts % 2, count) if parts else 1
        bounds = np.arange(parts + 1) * count // parts
        self._blocks = in_threads(
            lambda rows: _Block(evidence.take(rows), shares[rows]),
            list(map(slice, bounds[:-1], bounds[1:])),
        )

    @property
    def shares(self) -> Sparse:
        return vstack([block.shares for block in self._blocks], "csr")

    def step(self) -> None:
        """Shares every row out again. A group left with less than a row is dropped."""
        groups = _Groups(self._blocks)

        def move(block: _Block) -> _Block:
            scores = groups.scores(block) + groups.priors
            return _Block(block.evidence, _shares(scores, groups.rivals, REACH))

        self._blocks = in_threads(move, self._blocks)
        alive = sum(np.bincount(b.shares.indices, b.shares.data, self.k) for b in self._blocks) >= 1
        if not np.all(alive):
            self.merge((np.cumsum(alive) - 1).clip(0))

    def merge(self, into: Ints) -> None:
        """Makes each group a part of the group whose number `into` gives."""
        self.k = int(into.max()) + 1
        joins = membership(into, self.k).T
        self._blocks = in_threads(
            lambda block: _Block(block.evidence, block.shares @ joins), self._blocks
        )

    def assess(self) -> tuple[float, Floats]:
        """The rows' mean score in their best group, and the confusion of each pair of groups.

        That is how many times more often than by chance a row hesitates between the two.
        """
        groups = _Groups(self._blocks)

        def weigh(block: _Block) -> tuple[Floats, Sparse]:
            scores = groups.scores(block)
            return _best(scores), _shares(scores + groups.priors, DOUBT * groups.rivals, np.inf)

        fits, parts = zip(*in_threads(weigh, self._blocks), strict=True)
        doubts = vstack(parts, "csr")
        sizes = doubts.sum(axis=0, dtype=float) + _TINY
        confusion = (dense(doubts.T @ doubts) + _TINY) * doubts.shape[0] / np.outer(sizes, sizes)
        np.fill_diagonal(confusion, 0)
        return float(np.concatenate(fits).mean()), confusion


class _Block:
    """Some rows, and what each of their shares adds to its group."""

    def __init__(self, evidence: Evidence, shares: Sparse) -> None:
        self.evidence, self.shares = evidence, shares
        terms, k = evidence.terms, shares.shape[1]
        # These have an item for each share.
        self.rows = row_numbers(shares)
        self.widths = np.diff(terms.indptr)[self.rows]
        # These have one for each term of each share's row.
        entries = spans(terms.indptr[self.rows], self.widths)
        self.counts = terms.data.take(entries)
        self.added = self.counts * shares.data.repeat(self.widths)
        self.cells = terms.indices.take(entries) * np.intp(k) + shares.indices.repeat(self.widths)
        self.sums = shares.T @ evidence.vectors


class _Groups:
    """Each group's size, counts of terms and sum of vectors."""

    def __init__(self, blocks: list[_Block]) -> None:
        width, k = blocks[0].evidence.terms.shape[1], blocks[0].shares.shape[1]
        self.rivals = min(RIVALS, RIVAL_SHARE * (k - 1))
        sizes = np.ones(k, np.float32)
        self._counts = np.zeros((width, k), np.float32)
        self._totals = np.full(k, SMOOTHING * max(width, 1), np.float32)
        for block in blocks:
            groups, shares = block.shares.indices, block.shares.data
            np.add.at(sizes, groups, shares)
            np.add.at(self._counts.ravel(), block.cells, block.added)
            np.add.at(self._totals, groups, shares * block.evidence.lengths[block.rows])
        self.priors = SIZE_WEIGHT * np.log(sizes)

        usage = self._counts @ np.ones(k, np.float32) + _TINY
        smoothing = usage**SMOOTHING_POWER
        self._counts += (smoothing / smoothing.sum() * SMOOTHING * width)[:, None]
        self._logs = np.log(self._counts * (1 / self._totals))
        self._logs -= PLAINNESS * (usage / usage.sum()) @ self._logs

        sums = np.sum([block.sums for block in blocks], axis=0)
        self._norms = np.linalg.norm(sums, axis=1).clip(_TINY)
        self._directions = sums / self._norms[:, None]

    def scores(self, block: _Block) -> Floats:
        """Rows x groups: log odds, whatever the groups' sizes."""
        scores = self._likelihoods(block)
        if self._directions.size:
            scores += self._cosines(block) * CONCENTRATION
        return scores

    def _likelihoods(self, block: _Block) -> Floats:
        """Terms come in bursts, so many are worth only the square root of their number."""
        lengths = block.evidence.lengths
        scores: Floats = block.evidence.terms @ self._logs
        filled = np.flatnonzero(block.widths)
        rows, groups = block.rows[filled], block.shares.indices[filled]
        kept = np.maximum(1 - block.added / self._counts.take(block.cells), 1e-6)
        starts = (block.widths.cumsum() - block.widths)[filled]
        own = block.shares.data[filled] * lengths[rows] / self._totals[groups]
        lost = np.add.reduceat(block.counts * np.log(kept), starts)
        scores[rows, groups] += lost - lengths[rows] * np.log1p(-own)
        scores *= (TERM_WEIGHT / np.sqrt(lengths.clip(1)))[:, None]
        return scores

    def _cosines(self, block: _Block) -> Floats:
        cosines: Floats = block.evidence.vectors @ self._directions.T
        groups, shares = block.shares.indices, block.shares.data
        norms = self._norms[groups]
        products = cosines[block.rows, groups] * norms
        squares = (norms**2 - 2 * shares * products + shares**2).clip(1e-2)
        cosines[block.rows, groups] = (products - shares) / np.sqrt(squares)
        return cosines


def _best(scores: Floats) -> Floats:
    """Each row's highest. With short rows this is several times quicker than `max`."""
    return np.asarray(scores[np.arange(len(scores)), scores.argmax(axis=1)])


def _shares(scores: Floats, rivals: float, farthest: float) -> Sparse:
    """A softmax of each row's best scores, sharp enough that an average row has only `rivals`.

    Where evidence is thin, plain shares would spread until all groups were alike.
    """
    count, k = scores.shape
    gaps = _best(scores)[:, None] - scores
    sample = gaps[: 1 + 2**14 // k].ravel()
    place = min(int(len(sample) * (1 + rivals) / k), len(sample) - 1)
    reach = min(max(float(np.partition(sample, place)[place]), 1e-6), farthest)
    cells = np.flatnonzero(gaps < reach)
    odds = np.exp(gaps.take(cells) * (-REACH / reach))
    starts = cells.searchsorted(np.arange(count + 1) * k)
    odds /= np.add.reduceat(odds, starts[:-1]).repeat(np.diff(starts))
    return csr_array((odds, cells % k, starts), (count, k))
