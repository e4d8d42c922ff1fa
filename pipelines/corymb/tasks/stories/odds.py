"""The odds that two groups are one story: a small regression, fitted on many kinds of stream.

No similarity means the same in every stream, so the evidence on a pair includes what is usual in
its own. `benchmarks/story_odds.py` fits the coefficients, and must follow any change of evidence.
"""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from corymb.arrays import Floats
from corymb.tasks.stories.pool import Pairs


class Odds:
    """A weighted sum of tanh units. Evidence outside the range of the fit counts as its edge."""

    def __init__(self, fit: Mapping[str, Any]) -> None:
        self._names = list(fit["evidence"])
        table = np.array(list(fit["evidence"].values()), np.float32)
        self._low, self._high, self._weights = table[:, 0], table[:, 1], table[:, 2:]
        self._offsets, self._votes = np.array([fit["offsets"], fit["votes"]], np.float32)
        self._prior = float(fit["prior"])

    def log_odds(self, pairs: Pairs) -> Floats:
        evidence = tabulate(pairs, self._names).clip(self._low, self._high)
        units = np.tanh(evidence @ self._weights + self._offsets)
        return np.asarray(units @ self._votes + self._prior)


def tabulate(pairs: Pairs, names: Sequence[str]) -> Floats:
    table = np.empty((len(names), len(pairs.smaller)), np.float32)
    for row, name in zip(table, names, strict=True):
        row[:] = pairs.evidence[name]
    return table.T


@cache
def fitted_odds() -> Odds:
    return Odds(json.loads(files(__package__).joinpath("odds.json").read_bytes()))
