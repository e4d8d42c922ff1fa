"""K-means and k-medoids: move rows to their nearest centre and centres to their rows, in turn."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from corymb.clustering.centres import CENTRES, Centres, Directions, Medoids
from corymb.clustering.seeding import first_groups
from corymb.clustering.table import Table
from corymb.errors import LimitError
from corymb.options.methods import MethodOptions
from corymb.progress import report

ITERATIONS = 100
TOLERANCE = 1e-4
SEEDINGS = ("kmeans++", "means")  # in turn: the first suits dense rows, the second sparse ones
MOST_CELLS = 10**8  # of the centres, which are dense


def kmeans(table: Table, k: int, options: MethodOptions) -> Centres:
    """The best of several runs. `k` is at most the number of rows."""
    if k * table.width > MOST_CELLS:
        raise LimitError(
            f"{k:,} centres of {table.width:,} terms are past the limit of {MOST_CELLS:,} numbers. "
            "Lower 'k', or use method 'bisecting'."
        )
    random = np.random.default_rng(options.seed or 0)
    restarts = options.restarts or affordable_restarts(table.entries * k)

    def runs() -> Iterator[Centres]:
        for restart in range(restarts):
            seeding = options.seeding or SEEDINGS[restart % 2]
            centres = run(table, k, seeding, options, random)
            if options.method == "medoids":  # from a random start, medoids hardly move
                centres = settle(Medoids(table, centres.assignment, k), options)
            report("Clustering", restart + 1, restarts)
            yield centres

    return min(runs(), key=lambda centres: centres.cost)


def affordable_restarts(work):
    return 3


def run(table, k, seeding, options, random: Generator, tolerance=TOLERANCE) -> Centres:
    kind = CENTRES[options.distance or "cosine"]
    assignment = first_groups(table, k, seeding, kind is Directions, random)
    return settle(kind(table, assignment, k), options, tolerance)


def settle(start: Centres, options: MethodOptions, tolerance: float = TOLERANCE) -> Centres:
    """Eager rounds while they pay, then plain ones. A round that costs more is not kept."""
    if options.tolerance is not None:
        tolerance = options.tolerance
    centres, eager = start, True
    for _ in range(options.iterations or ITERATIONS):
        assignment = centres.nearest(eager)
        if (assignment == centres.assignment).all():
            break
        moved = type(start)(start.table, assignment, len(start.sizes))
        gain = centres.cost - moved.cost
        if gain > 0:
            centres = moved
        if gain <= tolerance * (start.cost - centres.cost):
            if not eager:
                break
            eager = False
    return centres
