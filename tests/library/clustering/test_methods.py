"""K-means and its relatives, against their definitions and scikit-learn."""

import subprocess
import sys
from itertools import pairwise
from typing import get_args

import numpy as np
import pytest
from scipy.cluster.hierarchy import is_valid_linkage
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist
from scipy.special import logsumexp, softmax
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score, mutual_info_score
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_limits

import corymb
from corymb import threads
from corymb.clustering import bisecting, table
from corymb.clustering.cuts import cut
from corymb.clustering.goodness import goodness_curve
from corymb.clustering.kmeans import kmeans
from corymb.clustering.methods import grow_tree, levels, partition
from corymb.clustering.mixture import fit_mixture
from corymb.clustering.table import Table
from corymb.options.methods import Distance, Goodness, MethodOptions, Seeding

METHODS = ["bisecting", "kmeans", "medoids", "mixture"]
either_form = pytest.mark.parametrize("form", [csr_array, np.asarray])


def topics(*sizes, words=8, chosen=5):
    """Rows that each use a few of their topic's own words, and each row's topic."""
    random = np.random.default_rng(0)
    truth = np.repeat(np.arange(len(sizes)), sizes)
    rows = np.zeros((len(truth), len(sizes) * words), np.float32)
    for row, topic in zip(rows, truth, strict=True):
        row[topic * words + random.choice(words, chosen, replace=False)] = 1
    return normalize(rows), truth


def noise(count=150, width=20, filled=0.5):
    random = np.random.default_rng(1)
    rows = random.random((count, width)) * (random.random((count, width)) < filled)
    rows[np.arange(count), random.integers(width, size=count)] = 1
    return normalize(rows).astype(np.float32)


def run(rows, method, **options):
    return partition(rows, MethodOptions.parse({"method": method, **options}))


def groups_of(rows, assignment):
    return [rows[assignment == group] for group in range(assignment.max() + 1)]


def coherence(rows):
    return (rows @ rows.T)[np.triu_indices(len(rows), 1)].mean() if len(rows) > 1 else 1


@either_form
@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("k", [4, None])
def test_finds_clear_topics_of_unequal_size(method, k, form):
    rows, truth = topics(30, 15, 10, 8)
    assert adjusted_rand_score(truth, run(form(rows), method, k=k).assignment) == 1


@either_form
@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("rows", [np.eye(6), np.full((6, 4), 0.5), np.eye(3).repeat(2, 0)])
def test_exactly_k_groups_of_unrelated_or_equal_rows(method, rows, form):
    for k in range(1, 8):
        found = run(form(rows.astype(np.float32)), method, k=k, restarts=1).assignment
        assert set(found) == set(range(min(k, 6)))


@pytest.mark.parametrize("method", [*METHODS, "average"])
@pytest.mark.parametrize("criterion", [None, *get_args(Goodness)])
def test_chooses_a_number_for_tiny_inputs(method, criterion):
    for count in range(4):
        found = run(csr_array(noise()[:count]), method, criterion=criterion).assignment
        assert len(found) == count
        assert set(found) == set(range(len(set(found))))


@either_form
@pytest.mark.parametrize("k", [2, 5])
@pytest.mark.parametrize("seeding", [None, *get_args(Seeding)])
@pytest.mark.parametrize("distance", get_args(Distance))
def test_kmeans_ends_with_true_centres_and_each_row_at_its_nearest(distance, seeding, k, form):
    rows = noise()
    options = MethodOptions(
        method="kmeans", distance=distance, seeding=seeding, tolerance=0, restarts=1
    )
    found = kmeans(Table(form(rows)), k, options)
    average = np.median if distance == "manhattan" else np.mean
    centres = np.array([average(group, axis=0) for group in groups_of(rows, found.assignment)])
    centres = normalize(centres) if distance == "cosine" else centres
    distances = cdist(rows, centres, "cityblock" if distance == "manhattan" else "sqeuclidean")
    own = distances[np.arange(len(rows)), found.assignment]
    assert found.vectors == pytest.approx(centres, abs=1e-5)
    assert own == pytest.approx(distances.min(axis=1), abs=1e-5)
    assert found.cost == pytest.approx(own.sum(), rel=1e-4)


@pytest.mark.parametrize("distance", get_args(Distance))
def test_no_round_and_no_restart_raises_the_cost(distance):
    def cost(**options):
        given = {"distance": distance, "seeding": "documents", "restarts": 1, "seed": 7} | options
        return run(noise(), "kmeans", k=6, **given).facts["cost"]

    by_rounds = [cost(iterations=rounds) for rounds in range(1, 10)]
    by_restarts = [cost(restarts=restarts) for restarts in (1, 2, 4, 12)]
    for costs in (by_rounds, by_restarts):
        assert costs == sorted(costs, reverse=True)
        assert costs[-1] < costs[0]
    assert cost(tolerance=1.0) == by_rounds[0]


def test_euclidean_kmeans_is_as_good_as_scikit_learns():
    rows = noise(400)
    theirs = KMeans(8, n_init=5, random_state=0).fit(rows).inertia_
    assert run(rows, "kmeans", k=8, distance="euclidean").facts["cost"] <= 1.005 * theirs


@either_form
def test_a_medoid_is_its_groups_most_central_row_and_its_rows_nearest(form):
    rows = noise()
    found = kmeans(Table(form(rows)), 5, MethodOptions(method="medoids", tolerance=0))
    for medoid, group in zip(found.members, groups_of(rows, found.assignment), strict=True):
        assert rows[medoid] == pytest.approx(group[(group @ group.T).sum(axis=1).argmax()])
    assert ((rows @ rows[found.members].T).argmax(axis=1) == found.assignment).all()


@either_form
def test_mixture_follows_bayes_rule_and_its_likelihood_rises(form):
    rows, likelihoods = noise(), []
    for rounds in (1, 2, 4, 30):
        options = MethodOptions(method="mixture", iterations=rounds, restarts=1, tolerance=0)
        model, likelihood, _ = fit_mixture(Table(form(rows)), 4, options)
        scores = model.concentration * rows @ model.directions.T + np.log(model.weights)
        chances, _ = model.expect(Table(form(rows)))
        assert chances == pytest.approx(softmax(scores, axis=1), abs=1e-4)
        assert likelihood == pytest.approx(logsumexp(scores, axis=1).sum(), rel=1e-5)
        for _ in range(3):
            model = model.maximize(Table(form(rows)), chances)
            chances, later = model.expect(Table(form(rows)))
            likelihoods.append((likelihood, later))
            likelihood = later
    assert all(after >= before - 1e-3 for before, after in likelihoods)
    assert likelihoods[0][1] > likelihoods[0][0]


def test_only_a_row_between_two_topics_overlaps():
    rows, truth = topics(20, 20, 20)
    between = normalize(rows[truth < 2].mean(axis=0)[None])
    rows = csr_array(np.vstack([rows, between]))
    found = run(rows, "mixture", k=3, overlap=0.2)
    chances = found.memberships.toarray()
    assert ((chances > 0).sum(axis=1) == [1] * 60 + [2]).all()
    assert chances[-1, found.assignment[[0, 20]]] == pytest.approx([0.5, 0.5], abs=0.15)
    assert chances[:-1].max(axis=1).min() > 0.8
    assert run(rows, "mixture", k=3).memberships.nnz == 61


def test_a_large_group_does_not_swallow_a_small_one_in_a_mixture():
    truth = np.repeat([0, 1, 2], [1000, 20, 20])
    rows = np.eye(8)[truth] + np.random.default_rng(0).normal(0, 0.05, (len(truth), 8))
    assert adjusted_rand_score(truth, run(normalize(rows), "mixture", k=3).assignment) == 1


def test_each_cut_of_a_bisecting_tree_is_what_a_shorter_run_finds():
    rows = csr_array(noise())
    tree = run(rows, "bisecting", k=9).tree
    assert is_valid_linkage(tree.merges)
    assert tree.similarities[-1] == pytest.approx(coherence(noise()), abs=1e-5)
    for k in (2, 5, 9):
        assert adjusted_rand_score(cut(tree, k), run(rows, "bisecting", k=k).assignment) == 1


@pytest.mark.parametrize(
    ("split", "urgency"), [("size", len), ("coherence", lambda g: -coherence(g))]
)
def test_bisecting_splits_the_group_asked_for(split, urgency):
    rows = noise()
    tree = run(rows, "bisecting", k=8, split=split).tree
    for before, after in pairwise(cut(tree, k) for k in range(1, 9)):
        urgencies = [urgency(group) for group in groups_of(rows, before)]
        [divided] = [i for i, parts in enumerate(groups_of(after, before)) if len(set(parts)) > 1]
        assert urgencies[divided] == max(urgencies)


def test_bisecting_stops_at_a_coherence():
    rows = noise()
    found = run(rows, "bisecting", threshold=0.55)
    assert min(map(coherence, groups_of(rows, found.assignment))) >= 0.55
    assert found.tree.similarities.max() < 0.55


@pytest.mark.parametrize(
    ("options", "groups"),
    [({"split_depth": 3}, 8), ({"split_depth": 2, "ways": 3}, 9), ({"k": 6, "ways": 4}, 6)],
)
def test_bisecting_stops_at_a_depth_and_splits_several_ways(options, groups):
    assert set(run(noise(), "bisecting", **options).assignment) == set(range(groups))


@pytest.mark.parametrize("method", ["bisecting", "average"])
def test_curves_match_their_definitions(method):
    rows = noise(60)
    tree = grow_tree(rows, MethodOptions(method=method), 12)
    similarity = goodness_curve(csr_array(rows), tree, 12, "similarity").values
    information = goodness_curve(csr_array(rows), tree, 12, "information").values
    lengths = goodness_curve(csr_array(rows), tree, 12, "description-length").values
    for k in range(1, 13):
        groups = groups_of(rows, cut(tree, k))
        shares = [len(group) * coherence(group) for group in groups if len(group) > 1]
        assert similarity[k - 1] == pytest.approx(sum(shares) / 60, abs=1e-5)
        masses = (1e6 * np.array([group.sum(axis=0) for group in groups])).astype(int)
        nats = mutual_info_score(None, None, contingency=masses)
        assert information[k - 1] == pytest.approx(nats / np.log(2), abs=1e-4)
        assert lengths[k - 1] == pytest.approx(sum(code_length(g, rows) for g in groups) / 60)


def code_length(group, rows):
    """Sends the group's terms one at a time, each with the odds of what came before."""
    frequencies = (rows > 0).sum(axis=0)
    odds = 0.5 * frequencies / frequencies.mean()
    bits = len(group) * np.log2(len(rows) / len(group)) + np.log2(len(rows)) / 2
    for term in group.nonzero()[1]:
        bits -= np.log2(odds[term] / odds.sum())
        odds[term] += 1
    return bits


@pytest.mark.parametrize("criterion", [None, *get_args(Goodness)])
@pytest.mark.parametrize("method", ["bisecting", "group-average"])
@pytest.mark.parametrize("count", [2, 7])
def test_each_criterion_counts_clear_topics(count, method, criterion):
    rows, truth = topics(*[15] * count)
    signed = normalize(rows - rows.mean(axis=0))
    for given in (csr_array(rows), signed):
        assert adjusted_rand_score(truth, run(given, method, criterion=criterion).assignment) == 1


def test_a_tree_that_only_sheds_outliers_is_cut_at_its_largest_drop():
    rows = noise(600, 60)
    shedding = run(rows, "single", criterion="similarity").assignment
    assert np.bincount(shedding).max() > 540
    found = run(rows, "single")
    assert found.facts["criterion"] == "drop"
    assert np.bincount(found.assignment).max() <= 540


@pytest.mark.parametrize("method", METHODS)
def test_levels_nest_topics_under_broader_ones(method):
    narrow, truth = topics(*[12] * 6)
    rows = csr_array(normalize(np.hstack([narrow, np.eye(2, dtype=np.float32)[truth // 3]])))
    options = MethodOptions(method=method, k=2)
    top, below = levels(rows, options, partition(rows, options), 2)
    assert adjusted_rand_score(truth // 3, top) == adjusted_rand_score(truth, below) == 1


@either_form
@pytest.mark.parametrize("method", METHODS)
def test_threads_and_blocks_change_nothing(method, form, monkeypatch):
    rows = form(noise(1200, 200, 0.2))
    monkeypatch.setattr(table, "BLOCK_CELLS", 3000)
    monkeypatch.setattr(bisecting, "THREADED_ENTRIES", 0)
    answers = []
    for count in (1, 3):
        monkeypatch.setattr(threads, "thread_count", lambda count=count: count)
        with threadpool_limits(count):
            found = run(rows, method, k=7, restarts=1)
        answers.append((found.assignment.tolist(), found.facts))
    assert answers[0] == answers[1]


def test_the_seed_changes_the_random_choices():
    first, again, other = (run(noise(), "kmeans", k=9, seed=seed).facts for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("method", ["kmeans", "medoids", "mixture"])
def test_too_many_dense_centres_are_refused(method):
    rows = csr_array((np.ones(20_000), np.arange(20_000), np.arange(20_001)))
    with pytest.raises(corymb.LimitError, match="bisecting"):
        run(rows, method, k=15_000)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"ways": 3}, "'ways' does not apply to method 'auto'. Set 'method' to 'bisecting'"),
        ({"method": "kmeans", "threshold": 0.2}, "'threshold' does not apply"),
        ({"method": "kmeans", "overlap": 0.2}, "'overlap' does not apply"),
        ({"method": "average", "seed": 1}, "'seed' does not apply"),
        ({"method": "mixture", "distance": "euclidean"}, "'distance' does not apply"),
        ({"method": "kmeans", "criterion": "drop"}, "can be 'drop' only"),
        ({"k": 2, "threshold": 0.0}, "'k' and 'threshold' both"),
        ({"method": "bisecting", "k": 2, "split_depth": 1}, "'k' and 'split_depth' both"),
        ({"method": "kmeans", "k": 2, "criterion": "information"}, "'k' and 'criterion' both"),
    ],
)
def test_an_option_is_never_ignored(options, message):
    with pytest.raises(corymb.InputError, match=message):
        corymb.cluster(["one text"], **options)


def test_small_inputs_load_no_heavy_library():
    script = f"""
import sys, corymb
for method in {METHODS}:
    corymb.cluster(corymb.example(), method=method)
print(sorted({{"numba", "sklearn", "nltk"}} & sys.modules.keys()))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
