"""How many groups: the goodness of each cut of a tree, and the cut that it favours."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from corymb.arrays import Floats, Ints, Rows
from corymb.clustering.cuts import tops
from corymb.clustering.shares import summed
from corymb.clustering.table import membership
from corymb.clustering.tree import Tree
from corymb.options.methods import Goodness
from corymb.vectors.forms import masses

ROUNDING = 1e-5
SHARP_JUMP = 3  # a gain this many times any later one marks clear structure
PRIOR = 0.5  # the pseudo-count of a term of average frequency


@dataclass(frozen=True)
class Curve:
    criterion: Goodness
    values: Floats  # for 1 group, 2 groups, and so on
    k: int


def most_groups(count: int) -> int:
    """The largest number of groups worth looking at for this many rows."""
    return min(count, max(20, int(2 * count**0.5)), 500)


def goodness_curve(rows: Rows, tree: Tree, most: int, criterion: Goodness | None = None) -> Curve:
    """A criterion's value for each cut into up to `most` groups, and the cut that it favours.

    The default is similarity where that jumps sharply. Where groups shade into each other it
    rewards every small, tight one, and information is the steadier guide.
    """
    cuts = _Cuts(tree, min(most, tree.leaves))
    if criterion == "description-length":
        values = _description_length(rows, cuts)
        return Curve(criterion, values, 1 + int(values.argmin()))
    if criterion != "information":
        values = _similarity(rows, cuts)
        jump = _sharp_jump(values)
        if jump or criterion:
            return Curve("similarity", values, jump or _knee(values))
    values = _information(rows, cuts)
    return Curve("information", values, _sharp_jump(values) or _knee(values))


def _knee(values: Floats) -> int:
    """The k at which the curve, drawn against the square root of k, is highest above its chord."""
    rise = values.max() - values[0]
    if rise <= ROUNDING:
        return 1
    roots = np.sqrt(np.arange(1, len(values) + 1)) - 1
    above_chord = (values - values[0]) / rise - roots / roots[-1]
    return 2 + int(above_chord[1:].argmax())


def _sharp_jump(values: Floats) -> int | None:
    """The k, at the knee or past it, where the last gain and those before dwarf all later ones."""
    knee = _knee(values)
    if knee in (1, len(values)):
        return None
    gains = np.diff(values).clip(0)
    so_far = gains.cumsum() / np.arange(1, len(values))
    later = np.maximum.accumulate(gains[::-1])[::-1][1:].clip(so_far[-1] / SHARP_JUMP)
    jumps = (np.sqrt(gains * so_far)[:-1] / later)[knee - 2 :]
    return knee + int(jumps.argmax()) if jumps.max() >= SHARP_JUMP else None


class _Cuts:
    """Every group that a tree's cuts into 1 to `most` groups hold. The root is the last."""

    def __init__(self, tree: Tree, most: int) -> None:
        finest = tops(tree, most, None)
        nodes = np.concatenate([finest, np.arange(2 * tree.leaves - most, 2 * tree.leaves - 1)])
        self._finest_of: Ints = finest.searchsorted(tree.under(finest))
        self._halves = nodes.searchsorted(tree.children[tree.leaves - most :])
        self._most = most
        self.sizes = tree.sizes[nodes]

    def each(self, rows: Rows, measure: Callable[[Ints, Floats], float]) -> Floats:
        """`measure(columns, values)` of each group's sum of rows."""
        finest = csr_array(membership(self._finest_of, self._most, float) @ rows).sorted_indices()
        parts = (np.split(part, finest.indptr[1:-1]) for part in (finest.indices, finest.data))
        sums = dict(enumerate(zip(*parts, strict=True)))
        found = [measure(*total) for total in sums.values()]
        for group, halves in enumerate(self._halves.tolist(), self._most):
            columns, values = map(np.concatenate, zip(*map(sums.pop, halves), strict=True))
            sums[group] = summed(columns, values)
            found.append(measure(*sums[group]))
        return np.array(found)

    def totals(self, values: Floats) -> Floats:
        """For each cut, the sum of its groups' values."""
        gains = values[self._halves].sum(axis=1) - values[self._most :]
        return np.concatenate([values[-1:], gains[::-1]]).cumsum()


def _similarity(rows: Rows, cuts: _Cuts) -> Floats:
    """A row's mean similarity to the rest of its group, over all rows. A lone row has none."""
    squares = cuts.each(rows, lambda _, values: np.square(values).sum())
    shares = (squares - cuts.sizes) / (cuts.sizes - 1).clip(1) * (cuts.sizes > 1)
    return cuts.totals(shares / rows.shape[0])


def _information(rows: Rows, cuts: _Cuts) -> Floats:
    """The mutual information of groups and columns, in bits, with the weights as masses."""
    weights = masses(rows)
    spreads = cuts.totals(cuts.each(weights, lambda _, values: _bits(values)))
    return np.asarray((spreads[0] - spreads) / (weights.sum(dtype=float) or 1))


def _description_length(rows: Rows, cuts: _Cuts) -> Floats:
    """Bits a row, to send its group and then its terms in a code that adapts to each group."""
    from scipy.special import gammaln

    present = masses(rows).sign()
    frequencies = present.sum(axis=0, dtype=float)
    priors = PRIOR * frequencies / frequencies[frequencies > 0].mean()
    weight = priors.sum()

    def nats(columns: Ints, counts: Floats) -> float:
        terms = gammaln(priors[columns] + counts) - gammaln(priors[columns])
        return float(gammaln(weight + counts.sum()) - gammaln(weight) - terms.sum())

    count = rows.shape[0]
    naming = cuts.sizes * np.log2(count / cuts.sizes) + np.log2(count) / 2
    return cuts.totals((cuts.each(present, nats) / np.log(2) + naming) / count)


def _bits(weights: Floats) -> float:
    """Entropy times total mass."""
    return float((weights * np.log2(weights.sum() / weights)).sum())
