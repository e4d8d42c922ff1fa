"""The odds that two groups are one story."""

from corymb.arrays import Floats
from corymb.tasks.stories.pool import Pairs


def log_odds(pairs: Pairs) -> Floats:
    return 10 * (pairs.evidence["cosine"] - 0.52)  # type: ignore[return-value]
