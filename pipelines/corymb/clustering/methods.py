"""One door to every named method."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from corymb.arrays import Ints, Rows, Sparse
from corymb.clustering.bisecting import bisect
from corymb.clustering.cuts import cut
from corymb.clustering.kmeans import kmeans
from corymb.clustering.linkage import linkage
from corymb.clustering.table import Table
from corymb.clustering.tree import Tree
from corymb.options.methods import LINKAGES, MethodOptions


@dataclass(frozen=True)
class Partition:
    assignment: Ints  # each row's group, from 0
    tree: Tree | None = None
    memberships: Sparse | None = None  # rows by groups: the probabilities of a row's groups
    facts: dict[str, Any] = field(default_factory=dict)  # for a result's `meta`


def partition(rows: Rows, options: MethodOptions) -> Partition:
    count = rows.shape[0]
    if not count:
        return Partition(np.zeros(0, np.intp))
    k = min(options.k or round((count / 2) ** 0.5), count)
    if options.method in LINKAGES:
        tree = Tree.over_rows(linkage(rows, options.method))
        facts = {"inversions": tree.inversions} if options.method == "centroid" else {}
        return Partition(cut(tree, options.k, options.threshold), tree, facts=facts)
    if options.method == "bisecting":
        tree = bisect(Table(rows), k, options)
        return Partition(tree.leaf_of, tree)
    return Partition(kmeans(Table(rows), k, options).assignment.astype(np.intp))
