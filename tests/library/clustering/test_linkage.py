import subprocess
import sys
import tracemalloc
from itertools import combinations

import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.cluster import hierarchy
from sklearn.preprocessing import normalize

import corymb
from corymb import threads
from corymb.clustering import linkage as package
from corymb.clustering.linkage import loops, square, sums
from corymb.options.methods import LINKAGES
from corymb.vectors import forms

PATHS = ["small", "sparse", "dense"]
LINEAR = [method for method in LINKAGES if method != "complete"]


def link(rows, method, path):
    """Sends a few rows down a path, with lists, stages and a pool that they outgrow."""
    with pytest.MonkeyPatch.context() as patch:
        if path != "small":
            patch.setattr(package, "SMALL", 1)
            patch.setattr(forms, "DENSE_SHARE", 2 if path == "sparse" else 0)
            patch.setattr(square, "BLOCK_CELLS", 50)
            for name, value in {"LISTED": 2, "LAST_STAGE": 6, "POOL_CELLS": 0}.items():
                patch.setattr(sums, name, value)
        return corymb.linkage(sp.csr_array(rows) if path == "sparse" else rows, method)


def by_definition(rows, one, other, method):
    if method == "group-average":
        return np.mean([rows[a] @ rows[b] for a, b in combinations(one + other, 2)])
    if method == "centroid":
        a, b = rows[one].sum(axis=0), rows[other].sum(axis=0)
        return a @ b / max(np.linalg.norm(a) * np.linalg.norm(b), 1e-6)
    across = rows[one] @ rows[other].T
    return {"single": np.max, "complete": np.min, "average": np.mean}[method](across)


def random_rows(count, terms, seed, density=0.2):
    rng = np.random.default_rng(seed)
    rows = rng.random((count, terms)) * (rng.random((count, terms)) < density)
    rows[np.arange(count), rng.integers(terms, size=count)] += 0.3
    rows[:, 0] += rng.random(count) / 100  # no two similarities tie
    return normalize(rows)


tied_rows = st.integers(1, 6).flatmap(
    lambda terms: st.lists(
        st.lists(st.sampled_from([0, 0, 0, 1, 1, 2, -1]), min_size=terms, max_size=terms).filter(
            any
        ),
        min_size=2,
        max_size=12,
    )
)


@pytest.mark.parametrize("path", PATHS)
@pytest.mark.parametrize("method", LINKAGES)
@settings(max_examples=25, deadline=None, derandomize=True, database=None)
@given(counts=tied_rows)
def test_every_merge_is_a_best_one_by_definition(counts, method, path):
    rows = normalize(np.array(counts, float))
    clusters = {row: [row] for row in range(len(rows))}
    for node, (one, other, height, size) in enumerate(link(rows, method, path), len(rows)):
        best = max(
            by_definition(rows, *pair, method) for pair in combinations(clusters.values(), 2)
        )
        one, other = clusters.pop(one), clusters.pop(other)
        clusters[node] = one + other
        assert by_definition(rows, one, other, method) == pytest.approx(best, abs=1e-8)
        assert height == pytest.approx(1 - best, abs=1e-8)
        assert height >= 0
        assert size == len(clusters[node])
    assert len(clusters) == 1


@pytest.mark.parametrize("path", PATHS)
@pytest.mark.parametrize("method", ["single", "complete", "average"])
def test_matches_scipy(method, path):
    rows = random_rows(400, 60, seed=1)
    expected = hierarchy.linkage(rows, method, "cosine")
    np.testing.assert_allclose(link(rows, method, path), expected, atol=1e-10)


@pytest.mark.parametrize("path", ["sparse", "dense"])
@pytest.mark.parametrize("method", ["group-average", "centroid"])
@pytest.mark.parametrize(("terms", "density"), [(40, 0.3), (900, 0.004)])
def test_large_and_small_paths_agree(method, path, terms, density):
    rows = random_rows(500, terms, seed=2, density=density)
    np.testing.assert_allclose(link(rows, method, path), link(rows, method, "small"), atol=1e-10)


@pytest.mark.parametrize("path", PATHS)
def test_group_average_can_join_clusters_that_share_no_term(path):
    rows = normalize([[1, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0.2, 1]])
    assert link(rows, "group-average", path)[1, 2:] == pytest.approx([2 / 3, 3])


def awkward(shape, count):
    each, rng = np.arange(count), np.random.default_rng(0)
    own = sp.eye_array(count, format="csr")
    return normalize(
        {
            "copies": sp.csr_array(np.tile([0.1, 0.7, 0.3] + [0] * 20, (count, 1))),
            "few texts": own[each % 7] + 0.3 * own[each % 3 + 7],
            "nothing shared": own,
            "one term in all": sp.hstack([own, np.ones((count, 1))]),
            "hubs": sp.hstack([own, rng.random((count, 1))]),
            "chain": own + sp.diags_array(np.linspace(0.2, 1, count - 1), offsets=1),
        }[shape].tocsr()
    )


@pytest.mark.parametrize("method", LINEAR)
@pytest.mark.parametrize(
    "shape", ["copies", "few texts", "nothing shared", "one term in all", "hubs", "chain"]
)
def test_ties_and_chains_give_a_valid_tree(shape, method):
    merges = corymb.linkage(awkward(shape, 3000), method)
    assert hierarchy.is_valid_linkage(merges)
    assert merges[-1, 3] == 3000
    assert method == "centroid" or hierarchy.is_monotonic(merges)


@pytest.mark.parametrize("method", LINEAR)
def test_memory_stays_far_below_the_similarity_matrix(method):
    rows = normalize(sp.random_array((12_000, 3000), density=0.004, rng=0))
    rows = rows[rows.count_nonzero(axis=1) > 0]
    package.warm()
    tracemalloc.start()
    corymb.linkage(rows, method)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4 * rows.shape[0] ** 2 / 5


@pytest.mark.parametrize("method", LINEAR)
def test_the_number_of_threads_changes_nothing(method, monkeypatch):
    rows, found = awkward("few texts", 3000), []
    for count in (1, 3):
        monkeypatch.setattr(threads, "thread_count", lambda count=count: count)
        found.append(corymb.linkage(rows, method))
    np.testing.assert_array_equal(*found)


@pytest.mark.parametrize("path", ["small", "large"])
@pytest.mark.parametrize(
    "convert",
    [
        *(sp.coo_array, sp.csc_matrix, sp.lil_array, sp.dok_array, sp.bsr_array),
        *(np.asfortranarray, np.ndarray.tolist),
        lambda rows: rows.astype(np.float32),
        lambda rows: sp.csr_matrix(rows, dtype=np.float32),
        lambda rows: sp.hstack([sp.csr_array(rows), sp.csr_array((len(rows), 2**33))]),
    ],
)
def test_takes_any_matrix_with_one_compiled_signature(convert, path, monkeypatch):
    rows = random_rows(30, 50, seed=3, density=0.1)
    expected = corymb.linkage(rows)
    package.warm()
    monkeypatch.setattr(package, "SMALL", 1 if path == "large" else 100)
    np.testing.assert_allclose(corymb.linkage(convert(rows)), expected, atol=1e-6)
    assert len(loops.advance.signatures) == len(loops.search.signatures) == 1


def test_leaves_its_input_alone():
    rows = sp.csr_array(([0.3, 0.8, 0.3, 1.0], [1, 0, 1, 1], [0, 3, 4]), shape=(2, 9))
    assert corymb.linkage(rows)[0, 2] == pytest.approx(0.4)
    assert rows.indices.tolist() == [1, 0, 1, 1]


@pytest.mark.parametrize("rows", [[], np.empty((0, 3)), sp.csr_array((0, 3)), [[0, 1]]])
def test_fewer_than_two_rows_have_no_merges(rows):
    assert corymb.linkage(rows).shape == (0, 4)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([[1, 0], [0, 0]], "Row 1 .* all zeros"),
        (sp.csr_array((3, 4)), "Row 0 .* all zeros"),
        ([[1, 0], [np.nan, 1]], "Row 1 .* NaN"),
        (sp.csr_array([[1.0, 0], [3, 4]]), "Row 1 .* length 5"),
        ([1, 0], "two dimensions"),
        ([["a"]], "real numbers"),
        ([[1], [0, 1]], "same length"),
    ],
)
def test_bad_rows_are_named(rows, message):
    with pytest.raises(corymb.InputError, match=message):
        corymb.linkage(rows)


def test_an_unknown_method_lists_the_choices():
    with pytest.raises(corymb.InputError, match=r"'method' .*centroid.*'ward'"):
        corymb.linkage(np.eye(2), "ward")


def test_complete_refuses_what_will_not_fit():
    with pytest.raises(corymb.LimitError, match="'average'"):
        corymb.linkage(sp.eye_array(2_000_000), "complete")


def test_small_inputs_do_not_import_numba():
    code = (
        "import sys, numpy, corymb\n"
        f"for method in {LINKAGES}: corymb.linkage(numpy.eye(200), method)\n"
        "assert 'numba' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
