"""Names for the array types that pass between the stages."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]

# SciPy ships no types, so these two only tell the reader.
Sparse: TypeAlias = Any  # scipy.sparse.csr_array
Rows: TypeAlias = Any  # Sparse or two-dimensional Floats, one row an item
