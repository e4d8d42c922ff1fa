"""The figures by which stories are ranked and filtered."""

import math
from collections.abc import Sequence
from typing import NamedTuple

HALF_LIFE = 86_400  # a day


class Tally(NamedTuple):
    size: int
    sources: int
    first: float
    last: float
    rank: float  # orders stories by heat, and does not change as time passes


def tally(articles: Sequence[tuple[float, int]]) -> Tally:
    """Takes each article's time and source. A source counts once, as of its latest article."""
    ordered = sorted(articles)
    latest = {source: time for time, source in ordered if source}
    voices = [*latest.values(), *(time for time, source in ordered if not source)]
    first, last = ordered[0][0], ordered[-1][0]
    warmth = sum(2 ** ((time - last) / HALF_LIFE) for time in voices)
    return Tally(len(ordered), len(latest), first, last, math.log2(warmth) + last / HALF_LIFE)


def heat(rank: float, now: float) -> float:
    """A story's sources, each worth half as much for every day since it last reported."""
    return float(f"{2 ** (rank - now / HALF_LIFE):.4g}")
