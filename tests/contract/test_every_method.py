"""What holds for `corymb.cluster` whatever the method. A new method joins by being an option."""

import json
import os
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import get_args

import numpy as np
import pytest

import corymb
from corymb.options.methods import Method

METHODS = get_args(Method)
TOPICS = {
    "volcano": "lava eruption crater magma ash geologist island tremor summit plume",
    "violin": "orchestra concerto strings soloist bow recital sonata maestro encore tuning",
    "mortgage": "lender borrower loan deposit refinance equity payment broker credit escrow",
    "tennis": "racket serve volley umpire baseline tiebreak court seed backhand rally",
}
UNRELATED = [
    "Knitting woollen socks",
    "Quantum entanglement explained",
    "Sourdough starter tips",
    "Hadrian's wall footpath",
    "Beekeeping suits compared",
]


def snippets(each, topics=tuple(TOPICS), seed=0):
    chance = random.Random(seed)
    return [
        {
            "id": f"{topic}-{number}",
            "title": f"{topic} {' '.join(chance.sample(TOPICS[topic].split(), 2))}",
            "text": " and ".join(chance.sample(TOPICS[topic].split(), 4)),
        }
        for topic in topics
        for number in range(each)
    ]


def groups(result):
    return {frozenset(cluster.documents): cluster.label for cluster in result.clusters}


def topics_of(cluster):
    return {str(member).partition("-")[0] for member in cluster.documents}


def assert_valid(result, ids):
    placed = [member for cluster in result.clusters for member in cluster.documents]
    assert sorted(placed + result.unclustered, key=repr) == sorted(ids, key=repr)
    assert all(c.label and c.terms and c.representative in c.documents for c in result.clusters)
    scores = [cluster.score for cluster in result.clusters]
    assert scores == sorted(scores, reverse=True)
    assert len({cluster.label.casefold() for cluster in result.clusters}) == len(result.clusters)
    json.dumps(result.to_dict(), allow_nan=False)


@pytest.fixture(params=METHODS)
def cluster(request):
    return partial(corymb.cluster, method=request.param)


@pytest.mark.parametrize("k", [4, None])
def test_clear_topics_are_found(cluster, k):
    result = cluster(snippets(15), k=k)
    assert [len(topics_of(found)) for found in result.clusters] == [1, 1, 1, 1]
    assert sum(found.size for found in result.clusters) >= 58


@pytest.mark.parametrize("k", [3, 7, None])
def test_order_does_not_matter(cluster, k):
    tied = [{"id": f"tie-{word}", "text": f"shared {word}"} for word in "ant bee cow doe".split()]
    documents = snippets(6) + tied + [{"id": "copy", "text": "Shared ANTS"}]
    expected = cluster(documents, k=k)
    for seed in range(10):
        random.Random(seed).shuffle(documents)
        result = cluster(documents, k=k)
        assert groups(result) == groups(expected)
        assert [(c.terms, c.representative) for c in result.clusters] == [
            (c.terms, c.representative) for c in expected.clusters
        ]


def test_fresh_processes_agree(tmp_path):
    path = tmp_path / "documents.json"
    path.write_text(json.dumps(snippets(150)))
    program = (
        "import corymb, sys\n"
        "documents = corymb.read(sys.argv[1])\n"
        f"for method in {METHODS}:\n"
        "    for some in documents, documents[::10]:\n"
        "        print(corymb.cluster(some, k=7, method=method).to_dict()['clusters'])"
    )
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", program, path],
            env=os.environ
            | dict.fromkeys(("PYTHONHASHSEED", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), number),
        )
        for number in "12"
    }
    assert len(outputs) == 1


def test_threads_agree(cluster):
    lists = [snippets(8, seed=seed) + [f"unseen{seed}x{n}" for n in range(50)] for seed in range(6)]
    with ThreadPoolExecutor(6) as pool:
        together = list(pool.map(partial(cluster, k=4, language="en"), lists))
    assert together == [cluster(documents, k=4, language="en") for documents in lists]


@pytest.mark.parametrize("count", range(4))
@pytest.mark.parametrize("options", [{}, {"k": 10}, {"k": 1}, {"depth": 3, "explain": True}])
def test_tiny_input(cluster, count, options):
    result = cluster(["red apples", "green apples", "fast cars"][:count], **options)
    assert_valid(result, range(count))
    if "k" in options:
        assert len(result.clusters) == min(options["k"], count)


@pytest.mark.parametrize("others", [[], ["red apples", "green apples", "fast cars"]])
@pytest.mark.parametrize("k", [2, None])
def test_blank_documents_are_unclustered(cluster, others, k):
    result = cluster(["", "the of and", "!!!", *others], k=k)
    assert_valid(result, range(3 + len(others)))
    assert result.unclustered[:3] == [0, 1, 2]
    assert not k or len(result.unclustered) == 3


def test_the_querys_words_are_terms(cluster):
    result = cluster(["jaguar", "jaguar cars", "jaguar cats"], query="jaguar", k=3)
    assert {found.label for found in result.clusters} == {"Other", "jaguar cars", "jaguar cats"}


def test_copies_fold_into_one_row(cluster):
    result = cluster(["Solar panels"] * 19 + ["solar panel!", "wind farm", "tidal power"], k=5)
    assert sorted(found.size for found in result.clusters) == [1, 1, 20]


@pytest.mark.parametrize("k", range(1, 7))
def test_exactly_k_with_nothing_shared(cluster, k):
    texts = ["amber owl", "brisk ferry", "cedar lamp", "dusty piano", "eager squid", "frozen moat"]
    result = cluster(texts * 2, k=k)
    assert len(result.clusters) == k
    assert all(
        {m % 6 for m in c.documents} == {m - 6 for m in c.documents if m > 5}
        for c in result.clusters
    )
    assert_valid(result, range(12))


def test_a_long_chain(cluster):
    texts = [f"link{n} link{n + 1} " + "hub " * (1 + n % 7) for n in range(1500)]
    result = cluster(texts, k=3, depth=2)
    assert len(result.clusters) == 3
    assert_valid(result, range(1500))


def test_many_copies_leave_the_topics_alone(cluster):
    documents = snippets(10, list(TOPICS)[:3])
    noise = [{"id": f"noise-{n}", "title": "No comment"} for n in range(50)]
    found = [topics_of(c) - {"noise"} for c in cluster(documents + noise).clusters]
    assert sorted(map(sorted, filter(None, found))) == [["mortgage"], ["violin"], ["volcano"]]


@pytest.mark.parametrize(("site", "step"), [("Example Times", 1), ("Wikipedia", 2)])
def test_a_site_name_is_no_topic(cluster, site, step):
    documents = snippets(10)
    for document in documents[::step]:
        document["title"] += f" - {site}"
        document["url"] = f"https://{site.replace(' ', '')}.example/{document['id'][-1]}"
    result = cluster(documents, k=4)
    assert [len(topics_of(found)) for found in result.clusters] == [1, 1, 1, 1]
    assert not any(word in str(result) for word in site.split())


def test_children_divide_their_parent(cluster):
    result = cluster(snippets(15), k=2, depth=2)
    assert any(parent.children for parent in result.clusters)
    for parent in result.clusters:
        members = [member for child in parent.children for member in child.documents]
        assert len(set(members)) == len(members)
        assert set(members) <= set(parent.documents)
        assert all(
            c.label != parent.label and c.id.startswith(f"{parent.id}.") for c in parent.children
        )


def test_own_embeddings_decide_and_the_text_labels(cluster):
    documents = snippets(8)
    sides = np.array([[1, 0, 0], [0, 1, 0]]).repeat(16, 0)
    vectors = sides + np.random.default_rng(0).normal(0, 0.05, sides.shape)
    result = cluster(documents, k=2, embeddings=vectors)
    assert sorted(sorted(topics_of(found)) for found in result.clusters) == [
        ["mortgage", "tennis"],
        ["violin", "volcano"],
    ]
    inline = [d | {"vector": row} for d, row in zip(documents, vectors.tolist(), strict=True)]
    assert cluster(inline, k=2, embeddings="vector") == result


def test_ids_come_back_as_given_and_other_fields_are_ignored(cluster):
    ids = ["007", 7, "7", 2.5]
    plain = [{"id": own, "text": text} for own, text in zip(ids, UNRELATED, strict=False)]
    result = cluster(plain, k=2)
    assert_valid(result, ids)
    assert cluster([d | {"label": "same"} for d in plain], k=2) == result


def test_strays_are_left_out():
    strays = [{"id": f"stray-{n}", "title": title} for n, title in enumerate(UNRELATED)]
    for query in (None, "things"):
        result = corymb.cluster(snippets(15) + strays, query=query)
        assert {stray["id"] for stray in strays} <= set(result.unclustered)
        assert len(result.unclustered) <= 7
        assert len(result.clusters) == 4


def test_the_querys_spelling_settles_a_doubt():
    documents = snippets(8, ["volcano", "tennis"])
    for document in documents:
        document["text"] += ". A bat" if "volcano" in document["id"] else ". The BAT"
    doubtful = {"id": "doubtful", "title": "lava magma ash racket serve umpire"}
    for spelling, topic in [("bat", "volcano"), ("BAT", "tennis")]:
        result = corymb.cluster([*documents, doubtful | {"text": spelling}], query="bat")
        assert {topic, "doubtful"} in map(topics_of, result.clusters)


def test_the_querys_spelling_alone_makes_no_group():
    strays = [{"id": title, "title": title, "text": "Things"} for title in UNRELATED]
    others = [one | {"text": f"{one['text']} things"} for one in snippets(15)]
    assert corymb.cluster(others + strays, query="things").unclustered[-5:] == UNRELATED


def test_a_long_list_is_grouped_like_a_short_one(monkeypatch):
    dense = corymb.cluster(snippets(20), query="volcano")
    monkeypatch.setattr("corymb.vectors.snippets._MOST_DENSE_ROWS", 10)
    assert corymb.cluster(snippets(20), query="volcano") == dense


@pytest.mark.parametrize(("query", "filler"), [(None, 12), (None, 150), ("things", 150)])
def test_what_all_texts_share_joins_no_topics(query, filler):
    chance, common = (
        random.Random(0),
        [f"{a}{b}{c}" for a in "bcdfghjk" for b in "aeiou" for c in "lmnpx"],
    )
    documents = snippets(10)
    for document in documents:
        words = chance.sample(common[: filler * 4 // 3], filler)
        document["text"] += f". {' '.join(words)}. Continue reading"
    result = corymb.cluster(documents, query=query, language="en")
    assert [len(topics_of(found)) for found in result.clusters] == [1, 1, 1, 1]
    assert "reading" not in str(result)


def test_codes_that_start_alike_stay_apart():
    chance = random.Random(0)
    texts = [" ".join(f"part{n % 3}x{m}" for m in chance.sample(range(9), 5)) for n in range(30)]
    result = corymb.cluster(texts, query="spares", language="en")
    assert sorted(tuple({m % 3 for m in c.documents}) for c in result.clusters) == [
        (0,),
        (1,),
        (2,),
    ]


def test_words_that_start_alike_stay_apart():
    texts = [
        f"{a} {b}" for a, b in zip(["Australia", "Austria"] * 3, [*UNRELATED, "opera"], strict=True)
    ]
    for query in (None, "travel"):
        assert sorted(c.documents for c in corymb.cluster(texts, query=query).clusters) == [
            [0, 2, 4],
            [1, 3, 5],
        ]


def test_one_template_is_one_group():
    result = corymb.cluster([f"Order {number} has shipped" for number in range(40)])
    assert [found.size for found in result.clusters] == [40]


def test_strays_use_up_no_group_of_k():
    result = corymb.cluster(snippets(15) + UNRELATED, k=4)
    assert sorted(len(topics_of(found) & TOPICS.keys()) for found in result.clusters) == [1] * 4


def test_members_keep_the_inputs_order(cluster):
    documents = snippets(6)[::-1]
    rank = [document["id"] for document in documents].index
    for found in cluster(documents, k=4, explain=True).clusters:
        assert found.documents == sorted(found.documents, key=rank)
        assert found.documents[found.fit.index(max(found.fit))] == found.representative
        assert found.weights == sorted(found.weights, reverse=True)
        assert len(found.weights) == len(found.terms)
