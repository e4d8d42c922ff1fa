"""Exact agglomerative clustering."""

from typing import Any

import scipy.sparse as sp

from corymb.arrays import Floats
from corymb.clustering.linkage.square import link_similarities as link_similarities
from corymb.options.methods import Linkage


def linkage(matrix: Any, method: Linkage = "group-average") -> Floats:
    """SciPy's linkage matrix for rows of unit length, with height = 1 - similarity."""
    rows = matrix.astype(float)
    products = rows @ rows.T
    return link_similarities(products.toarray() if sp.issparse(products) else products, method)


def warm() -> None:
    """Compiles or loads the kernels, so that no later call waits for them."""
