import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

import corymb
from corymb.estimators import Vectorizer

EXAMPLES = [
    {"text": "The invoice shows a wrong charge", "label": "billing"},
    {"text": "Refund the second charge on my card", "label": "billing"},
    {"text": "My password does not work", "label": "accounts"},
    {"text": "Reset the password of my login", "label": "accounts"},
    {"text": "The parcel never arrived", "label": "shipping"},
    {"text": "Nobody has sorted this parcel invoice"},
]
NEW = [
    {"id": "a", "text": "I was charged twice", "team": "billing"},
    {"id": "b", "text": "Forgot my password", "team": "accounts"},
    {"id": "c", "text": "Where is my parcel?", "team": "shipping"},
    {"id": "d", "text": "A refund, please", "team": "shipping"},
    {"id": "e", "text": "zorp", "team": "accounts"},
    {"id": "f", "text": "", "team": "accounts"},
]
METHODS = ["centroid", "neighbours", "linear"]


def classes(result):
    return {cluster.label: cluster.documents for cluster in result.clusters}


@pytest.mark.parametrize("method", METHODS)
def test_documents_go_to_the_class_that_they_resemble(method):
    result = corymb.route(NEW, EXAMPLES, method=method)
    assert classes(result) == {"billing": ["a", "d"], "accounts": ["b"], "shipping": ["c"]}
    assert result.unclustered == ["e", "f"]
    assert result.clusters[0].terms[0] in ("charge", "charged")
    assert result == corymb.route(NEW, EXAMPLES[::-1], method=method)


@pytest.mark.parametrize("method", METHODS)
def test_one_class_two_classes_and_no_documents(method):
    assert classes(corymb.route(NEW[:2], EXAMPLES[:2], method=method)) == {"billing": ["a"]}
    router = corymb.Router(EXAMPLES[:4], method=method)
    assert classes(router.route(NEW[:2])) == {"billing": ["a"], "accounts": ["b"]}
    assert router.route([]).clusters == []


def test_evaluation_scores_each_class_by_name():
    evaluation = corymb.evaluate(corymb.route(NEW, EXAMPLES), "team")
    scores = {one["label"]: (one["precision"], one["recall"]) for one in evaluation.classes}
    assert scores["billing"] == (0.5, 1)
    assert scores["shipping"] == (1, 0.5)
    assert evaluation.accuracy == 0.5


def test_the_nearest_neighbour_is_scikit_learns():
    chance, words = np.random.default_rng(0), [f"word{letter}x" for letter in "abcdfghijklmnopq"]
    texts = [" ".join(chance.choice(words, 30)) for _ in range(120)]
    labels, vectorizer = chance.integers(4, size=80), Vectorizer(language="en")
    peer = KNeighborsClassifier(1).fit(vectorizer.fit_transform(texts[:80]), labels)
    options = {"method": "neighbours", "k": 1, "vectors": "tfidf", "language": "en"}
    found = classes(corymb.route(texts[80:], texts[:80], labels=labels, **options))
    expected = peer.predict(vectorizer.transform(texts[80:]))
    assert found == {str(n): np.flatnonzero(expected == n).tolist() for n in set(expected)}


@pytest.mark.parametrize(
    ("examples", "options", "named"),
    [
        (EXAMPLES, {"labels": "team"}, "'team'.*'text', 'label'"),
        (EXAMPLES, {"k": 3}, "'k' needs 'method'"),
        ([{"text": "the", "label": "x"}], {}, "No example has both"),
        ([], {}, "label"),
    ],
)
def test_bad_input(examples, options, named):
    with pytest.raises(corymb.InputError, match=named):
        corymb.route(NEW, examples, **options)
