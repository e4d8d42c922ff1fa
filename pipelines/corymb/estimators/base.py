"""What the clusterers share: checked parameters and rows, and labels for rows of zeros."""

from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np
from scipy.sparse import csr_array, issparse
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from corymb.arrays import Bools, Ints, Rows, dense, squared_lengths, unit
from corymb.clustering.methods import choose_k
from corymb.clustering.table import Table
from corymb.errors import InputError
from corymb.options.methods import MethodOptions

# Where scikit-learn has its own name for an option.
_OPTION_OF = {
    "n_clusters": "k",
    "linkage": "method",
    "n_init": "restarts",
    "max_iter": "iterations",
    "tol": "tolerance",
    "random_state": "seed",
}


class Clusterer(ClusterMixin, BaseEstimator):  # type: ignore[misc]
    """Under the cosine, rows are scaled to unit length, and a row of zeros gets the label -1."""

    _method: ClassVar[str]

    def fit(self, X: Any, y: Any = None) -> Self:  # noqa: N803
        options = self._options()
        self._spherical = options.distance in (None, "cosine")
        table, self._kept = self._table(X, fitting=True)
        self.labels_ = spread(self._fit(table, options), self._kept)
        self.n_clusters_ = int(self.labels_.max()) + 1
        return self

    def _fit(self, table: Table, options: MethodOptions) -> Ints:
        raise NotImplementedError

    def _options(self) -> MethodOptions:
        given = {_OPTION_OF.get(name, name): value for name, value in self.get_params().items()}
        if "seed" in given and not isinstance(given["seed"], Integral):
            given["seed"] = check_random_state(given["seed"]).randint(2**31 - 1)
        try:
            return MethodOptions.parse({"method": self._method} | given)
        except InputError as error:
            message = str(error)
            for parameter, option in _OPTION_OF.items():
                message = message.replace(repr(option), repr(parameter))
            raise InputError(message) from None

    def _table(self, X: Any, fitting: bool = False) -> tuple[Table, Bools]:  # noqa: N803
        """The rows that can be clustered, and which those are."""
        if not fitting:
            check_is_fitted(self, "labels_")
        dtype = [np.float64, np.float32] if self._spherical else np.float64
        rows = validate_data(self, X, reset=fitting, accept_sparse="csr", dtype=dtype, order="C")
        if issparse(rows):
            rows = csr_array(rows, copy=True)
            rows.sum_duplicates()
        if fitting:
            # Far from the origin, as timestamps are, rounding swamps squared distances.
            self._origin = 0 if self._spherical or issparse(rows) else rows.mean(axis=0)
        if not self._spherical:
            rows = dense(rows) - self._origin if np.any(self._origin) else rows
            return Table(rows), np.ones(rows.shape[0], bool)
        kept = squared_lengths(rows) > 0
        if fitting and not kept.any():
            raise InputError("Every row of X is all zeros, so none has a direction.")
        return Table(unit(rows if kept.all() else rows[kept])), kept

    def _k(self, table: Table, options: MethodOptions) -> int:
        if options.k:
            return min(options.k, table.count)
        rows = table.rows
        if not (self._spherical or table.sparse):
            # The criteria measure angles. Seen from high above their mean, distances are angles.
            height = 2 * np.sqrt(squared_lengths(rows).mean()) or 1
            rows = np.column_stack([rows, np.full(len(rows), height)])
        return choose_k(unit(rows), options)[1].k

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


def spread(values: Rows, kept: Bools, missing: Any = -1) -> Rows:
    """The kept rows' values, in place among all the rows."""
    spread_out = np.empty((len(kept), *values.shape[1:]), np.result_type(values, np.intp))
    spread_out[~kept], spread_out[kept] = missing, values
    return spread_out
