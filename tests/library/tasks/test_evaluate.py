import json
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array
from sklearn import metrics
from sklearn.preprocessing import normalize

import corymb
from corymb import evaluation

RECORDS = [
    {"id": "a", "text": "solar panel prices", "Team": "energy"},
    {"id": "b", "text": "solar panel subsidy", "Team": "energy "},
    {"id": "c", "text": "cat food", "Team": "pets"},
    {"id": "d", "text": "cat food bowl", "Team": "pets"},
    {"id": "e", "text": "", "Team": ""},
]
LABELS = ["energy", "energy", "pets", "pets", None]


def result_of(groups):
    clusters = [
        [at for at, own in enumerate(groups) if own == name] for name in sorted(set(groups))
    ]
    return {"clusters": [{"id": str(at), "documents": ids} for at, ids in enumerate(clusters)]}


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 4)), min_size=1, max_size=15))
def test_matches_scikit_learn_and_the_definitions(pairs):
    classes, groups = np.array(pairs).T
    found = corymb.evaluate(result_of(groups), classes)
    same_class, same_group = classes[:, None] == classes, groups[:, None] == groups
    both = (same_class & same_group).sum(axis=1)
    expected = {
        "nmi": metrics.normalized_mutual_info_score(classes, groups),
        "ari": metrics.adjusted_rand_score(classes, groups),
        "purity": metrics.cluster.contingency_matrix(classes, groups).max(0).sum() / len(pairs),
        "bcubed_precision": np.mean(both / same_group.sum(axis=1)),
        "bcubed_recall": np.mean(both / same_class.sum(axis=1)),
    }
    assert {name: found.scores[name] for name in expected} == pytest.approx(expected, abs=1e-6)


def test_a_worked_example():
    found = corymb.evaluate(result_of("11112222"), list("xxxyyyzz"))
    # Of 12 pairs in a cluster and 7 in a class, 5 are in both.
    assert (found.precision, found.recall) == pytest.approx((5 / 12, 5 / 7), abs=1e-6)
    assert found.f == pytest.approx(10 / 19, abs=1e-6)
    assert found.purity == 5 / 8
    assert [(c["label"], c["cluster"], c["precision"]) for c in found.classes] == [
        ("x", "0", 0.75),
        ("y", "1", 0.5),
        ("z", "1", 0.5),
    ]
    by_recall = corymb.evaluate(result_of("11112222"), list("xxxyyyzz"), beta=2)
    assert by_recall.f == pytest.approx(25 / 40)


def test_routed_documents_are_right_only_in_the_class_of_their_name():
    known, predicted = list("aaabbcc"), list("bbaaabb")
    result = result_of(predicted) | {"meta": {"task": "route"}}
    for cluster, name in zip(result["clusters"], "ab", strict=True):
        cluster["id"] = name
    found = corymb.evaluate(result, known)
    expected = metrics.precision_recall_fscore_support(
        known, predicted, average=None, zero_division=0
    )
    for name, values in zip(("precision", "recall", "f", "size"), expected, strict=True):
        assert [one[name] for one in found.classes] == pytest.approx(values, abs=1e-6)
    assert found.accuracy == pytest.approx(1 / 7, abs=1e-6)


def test_an_unclustered_document_is_a_group_of_its_own():
    found = corymb.evaluate({"clusters": [{"documents": [0, 1]}], "unclustered": [2, 3]}, [1] * 4)
    assert found.bcubed_recall == 0.375


def test_a_document_in_two_clusters_counts_in_the_likelier():
    clusters = [
        {"documents": [0, 1], "probabilities": [1, 0.3]},
        {"documents": [1, 2], "probabilities": [0.7, 1]},
    ]
    assert corymb.evaluate({"clusters": clusters}, ["x", "y", "y"]).ari == 1


@pytest.mark.parametrize(
    "labels",
    [
        *("Team", "team", LABELS, dict(zip("abcde", LABELS, strict=True))),
        *(
            pd.Series(LABELS, dtype="string"),
            pd.Categorical(LABELS),
            np.array([1, 1, 2, 2, np.nan]),
        ),
    ],
)
def test_labels_come_in_any_form(labels):
    result = corymb.cluster(RECORDS, k=2)
    found = corymb.evaluate(result, labels)
    assert found.nmi == found.f == 1
    assert (found.counts["classes"], found.counts["unlabelled"]) == (2, 1)
    saved = json.loads(json.dumps(result.to_dict()))
    assert corymb.evaluate(saved, labels, documents=RECORDS) == found


def test_coherence_and_separation_match_their_definitions(monkeypatch):
    monkeypatch.setattr(evaluation, "BLOCK_CELLS", 8)
    rows = normalize(np.random.default_rng(0).random((12, 5)) ** 3)
    groups = np.split(np.arange(12), [5, 9, 11])
    coherence, separation = evaluation.cohesion(csr_array(rows), groups)
    pairs = [[rows[a] @ rows[b] for a, b in combinations(group, 2)] for group in groups[:3]]
    np.testing.assert_allclose(coherence, [*map(np.mean, pairs), np.nan])
    apart = metrics.pairwise.cosine_distances([rows[group].mean(axis=0) for group in groups])
    np.testing.assert_allclose(separation, np.sort(apart)[:, 1])


def test_without_labels_true_groups_score_higher():
    good = corymb.evaluate(corymb.cluster(RECORDS, k=2))
    mixed = {"clusters": [{"documents": ["a", "c"]}, {"documents": ["b", "d", "e"]}]}
    bad = corymb.evaluate(mixed, documents=RECORDS)
    assert set(good.scores) == {"coherence", "separation"}
    assert good.coherence > bad.coherence == 0
    assert good.separation == 1 > bad.separation


@pytest.mark.parametrize("texts", [[], [""], ["cat"]])
def test_what_cannot_be_measured_is_none(texts):
    found = corymb.evaluate(corymb.cluster(texts, k=1))
    assert found.scores == {"coherence": None, "separation": None}


PAIR = {"clusters": [{"documents": ["a", "b"]}]}


@pytest.mark.parametrize(
    ("result", "labels", "documents", "message"),
    [
        ([1, 2], [1, 2], None, "'result' takes"),
        ({"clusters": [{"documents": [[1]]}]}, [1], None, "'result' takes"),
        (PAIR, None, None, "nothing to measure by"),
        (PAIR, [1, 2], None, "documents' order"),
        (PAIR, "Team", None, "'documents' are needed"),
        (PAIR, "tema", RECORDS[:2], "'tema'.*'Team'"),
        (PAIR, [1], RECORDS[:2], "each of the 2 documents, not 1"),
        (PAIR, {"x": 1}, None, "none of the documents a label"),
        (PAIR, {"a": [1, 2]}, None, "Document 'a': a label is one"),
        (PAIR, "Team", RECORDS[1:], "id 'a', which none"),
        (PAIR, "Team", RECORDS, "'c' is neither"),
    ],
)
def test_bad_input_names_its_cause(result, labels, documents, message):
    with pytest.raises(corymb.InputError, match=message):
        corymb.evaluate(result, labels, documents=documents)


def test_a_series_indexed_by_id_is_read_by_id():
    labels = pd.DataFrame(RECORDS).set_index("id")["Team"].iloc[[0, 2, 1, 3, 4]]
    result = corymb.cluster(RECORDS, k=2)
    assert corymb.evaluate(result, labels).ari == corymb.evaluate(result.to_dict(), labels).ari == 1
