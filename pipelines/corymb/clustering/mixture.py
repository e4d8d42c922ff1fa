"""A mixture of von Mises-Fisher distributions, fitted by expectation maximization."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from corymb.arrays import Floats, Ints, Sparse, unit
from corymb.blas import one_blas_thread
from corymb.clustering.centres import fill_empty
from corymb.clustering.kmeans import kmeans
from corymb.clustering.lloyd import ITERATIONS
from corymb.clustering.table import Table
from corymb.errors import LimitError
from corymb.options.methods import MethodOptions
from corymb.progress import report

CONFIDENCE = 0.95  # a group's mean probability for its own rows at the start, over the groups
CONCENTRATIONS = 1.0, 1e4  # the least and the most
CALIBRATION_CELLS = 2**18
TOLERANCE = 1e-2
LEAST_LOG_ODDS = -30  # lower ones would make subnormal numbers, which are slow
MOST_CELLS = 2 * 10**8  # of the probabilities, which are dense


@dataclass(frozen=True)
class Mixture:
    """A row is in group j with odds `weights[j] * exp(concentration * row @ directions[j])`."""

    directions: Floats
    weights: Floats
    concentration: float

    def expect(self, table: Table) -> tuple[Floats, float]:
        """Probabilities as rows by groups, and the log-likelihood without its constant term."""
        chances = np.empty((table.count, len(self.weights)), table.rows.dtype)

        def weigh(block: slice, products: Floats) -> float:
            scores = self.concentration * products + np.log(self.weights)
            chances[block], likelihoods = _softmax(scores)
            return float(likelihoods.sum(dtype=float))

        return chances, sum(table.scan(self.directions, weigh))

    def maximize(self, table: Table, chances: Floats) -> Self:
        sums = (table.rows.T @ chances).T
        weights = chances.mean(axis=0, dtype=float).astype(chances.dtype)
        return type(self)(unit(sums), weights, self.concentration)


@one_blas_thread()
def fit_mixture(table: Table, k: int, options: MethodOptions) -> tuple[Mixture, float, int]:
    """EM from the best run of k-means. Gives the model, its log-likelihood and the rounds."""
    if k * table.count > MOST_CELLS:
        raise LimitError(
            f"{table.count:,} documents in {k:,} groups are past the limit of {MOST_CELLS:,} "
            "probabilities. Lower 'k', or use method 'bisecting'."
        )
    start = kmeans(table, k, options)
    weights = (start.sizes / table.count).astype(start.vectors.dtype)
    model = Mixture(start.vectors, weights, _concentration(table, start.vectors, weights))
    chances, likelihood = model.expect(table)
    first = likelihood
    tolerance = TOLERANCE if options.tolerance is None else options.tolerance
    rounds = options.iterations or ITERATIONS
    for done in range(rounds):
        report("Fitting the mixture", done, rounds)
        moved = model.maximize(table, chances)
        chances, reached = moved.expect(table)
        gain = reached - likelihood
        if gain > 0:
            model, likelihood = moved, reached
        if gain <= tolerance * (likelihood - first):
            break
    report("Fitting the mixture", rounds, rounds)
    return model, likelihood, done + 1


def likeliest(chances: Floats, overlap: float | None) -> tuple[Ints, Sparse]:
    """Each row's group, and its probability there and wherever that reaches `overlap`.

    A group that is no row's likeliest takes one of the least certain rows.
    """
    assignment = fill_empty(chances.argmax(axis=1), chances.shape[1], -chances.max(axis=1))
    listed = chances >= (overlap or np.inf)
    listed[np.arange(len(listed)), assignment] = True
    return assignment, csr_array((chances[listed], listed.nonzero()), chances.shape)


def _concentration(table: Table, directions: Floats, weights: Floats) -> float:
    """The one that gives `CONFIDENCE`.

    The likeliest concentration treats thousands of columns as independent evidence, and makes
    every probability 0 or 1.
    """
    step = 1 + table.count * len(directions) // CALIBRATION_CELLS
    products = table.rows[::step] @ directions.T
    nearest = products.argmax(axis=1)
    shares = 1 / np.bincount(nearest)[nearest]  # or a large group would swallow the small ones
    low, high = CONCENTRATIONS
    while high > 1.01 * low:
        middle = (low * high) ** 0.5
        chances, _ = _softmax(middle * products + np.log(weights))
        if np.average(chances[np.arange(len(nearest)), nearest], weights=shares) < CONFIDENCE:
            low = middle
        else:
            high = middle
    return low


def _softmax(scores: Floats) -> tuple[Floats, Floats]:
    """Each row's probabilities, and the logarithm of its summed odds."""
    # On short rows, `max` and `sum` are several times slower than these.
    best = np.take_along_axis(scores, scores.argmax(axis=1)[:, None], axis=1)
    odds = np.exp(np.maximum(scores - best, LEAST_LOG_ODDS))
    total = np.einsum("ij->i", odds)[:, None]
    return odds / total, best + np.log(total)
