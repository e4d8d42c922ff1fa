"""One estimator for each family of methods. docs/scikit-learn.md lists their parameters."""

# ruff: noqa: N803 - scikit-learn calls its input X

from typing import Any

import numpy as np
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin

from corymb.arrays import Floats, Ints
from corymb.clustering.bisecting import bisect
from corymb.clustering.centres import Centres, Medoids, centres_for
from corymb.clustering.kmeans import kmeans
from corymb.clustering.lloyd import ITERATIONS
from corymb.clustering.methods import partition
from corymb.clustering.mixture import fit_mixture, likeliest
from corymb.clustering.table import Table
from corymb.errors import InputError
from corymb.estimators.base import Clusterer, spread
from corymb.options.methods import (
    LINKAGES,
    Distance,
    Goodness,
    Linkage,
    MethodOptions,
    Seeding,
    Split,
)


class Agglomerative(Clusterer):
    """Exact hierarchical clustering by the cosine. `merges_` is SciPy's linkage matrix."""

    _method = "group-average"

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        linkage: Linkage = "group-average",
        threshold: float | None = None,
        criterion: Goodness | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.linkage = linkage
        self.threshold = threshold
        self.criterion = criterion

    def _options(self) -> MethodOptions:
        if self.linkage not in LINKAGES:
            raise InputError(
                f"Option 'linkage' takes one of {', '.join(LINKAGES)}, not {self.linkage!r}."
            )
        return super()._options()

    def _fit(self, table: Table, options: MethodOptions) -> Ints:
        found = partition(table.rows, options)
        assert found.tree
        self.merges_ = found.tree.merges
        return found.assignment


class _Centred(Clusterer):
    """A clusterer that puts a new row with the nearest of its `cluster_centers_`."""

    def predict(self, X: Any) -> Ints:
        table, kept = self._table(X)
        return np.asarray(spread(self._kind.closest(table, self._guides), kept))

    def _keep(self, centres: Centres) -> Ints:
        self.cluster_centers_ = centres.vectors + self._origin
        self.inertia_ = max(centres.cost, 0.0)
        self.n_iter_ = centres.rounds
        self._kind, self._guides = type(centres), centres.guides
        return centres.assignment


class BisectingKMeans(_Centred):
    """Divisive clustering. `merges_` is SciPy's linkage matrix, with the clusters as its leaves."""

    _method = "bisecting"

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        threshold: float | None = None,
        split_depth: int | None = None,
        criterion: Goodness | None = None,
        split: Split = "gain",
        ways: int = 2,
        distance: Distance = "cosine",
        seeding: Seeding | None = None,
        n_init: int | None = None,
        tol: float | None = None,
        random_state: Any = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.threshold = threshold
        self.split_depth = split_depth
        self.criterion = criterion
        self.split = split
        self.ways = ways
        self.distance = distance
        self.seeding = seeding
        self.n_init = n_init
        self.tol = tol
        self.random_state = random_state

    def _fit(self, table: Table, options: MethodOptions) -> Ints:
        open_ended = options.threshold is not None or options.split_depth
        tree = bisect(table, table.count if open_ended else self._k(table, options), options)
        self.merges_ = tree.merges
        return self._keep(centres_for(options.distance)(table, tree.leaf_of, tree.leaves))


class _Flat(Clusterer):
    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        criterion: Goodness | None = None,
        seeding: Seeding | None = None,
        n_init: int | None = None,
        max_iter: int = ITERATIONS,
        tol: float | None = None,
        random_state: Any = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.criterion = criterion
        self.seeding = seeding
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state


class KMeans(_Centred, _Flat):
    """Spherical k-means, or Euclidean, or Manhattan with medians."""

    _method = "kmeans"

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        distance: Distance = "cosine",
        criterion: Goodness | None = None,
        seeding: Seeding | None = None,
        n_init: int | None = None,
        max_iter: int = ITERATIONS,
        tol: float | None = 0,
        random_state: Any = 0,
    ) -> None:
        super().__init__(
            n_clusters,
            criterion=criterion,
            seeding=seeding,
            n_init=n_init,
            max_iter=max_iter,
            tol=tol,
            random_state=random_state,
        )
        self.distance = distance

    def _fit(self, table: Table, options: MethodOptions) -> Ints:
        return self._keep(kmeans(table, self._k(table, options), options))


class KMedoids(_Centred, _Flat):
    """K-medoids by the cosine. `medoid_indices_` are the rows that serve as centres."""

    _method = "medoids"

    def _fit(self, table: Table, options: MethodOptions) -> Ints:
        centres = kmeans(table, self._k(table, options), options)
        assert isinstance(centres, Medoids)
        self.medoid_indices_ = np.flatnonzero(self._kept)[centres.members]
        return self._keep(centres)


class Mixture(ClassNamePrefixFeaturesOutMixin, TransformerMixin, _Flat):  # type: ignore[misc]
    """EM on the unit sphere, which gives each row a probability for each cluster."""

    _method = "mixture"

    def predict(self, X: Any) -> Ints:
        table, kept = self._table(X)
        return np.asarray(spread(self._model.expect(table)[0].argmax(axis=1), kept))

    def transform(self, X: Any) -> Floats:
        """Each row's probability for each cluster. For a row of zeros, those are `weights_`."""
        table, kept = self._table(X)
        return np.asarray(spread(self._model.expect(table)[0], kept, self.weights_))

    def _fit(self, table: Table, options: MethodOptions) -> Ints:
        fit = fit_mixture(table, self._k(table, options), options)
        self._model, self.log_likelihood_, self.n_iter_ = fit
        self.cluster_centers_, self.weights_ = self._model.directions, self._model.weights
        self._n_features_out = len(self.weights_)
        self.concentration_ = self._model.concentration
        return likeliest(self._model.expect(table)[0], None)[0]
