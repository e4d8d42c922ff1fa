import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage
from scipy.sparse import csr_array
from scipy.spatial.distance import pdist
from sklearn.cluster import KMeans as TheirKMeans
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import normalize
from sklearn.utils.estimator_checks import check_estimator

from corymb import InputError
from corymb.estimators import (
    Agglomerative,
    BisectingKMeans,
    KMeans,
    KMedoids,
    Mixture,
    Vectorizer,
)

TEXTS = [
    *("Solar panels on the roof", "Cheap solar panels", "Solar panel subsidies end"),
    *("Bake sourdough bread", "Sourdough bread starter", "Rye bread with sourdough"),
]
POINTS, BLOBS = make_blobs(200, 6, centers=4, random_state=0)


@pytest.mark.parametrize(
    "estimator",
    [
        Agglomerative(),
        BisectingKMeans(),
        KMeans(n_init=1),
        KMeans(3, distance="euclidean", n_init=1),
        KMeans(3, distance="manhattan", n_init=1),
        KMedoids(3, n_init=1),
        Mixture(3, n_init=1),
    ],
    ids=repr,
)
def test_passes_scikit_learns_checks(estimator):
    outcomes = check_estimator(estimator, on_skip=None)
    assert sum(outcome["status"] == "passed" for outcome in outcomes) > 40


@pytest.mark.parametrize("kind", [Agglomerative, BisectingKMeans, KMeans, KMedoids, Mixture])
def test_clusters_text_in_a_pipeline_and_leaves_blank_texts_out(kind):
    pipeline = make_pipeline(Vectorizer(), kind())
    labels = pipeline.fit_predict(["the of and", *TEXTS])
    assert labels[0] == -1
    assert adjusted_rand_score([0, 0, 0, 1, 1, 1], labels[1:]) == 1
    if kind is not Agglomerative:
        found = pipeline.predict(["Fresh bread", "A solar farm", "Unheard words"])
        assert found.tolist() == [labels[4], labels[1], -1]


@pytest.mark.parametrize("form", [csr_array, np.asarray])
@pytest.mark.parametrize("kind", [KMeans, BisectingKMeans])
def test_euclidean_centres_are_scikit_learns_on_rows_of_any_length(kind, form):
    points = (POINTS + 1000).astype(np.float32)
    theirs = TheirKMeans(4, n_init=5, random_state=0).fit(points.astype(float))
    ours = kind(4, distance="euclidean").fit(form(points))
    assert ours.inertia_ == pytest.approx(theirs.inertia_)
    assert ours.cluster_centers_[ours.labels_] == pytest.approx(
        theirs.cluster_centers_[theirs.labels_]
    )
    assert (ours.predict(form(points)) == ours.labels_).all()


def test_chooses_the_number_of_euclidean_blobs_far_from_the_origin():
    assert adjusted_rand_score(BLOBS, KMeans(distance="euclidean").fit_predict(POINTS + 100)) == 1


def test_merges_are_scipys():
    merges = Agglomerative(4, linkage="average").fit(POINTS).merges_
    assert merges == pytest.approx(linkage(POINTS, "average", "cosine"), abs=1e-9)


def test_medoid_indices_count_rows_of_zeros():
    points = np.vstack([np.zeros((3, 6)), POINTS])
    model = KMedoids(4).fit(points)
    assert normalize(points[model.medoid_indices_]) == pytest.approx(model.cluster_centers_)


def test_mixture_gives_probabilities():
    model = Mixture(4).fit(POINTS)
    chances = model.transform(np.vstack([POINTS, np.zeros(6)]))
    assert chances.sum(axis=1) == pytest.approx(1)
    assert (chances[:-1].argmax(axis=1) == model.labels_).all()
    assert chances[-1] == pytest.approx(model.weights_)


def test_a_grid_search_finds_the_number_of_blobs():
    search = GridSearchCV(KMeans(), {"n_clusters": [2, 4, 8]}, scoring="adjusted_rand_score", cv=2)
    assert search.fit(POINTS, BLOBS).best_params_ == {"n_clusters": 4}


@pytest.mark.parametrize(
    ("estimator", "message"),
    [
        (KMeans(0), "'n_clusters' takes a whole number of at least 1"),
        (Mixture(n_init=0), "'n_init' takes"),
        (Agglomerative(linkage="kmeans"), "'linkage' takes one of group-average"),
        (BisectingKMeans(2, threshold=0.1), "'n_clusters' and 'threshold' both"),
    ],
)
def test_errors_name_the_parameter(estimator, message):
    with pytest.raises(InputError, match=message):
        estimator.fit(POINTS)


@pytest.mark.parametrize("kind", [KMeans, BisectingKMeans])
def test_euclidean_groups_do_not_depend_on_the_origin(kind):
    near, far = (kind(4, distance="euclidean").fit(POINTS + shift) for shift in (0, 1e9))
    assert adjusted_rand_score(far.predict(POINTS + 1e9), BLOBS) == 1
    assert far.inertia_ == pytest.approx(near.inertia_)
    centres = far.cluster_centers_[far.labels_] - 1e9
    assert np.allclose(centres, near.cluster_centers_[near.labels_], atol=1e-4)


def test_euclidean_heights_are_half_the_mean_squared_distance():
    merges = BisectingKMeans(4, distance="euclidean").fit(POINTS).merges_
    assert merges[-1, 2] == pytest.approx(pdist(POINTS, "sqeuclidean").mean() / 2)


def test_hac_seeds_rows_that_lie_at_the_origin():
    rows = csr_array([[0, 0], [0, 1], [5, 5], [5, 6]])
    labels = KMeans(2, distance="euclidean", seeding="hac").fit_predict(rows)
    assert adjusted_rand_score(labels, [0, 0, 1, 1]) == 1
