"""K-means and k-medoids: the best of several runs."""

import numpy as np

from corymb.blas import one_blas_thread
from corymb.clustering.bisecting import bisect
from corymb.clustering.centres import Centres, Medoids, centres_for
from corymb.clustering.lloyd import settle
from corymb.clustering.seeding import seeded
from corymb.clustering.table import Table
from corymb.errors import LimitError
from corymb.options.methods import MethodOptions
from corymb.progress import report

MOST_CELLS = 10**8  # of the centres, which are dense
MOST_RESTARTS = 5  # by default
RESTART_GROUPS = 20  # summed over the default restarts; among many, good and bad luck even out
RESTART_PRODUCTS = 2 * 10**7  # a round, summed likewise


@one_blas_thread()
def kmeans(table: Table, k: int, options: MethodOptions) -> Centres:
    """`k` is at most the number of rows. Without `seeding`, each run starts from bisecting."""
    if k * table.width > MOST_CELLS:
        raise LimitError(
            f"{k:,} centres of {table.width:,} terms are past the limit of {MOST_CELLS:,} numbers. "
            "Lower 'k', or use method 'bisecting'."
        )
    kind, random = centres_for(options.distance), np.random.default_rng(options.seed or 0)
    affordable = min(RESTART_GROUPS, RESTART_PRODUCTS // max(table.entries, 1)) // k
    restarts = options.restarts or min(max(affordable, 1), MOST_RESTARTS)

    def run(number: int) -> Centres:
        if options.seeding:
            start = seeded(table, k, options.seeding, kind, random)
        else:
            seed = int(random.integers(2**32))
            splitting = MethodOptions(method="bisecting", distance=options.distance, seed=seed)
            start = kind(table, bisect(table, k, splitting).leaf_of, k)
        report("Moving centres", number, restarts)
        centres = settle(start, options)
        if options.method == "medoids":  # from random rows, medoids would hardly move
            centres = settle(Medoids(table, centres.assignment, k), options)
        report("Moving centres", number + 1, restarts)
        return centres

    return min(map(run, range(restarts)), key=lambda centres: centres.cost)
