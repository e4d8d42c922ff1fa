"""One run of k-means: move rows to their nearest centre and centres to their rows, in turn."""

from corymb.clustering.centres import Centres
from corymb.options.methods import MethodOptions

ITERATIONS = 100
TOLERANCE = 1e-3


def settle(start: Centres, options: MethodOptions, tolerance: float = TOLERANCE) -> Centres:
    """Eager rounds while they pay, then plain ones. A round that saves nothing is undone."""
    if options.tolerance is not None:
        tolerance = options.tolerance
    centres, eager, rounds = start, True, 0
    while rounds < (options.iterations or ITERATIONS):
        rounds += 1
        assignment = centres.eager() if eager else centres.nearest()
        if (assignment == centres.assignment).all():
            break
        moved = type(start)(start.table, assignment, len(start.sizes))
        gain = centres.cost - moved.cost
        if gain > 0:
            centres = moved
            if gain <= tolerance * (start.cost - centres.cost):
                break
        elif eager:
            eager = False
        else:
            break
    centres.rounds = rounds
    return centres
