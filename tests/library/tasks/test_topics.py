"""The default grouping of corpora, on generated texts whose topics are known."""

import json
import os
import subprocess
import sys
from itertools import pairwise, permutations, product

import numpy as np
import pytest
from scipy.sparse import coo_matrix, csr_array
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.metrics import adjusted_rand_score

import corymb
from corymb import progress
from corymb.clustering import consolidation

WORDS = ["".join(parts) for parts in product("bdfgklmnprtvz", "aiou", "bdgkmnprt", "aou", "kpx")]


def corpus(topics, each, length=6, seed=0):
    """Texts of a topic's own words, and two words that any may have."""
    random = np.random.default_rng(seed)
    words = random.permutation(WORDS)
    truth = np.arange(topics).repeat(each)
    texts = [
        " ".join([*random.choice(words[20 * topic :][:20], length), *random.choice(words[-50:], 2)])
        for topic in truth
    ]
    return texts, truth


def groups(clusters, count):
    found = np.full(count, -1)
    for number, cluster in enumerate(clusters):
        found[cluster.documents] = number
    return found


def agreement(truth, clusters):
    return adjusted_rand_score(truth, groups(clusters, len(truth)))


@pytest.mark.parametrize("vectors", ["auto", "tfidf"])
@pytest.mark.parametrize(("topics", "each"), [(2, 300), (7, 90), (13, 50), (31, 25)])
def test_clear_topics_are_found_with_and_without_k(topics, each, vectors):
    texts, truth = corpus(topics, each)
    for k in (topics, None):
        result = corymb.cluster(texts, k=k, vectors=vectors, language="en")
        assert len(result.clusters) == topics
        assert agreement(truth, result.clusters) > 0.99
        assert result.meta["vectors"] == {"auto": "blend", "tfidf": "tfidf"}[vectors]


def test_small_topics_survive_beside_a_large_one():
    texts, truth = corpus(4, [900, 60, 40, 30])
    assert agreement(truth, corymb.cluster(texts, k=4, language="de").clusters) > 0.99


@pytest.mark.parametrize("k", [1, 2, 40, 75, 76, 299, 300, 301])
def test_exactly_k_groups_whatever_the_topics(k):
    texts, _ = corpus(3, 100)
    result = corymb.cluster(texts, k=k, language="de")
    assert len(result.clusters) == min(k, 300)
    assert sorted(id for cluster in result.clusters for id in cluster.documents) == [*range(300)]


@pytest.mark.parametrize("language", ["en", "de", "zh"])
@pytest.mark.parametrize("shared", ["", "common"])
def test_documents_with_nothing_to_tell_them_apart(language, shared):
    texts = [f"{shared} {word}" for word in WORDS[:600]]
    assert len(corymb.cluster(texts, k=5, language=language).clusters) == 5
    result = corymb.cluster(texts, language=language)
    assert sum(cluster.size for cluster in result.clusters) + len(result.unclustered) == 600


def test_without_k_narrow_topics_nest_under_broad_ones():
    texts, narrow = corpus(9, 70, length=3)
    fields = [text.replace("a", "e") for text in corpus(3, 210, length=8, seed=1)[0]]
    texts = [f"{field} {text}" for field, text in zip(fields, texts, strict=True)]
    result = corymb.cluster(texts, language="de")
    assert agreement(narrow // 3, result.clusters) == 1
    children = [child for cluster in result.clusters for child in cluster.children]
    assert agreement(narrow, children) > 0.95
    assert not any(child.children for child in children)


def test_topics_and_not_languages_are_the_top_level():
    texts, truth = corpus(6, 200, length=3)
    endings = [
        "people said that this was what they would have been",
        "sagte die Leute und nicht auch",
    ]
    texts = [f"{text} {endings[topic % 2]}" for text, topic in zip(texts, truth, strict=True)]
    assert agreement(truth, corymb.cluster(texts).clusters) > 0.95


@pytest.mark.parametrize(
    ("options", "vectors"),
    [
        ({}, "blend"),
        ({"vectors": "tfidf"}, "tfidf"),
        ({"language": "de"}, "tfidf"),
        ({"method": "kmeans"}, "tfidf"),
    ],
)
def test_of_the_named_methods_medoids_blends_word_vectors_for_english(options, vectors):
    texts, truth = corpus(3, 100, length=20)
    result = corymb.cluster(texts, **{"k": 3, "method": "medoids", "language": "en"} | options)
    assert result.meta["vectors"] == vectors
    assert agreement(truth, result.clusters) > 0.9


def test_depth_is_honoured():
    texts, _ = corpus(3, 200)
    for options in ({"depth": 1}, {"k": 3}):
        assert not any(cluster.children for cluster in corymb.cluster(texts, **options).clusters)
    for cluster in corymb.cluster(texts, k=1, depth=2).clusters:
        assert [child.size for child in cluster.children] == [200] * 3


def test_word_vectors_join_texts_that_share_no_word():
    kinds = [
        "dog cat horse cow sheep goat pig rabbit mouse lion tiger bear wolf fox deer monkey",
        "piano guitar violin drum flute trumpet cello banjo harp organ choir opera jazz song",
    ]
    pairs = [(at, pair) for at, kind in enumerate(kinds) for pair in permutations(kind.split(), 2)]
    rows = [(at, "&".join(pair)) for at, pair in pairs]  # each is a term of its own
    truth, texts = zip(*rows, strict=True)
    assert agreement(truth, corymb.cluster(texts, k=2, language="en").clusters) > 0.85
    alone = corymb.cluster(texts, k=2, language="en", vectors="tfidf")
    assert agreement(truth, alone.clusters) < 0.5


@pytest.mark.parametrize("width", [2, 50])
def test_given_embeddings_outvote_the_words(width):
    texts, _ = corpus(2, 300)
    truth, random = np.arange(600) % 3, np.random.default_rng(0)
    vectors = random.normal(0, 0.05, (600, width))
    vectors[:, :2] += np.c_[np.cos(2 * truth), np.sin(2 * truth)]
    for k in (3, None):
        result = corymb.cluster(texts, k=k, embeddings=vectors)
        assert agreement(truth, result.clusters) == 1
        assert result.meta["vectors"] == "given"


@pytest.mark.parametrize("k", [4, None])
def test_embeddings_that_all_point_much_the_same_way(k):
    texts, truth = corpus(1, 800)[0], np.arange(800) % 4
    vectors = 1 + np.eye(64)[truth] + np.random.default_rng(0).normal(0, 0.1, (800, 64))
    assert agreement(truth, corymb.cluster(texts, k=k, embeddings=vectors).clusters) > 0.99


@pytest.mark.parametrize("form", [csr_array, coo_matrix, np.asarray])
@pytest.mark.parametrize("k", [4, None])
def test_sparse_embeddings_give_even_groups(k, form):
    texts, truth = corpus(1, 1200)[0], np.arange(1200) % 4
    random, vectors = np.random.default_rng(0), np.zeros((1200, 2400))
    for row, topic in zip(vectors, truth, strict=True):
        row[[*(300 * topic + random.choice(300, 6)), *(1200 + random.choice(1200, 10))]] = 1
    result = corymb.cluster(texts, k=k, embeddings=form(vectors), depth=1)
    assert agreement(truth, result.clusters) > 0.95


@pytest.mark.parametrize("method", ["auto", "average", "bisecting", "mixture"])
@pytest.mark.parametrize("count", [60, 600])
def test_signed_hashed_embeddings_stay_sparse(count, method):
    texts, truth = corpus(3, count // 3, length=12)
    vectors = HashingVectorizer(n_features=2**30).transform(texts)
    result = corymb.cluster(texts, k=3, method=method, embeddings=vectors)
    assert agreement(truth, result.clusters) > 0.95


@pytest.mark.parametrize("vectors", [np.ones((600, 1)), np.ones((600, 1100)), np.eye(600)])
def test_embeddings_with_nothing_to_tell_them_apart(vectors):
    texts, _ = corpus(1, 600)
    assert len(corymb.cluster(texts, k=5, embeddings=vectors).clusters) == 5
    assert corymb.cluster(texts, embeddings=vectors).clusters


def test_the_number_of_groups_changes_gradually_from_a_list_to_a_corpus():
    random = np.random.default_rng(0)
    texts = [" ".join(random.choice(WORDS[200 * (at % 3) :][:200], 6)) for at in range(1100)]
    sizes = [450, 495, 505, 550, 620, 700, 780, 870, 950, 1000, 1100]
    counts = [len(corymb.cluster(texts[:size], depth=1, language="de").clusters) for size in sizes]
    assert counts[0] > 10 * counts[-1]
    assert counts[2] > 0.8 * counts[1]
    assert all(later >= earlier / 2 for earlier, later in pairwise(counts))


def test_a_sample_finds_the_groups_of_a_large_corpus_with_progress(monkeypatch):
    monkeypatch.setattr(consolidation, "SAMPLE", 500)
    texts, truth = corpus(3, 1000)
    reports = {}
    with progress.watch(lambda stage, done, total: reports.update({stage: done / total})):
        result = corymb.cluster(texts, k=3)
    assert agreement(truth, result.clusters) > 0.99
    assert reports["Merging groups"] == reports["Refining groups"] == 1


def test_order_threads_and_hash_seed_change_nothing(tmp_path):
    random = np.random.default_rng(0)
    texts = [" ".join(random.choice(WORDS[:400], 8)) for _ in range(4000)]  # any tie could show
    records = [{"id": id, "text": text} for id, text in enumerate(texts)]
    path = tmp_path / "reversed.json"
    path.write_text(json.dumps(records[::-1]))
    script = """
import json, sys, corymb, corymb.threads
corymb.threads.MOST_THREADS = 1
result = corymb.cluster(json.load(open(sys.argv[1])), k=20, language="en")
assert not {"numba", "sklearn", "nltk"} & set(sys.modules)
print(json.dumps({cluster.label: sorted(cluster.documents) for cluster in result.clusters}))
"""
    environment = os.environ | {"PYTHONHASHSEED": "7", "OPENBLAS_NUM_THREADS": "1"}
    theirs = subprocess.check_output([sys.executable, "-c", script, path], env=environment)
    result = corymb.cluster(records, k=20, language="en")
    assert json.loads(theirs) == {cluster.label: cluster.documents for cluster in result.clusters}
