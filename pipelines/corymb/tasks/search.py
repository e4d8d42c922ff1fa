"""The default grouping of a list of search results."""

from typing import Any

import numpy as np

from corymb.arrays import Ints
from corymb.clustering.cuts import nested
from corymb.clustering.linkage import link_similarities
from corymb.clustering.tree import Tree
from corymb.options.cluster import ClusterOptions
from corymb.tasks.prepare import Prepared


def group_results(prepared: Prepared, options: ClusterOptions) -> tuple[list[Ints], dict[str, Any]]:
    """Each row's group at each level, and the facts for the result's `meta`."""
    similar = (prepared.tfidf @ prepared.tfidf.T).toarray()
    np.fill_diagonal(similar, 0)
    np.fill_diagonal(similar, similar.max(1))
    similar -= similar.mean(1, keepdims=True)
    similar /= np.maximum(np.linalg.norm(similar, axis=1, keepdims=True), 1e-9)
    tree = Tree.over_rows(link_similarities(similar @ similar.T, "average"))
    threshold = 0.1 if options.threshold is None else options.threshold
    return nested(tree, options.depth or 1, options.k, threshold), {"method": "average"}
