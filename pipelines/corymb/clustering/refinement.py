"""Moves rows among groups by two kinds of evidence: counts of terms, and dense vectors.

This is expectation maximization with one change: a row is judged against what the *other* rows
make of each group. Otherwise a short text's own words would hold it wherever it started.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array, vstack

from corymb.arrays import Floats, Ints, Sparse, dense, spans
from corymb.blas import one_blas_thread
from corymb.threads import in_threads

SMOOTHING = 0.15  # added to an average term's count in each group
PLAINNESS = 0.5  # of a group's score for an average term, taken off so that vague groups don't grow
CONCENTRATION = 10.0  # the log odds that a cosine of 1 is worth
SIZE_WEIGHT = 0.3  # at 1, large groups would swallow the rows that say little
REACH = 3.0  # a row has no share in a group whose log odds are this far below its best
RIVALS = 2.0  # the most groups beside its best that an average row has a share in
RIVAL_SHARE = 0.25  # and the most as a share of all the other groups
BLOCK_CELLS = 2**17  # scores held at one time by a thread
BLOCK_ENTRIES = 2**16
BP = 0.25


@dataclass(frozen=True)
class Evidence:
    """What is known of each row. Either part may have no columns."""

    terms: Sparse  # counts, in float32
    vectors: Floats  # of unit length, in float32

    def __len__(self) -> int:
        return len(self.vectors)

    def take(self, rows: Ints | slice) -> Self:
        return type(self)(self.terms[rows], self.vectors[rows])

    @cached_property
    def lengths(self) -> Floats:
        return np.asarray(self.terms.sum(axis=1))


def refine(evidence: Evidence, shares: Sparse, rounds: int) -> Sparse:
    """Each row's share in each group, as rows x groups. A row may start with none."""
    with one_blas_thread():
        blocks = _blocks(evidence, shares)
        for _ in range(rounds):
            blocks = in_threads(_Groups(blocks).reassign, blocks)
    return vstack([block.shares for block in blocks], "csr")


def confusion(evidence: Evidence, shares: Sparse) -> Floats:
    """Groups x groups: how many times more often than by chance a row hesitates between two."""
    count, k = shares.shape
    rivals = min(DOUBT * RIVALS, 2 * RIVAL_SHARE * (k - 1))
    with one_blas_thread():
        blocks = _blocks(evidence, shares)
        groups = _Groups(blocks)
        scored = in_threads(lambda block: _shares(groups.scores(block), rivals, np.inf), blocks)
    doubts = vstack(scored, "csr")
    # The added row makes a group that has lost all its members the first to merge.
    sizes = doubts.sum(axis=0) + 1e-3
    return np.asarray((dense(doubts.T @ doubts) + 1e-3) * count / np.outer(sizes, sizes), float)


DOUBT = 2


def _blocks(evidence: Evidence, shares: Sparse) -> list["_Block"]:
    """Their bounds depend on the input alone, so any number of threads gives one result."""
    count, k = shares.shape
    parts = max(count * k // BLOCK_CELLS, evidence.terms.nnz // BLOCK_ENTRIES)
    if not parts:
        return [_Block(evidence, shares)]
    bounds = np.linspace(0, count, min(parts + 2 - parts % 2, count) + 1).astype(int)
    slices = list(map(slice, bounds[:-1], bounds[1:]))
    return in_threads(lambda rows: _Block(evidence.take(rows), shares[rows]), slices)


class _Block:
    """Some rows, and what each of their shares adds to its group."""

    def __init__(self, evidence: Evidence, shares: Sparse) -> None:
        self.evidence, self.shares = evidence, shares
        terms, (count, k) = evidence.terms, shares.shape
        self.rows = np.arange(count).repeat(np.diff(shares.indptr))
        self.widths = np.diff(terms.indptr)[self.rows]
        entries = spans(terms.indptr[self.rows], self.widths)
        self.counts = terms.data.take(entries)
        self.added = self.counts * shares.data.repeat(self.widths)
        self.cells = terms.indices.take(entries) * np.intp(k) + shares.indices.repeat(self.widths)
        self.sums = shares.T @ evidence.vectors


class _Groups:
    """Each group's size, counts of terms and sum of vectors."""

    def __init__(self, blocks: list[_Block]) -> None:
        width, k = blocks[0].evidence.terms.shape[1], blocks[0].shares.shape[1]
        self.counts = np.zeros((width, k), np.float32)
        self.totals = np.zeros(k, np.float32)
        sizes = np.ones(k, np.float32)
        for block in blocks:
            groups, shares = block.shares.indices, block.shares.data
            np.add.at(self.counts.ravel(), block.cells, block.added)
            np.add.at(self.totals, groups, shares * block.evidence.lengths[block.rows])
            np.add.at(sizes, groups, shares)
        self.priors = SIZE_WEIGHT * np.log(sizes)
        usage = self.counts @ np.ones(k, np.float32) + 1e-3
        prior = usage**BP
        prior *= SMOOTHING * width / max(prior.sum(), 1e-3)
        self.counts += prior[:, None]
        self.totals += SMOOTHING * max(width, 1)
        self.logs = np.log(self.counts * (1 / self.totals))
        self.logs -= PLAINNESS * (usage / max(usage.sum(), 1e-3)) @ self.logs
        sums = np.sum([block.sums for block in blocks], axis=0)
        self.norms = np.sqrt(np.einsum("ij,ij->i", sums, sums)).clip(1e-3)
        self.directions = sums / self.norms[:, None]

    def reassign(self, block: _Block) -> _Block:
        rivals = min(RIVALS, RIVAL_SHARE * (len(self.norms) - 1))
        return _Block(block.evidence, _shares(self.scores(block), rivals, REACH))

    def scores(self, block: _Block) -> Floats:
        scores = self._likelihoods(block)
        if self.directions.size:
            scores += self._cosines(block) * CONCENTRATION
        scores += self.priors
        return scores

    def _likelihoods(self, block: _Block) -> Floats:
        """Rows x groups: the log-likelihood of a row's terms, over the root of their number."""
        lengths, groups = block.evidence.lengths, block.shares.indices
        scores = block.evidence.terms @ self.logs
        kept = np.maximum(1 - block.added / self.counts.take(block.cells), 1e-6)
        filled = np.flatnonzero(block.widths)
        starts = (block.widths.cumsum() - block.widths)[filled]
        rows, groups, own = block.rows[filled], groups[filled], lengths[block.rows[filled]]
        lost = np.add.reduceat(block.counts * np.log(kept), starts)
        lost -= own * np.log1p(-block.shares.data[filled] * own / self.totals[groups])
        scores[rows, groups] += lost
        scores *= (lengths.clip(1) ** -0.5)[:, None]
        return np.asarray(scores)

    def _cosines(self, block: _Block) -> Floats:
        cosines = block.evidence.vectors @ self.directions.T
        groups, shares = block.shares.indices, block.shares.data
        norms = self.norms[groups]
        products = cosines[block.rows, groups] * norms
        squares = (norms**2 - 2 * shares * products + shares**2).clip(1e-2)
        cosines[block.rows, groups] = (products - shares) / np.sqrt(squares)
        return np.asarray(cosines)


def _shares(scores: Floats, rivals: float, most_reach: float) -> Sparse:
    """The softmax of each row's best scores.

    Where evidence is thin, plain shares would spread until all groups were alike, so they sharpen.
    """
    count, k = scores.shape
    gaps = np.take_along_axis(scores, scores.argmax(axis=1)[:, None], 1) - scores
    sample = gaps[: 1 + 2**14 // k].ravel()
    place = min(int(len(sample) * (1 + rivals) / k), len(sample) - 1)
    reach = min(max(float(np.partition(sample, place)[place]), 1e-6), most_reach)
    cells = np.flatnonzero(gaps < reach)
    odds = np.exp(gaps.take(cells) * (-REACH / reach))
    starts = cells.searchsorted(np.arange(count + 1) * k)
    odds /= np.add.reduceat(odds, starts[:-1]).repeat(np.diff(starts))
    return csr_array((odds, cells % k, starts), (count, k))
