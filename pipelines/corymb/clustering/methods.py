"""One door to every named method."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from corymb.arrays import Ints, Rows, Sparse
from corymb.clustering.kmeans import kmeans
from corymb.options.methods import MethodOptions


@dataclass(frozen=True)
class Partition:
    assignment: Ints  # each row's group, from 0
    tree: Any = None
    memberships: Sparse | None = None  # rows by groups: the probabilities of a row's groups
    facts: dict[str, Any] = field(default_factory=dict)  # for a result's `meta`


def partition(rows: Rows, options: MethodOptions) -> Partition:
    count = rows.shape[0]
    assignment = np.zeros(count, np.intp)
    for group in range(1, min(options.k or round((count / 2) ** 0.5), count)):
        members = np.flatnonzero(assignment == np.bincount(assignment).argmax())
        assignment[members[kmeans(rows[members], 2, options) == 1]] = group
    return Partition(assignment)
