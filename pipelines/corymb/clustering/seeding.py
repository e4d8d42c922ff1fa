"""Ways to start k-means."""

import math
from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from scipy.sparse import csr_array, hstack

from corymb.arrays import Floats, Ints, dense, squared_lengths, unit
from corymb.clustering.centres import Centres
from corymb.clustering.cuts import cut
from corymb.clustering.linkage import linkage
from corymb.clustering.table import Table
from corymb.clustering.tree import Tree
from corymb.options.methods import Seeding

SAMPLE = 2000  # rows that seeds come from, unless k asks for more
SAMPLE_PER_GROUP = 10


def seeded(
    table: Table, k: int, seeding: Seeding, kind: type[Centres], random: Generator
) -> Centres:
    if seeding == "means":
        return kind(table, random.integers(k, size=table.count, dtype=np.min_scalar_type(-k)), k)
    size, members = max(SAMPLE, SAMPLE_PER_GROUP * k), np.arange(table.count)
    if table.count > size:
        members = np.sort(random.choice(table.count, size, replace=False))
    sample = Table(table.fetch(members))
    return kind(table, kind.closest(table, _SEEDS[seeding](sample, k, random)), k)


def _documents(sample: Table, k: int, random: Generator) -> Floats:
    return dense(sample.fetch(random.choice(sample.count, k, replace=False)))


def _points(sample: Table, k: int, random: Generator) -> Floats:
    """Uniform in the box that holds the rows."""
    low, high = dense(sample.rows.min(axis=0)), dense(sample.rows.max(axis=0))
    return low + (high - low) * random.random((k, sample.width), np.float32)


def _spread_documents(sample: Table, k: int, random: Generator) -> Floats:
    """Greedy k-means++: of a few rows drawn by squared distance, the one that helps most."""
    rows, squares = sample.rows, squared_lengths(sample.rows)

    def distances(members: Ints) -> Floats:
        products = rows @ dense(rows[members]).T
        return np.asarray(np.maximum(squares[:, None] + squares[members] - 2 * products, 0))

    chosen = [int(random.integers(sample.count))]
    least = distances(np.array(chosen))[:, 0]
    while len(chosen) < k:
        running = least.cumsum()
        drawn = running.searchsorted(random.random(2 + int(math.log(k))) * running[-1])
        outcomes = np.minimum(distances(drawn), least[:, None])
        best = outcomes.sum(axis=0).argmin()
        chosen.append(int(drawn[best]))
        least = outcomes[:, best]
    return dense(rows[chosen])


def _hac_means(sample: Table, k: int, random: Generator) -> Floats:
    """Buckshot: the means of group-average clusters."""
    rows = sample.rows
    if not (lengths := squared_lengths(rows)).all():  # a row of zeros gets a direction of its own
        rows = hstack([csr_array(rows), csr_array((lengths == 0)[:, None])], "csr")
    groups = cut(Tree.over_rows(linkage(unit(rows), "group-average")), k)
    return sample.sums(groups, k) / np.bincount(groups)[:, None]


_SEEDS: dict[str, Callable[[Table, int, Generator], Floats]] = {
    "documents": _documents,
    "points": _points,
    "kmeans++": _spread_documents,
    "hac": _hac_means,
}
