"""A mixture of von Mises-Fisher distributions, fitted by expectation maximization."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array, vstack

from corymb.arrays import Floats, Ints, Sparse
from corymb.clustering.centres import Centres, fill_empty
from corymb.clustering.lloyd import ITERATIONS, TOLERANCE
from corymb.clustering.table import Table
from corymb.matrices import dense, unit
from corymb.options.methods import MethodOptions
from corymb.progress import report

CONFIDENCE = 0.95  # the mean probability of a row's likeliest group, at the start
CONCENTRATIONS = 1.0, 1e4  # the least and the most
CALIBRATION_CELLS = 2**18
NEGLIGIBLE = 1e-6  # a smaller probability adds nothing to a centre


@dataclass(frozen=True)
class Mixture:
    """A row is in group j with odds `weights[j] * exp(concentration * row @ directions[j])`."""

    directions: Floats
    weights: Floats
    concentration: float

    def expect(self, table: Table, least: float) -> tuple[Sparse, float]:
        """Rows by groups: the probabilities of at least `least`. Also the log-likelihood.

        The likelihood leaves out the density's constant factor.
        """

        def weigh(_: slice, products: Floats) -> tuple[Sparse, float]:
            chances, likelihoods = _softmax(self.concentration * products + np.log(self.weights))
            return csr_array(chances * (chances >= least)), float(likelihoods.sum(dtype=float))

        chances, likelihoods = zip(*table.scan(self.directions, weigh), strict=True)
        return vstack(chances, "csr"), sum(likelihoods)

    def maximize(self, table: Table, chances: Sparse) -> Self:
        weights = (chances.sum(axis=0) / table.count).clip(NEGLIGIBLE / table.count)
        return type(self)(unit(dense(chances.T.tocsr() @ table.rows)), weights, self.concentration)

    def groups(self, table: Table, overlap: float | None) -> tuple[Ints, Sparse]:
        """Each row's likeliest group, and its probability there and wherever it reaches `overlap`.

        A group that is no row's likeliest takes one of the least certain rows.
        """
        chances, _ = self.expect(table, min(overlap or 1, NEGLIGIBLE))
        everyone = np.arange(table.count)
        likeliest = chances.argmax(axis=1)
        assignment = fill_empty(likeliest, len(self.weights), -chances[everyone, likeliest])
        own = chances[everyone, assignment].clip(NEGLIGIBLE)
        listed = csr_array((own, (everyone, assignment)), chances.shape)
        return assignment, listed.maximum(chances * (chances >= overlap)) if overlap else listed


def fit_mixture(start: Centres, options: MethodOptions) -> tuple[Mixture, float]:
    """EM from the groups of spherical k-means. Gives the model and its log-likelihood."""
    table = start.table
    tolerance = TOLERANCE if options.tolerance is None else options.tolerance
    rounds = options.iterations or ITERATIONS
    weights = (start.sizes / table.count).astype(start.vectors.dtype)
    model = Mixture(start.vectors, weights, _concentration(table, start.vectors))
    chances, likelihood = model.expect(table, NEGLIGIBLE)
    first = likelihood
    for done in range(rounds):
        report("Fitting the mixture", done, rounds)
        moved = model.maximize(table, chances)
        chances, reached = moved.expect(table, NEGLIGIBLE)
        gain = reached - likelihood
        if gain > 0:
            model, likelihood = moved, reached
        if gain <= tolerance * (likelihood - first):
            break
    report("Fitting the mixture", rounds, rounds)
    return model, likelihood


def _concentration(table: Table, directions: Floats) -> float:
    """The one that gives `CONFIDENCE`.

    The likeliest concentration treats thousands of columns as independent evidence, and makes
    every probability 0 or 1.
    """
    step = 1 + table.count * len(directions) // CALIBRATION_CELLS
    products = Table(table.fetch(np.arange(0, table.count, step))).products(directions)
    low, high = CONCENTRATIONS
    while high > 1.01 * low:
        middle = (low * high) ** 0.5
        if _softmax(middle * products)[0].max(axis=1).mean() < CONFIDENCE:
            low = middle
        else:
            high = middle
    return low


def _softmax(scores: Floats) -> tuple[Floats, Floats]:
    """Each row's probabilities, and the logarithm of its summed odds."""
    best = scores.max(axis=1, keepdims=True)
    odds = np.exp(scores - best)
    total = odds.sum(axis=1, keepdims=True)
    return odds / total, best + np.log(total)
