import gc
import json
import time
import tracemalloc
from pathlib import Path

import pytest

import corymb
from corymb.errors import InputError
from corymb_service.carrot2.filters import Budget, Filter
from corymb_service.carrot2.parameters import ALGORITHMS

DOCUMENTS = [{"title": one["title"], "snippet": one["text"]} for one in corymb.example()]
BISECTING = "Bisecting K-Means"


@pytest.fixture
def ask(client):
    def ask(algorithm="Lingo", documents=DOCUMENTS, **parameters):
        body = {"algorithm": algorithm, "language": "English", "documents": documents}
        return client.post(
            "/service/cluster", json=body | {"parameters": {"queryHint": "jaguar"} | parameters}
        )

    return ask


def members(response):
    assert response.status_code == 200, response.json
    return [cluster["documents"] for cluster in response.json["clusters"]]


def labels(response):
    return [cluster["labels"][0] for cluster in response.json["clusters"]]


@pytest.mark.parametrize("algorithm", ["Lingo", "STC"])
def test_search_algorithms_give_our_groups(ask, algorithm):
    ours = [one for one in corymb.cluster(DOCUMENTS, query="jaguar").clusters if one.size > 1]
    response = ask(algorithm)
    assert members(response) == [one.documents for one in ours]
    assert [label.lower() for label in labels(response)] == [one.label.lower() for one in ours]
    assert all(label[0].isupper() for label in labels(response))
    assert response.json["clusters"][0].keys() == {"labels", "documents", "clusters", "score"}
    assert response.content_type == "application/json; charset=UTF-8"


def test_every_field_is_clustered_and_documents_are_positions(ask):
    texts = ["solar panel", "solar panel cost", "river fishing", "river fishing rods"]
    documents = [{"id": text, "other": ["the", "of"]} for text in texts]
    assert sorted(members(ask(documents=documents))) == [[0, 1], [2, 3]]


def test_counts_are_hints_or_limits(ask):
    natural = members(ask())
    assert members(ask(desiredClusterCount=30)) == natural
    assert len(members(ask(desiredClusterCount=2))) <= 2 < len(natural)
    assert members(ask("STC", maxClusters=2)) == natural[:2]
    assert members(ask("STC", maxClusters=50)) == natural
    bisected = ask(BISECTING, clusterCount=3, labelCount=2)
    ours = corymb.cluster(DOCUMENTS, query="jaguar", method="bisecting", k=3)
    assert members(bisected) == [one.documents for one in ours.clusters]
    assert {len(cluster["labels"]) for cluster in bisected.json["clusters"]} == {2}
    assert 0 < len(members(ask(BISECTING, DOCUMENTS[:8], clusterCount=25))) <= 4


def test_score_weight_and_least_size(ask):
    sizes = list(map(len, members(ask(scoreWeight=0))))
    assert sizes == sorted(sizes, reverse=True)
    large = members(ask(preprocessing={"documentAssigner": {"minClusterSize": 10}}))
    assert sorted(map(len, large)) == sorted(size for size in sizes if size >= 10) != sorted(sizes)


@pytest.mark.parametrize("kind", ["exact", "glob", "regexp"])
def test_label_filters_change_labels_but_not_groups(ask, kind):
    first = labels(ask())[0]
    pattern = {"exact": first, "glob": f"* {first.upper()} *", "regexp": rf"^\Q{first}\E$"}[kind]
    filtered = ask(dictionaries={"labelFilters": [{kind: [pattern]}]})
    assert first not in labels(filtered)
    assert members(filtered) == members(ask())


@pytest.mark.parametrize("words", [{"exact": ["red", "blue"]}, {"regexp": ["^(red|blu)"]}])
def test_word_filters_change_groups(ask, words):
    documents = [
        {"field": f"{colour} {colour} {colour} {colour} {thing} {extra}{colour[0]}"}
        for colour in ("Red", "Blue")
        for thing, extra in (("piano keys", "ab"), ("tractor wheels", "cd"))
    ]
    split = {"algorithm": BISECTING, "documents": documents, "clusterCount": 2}
    assert sorted(members(ask(**split))) == [[0, 1], [2, 3]]
    assert sorted(members(ask(**split, dictionaries={"wordFilters": [words]}))) == [[0, 2], [1, 3]]


@pytest.mark.parametrize(
    ("kind", "pattern", "rejected", "kept"),
    [
        ("exact", "Home Page", "Home Page", "home page"),
        ("glob", "home page", "Home PAGE", "Home Page Two"),
        ("glob", "official *", "Official", "Unofficial Site"),
        ("glob", "official +", "Official Web Site", "Official"),
        ("glob", "? site", "Web Site", "Official Web Site"),
        ("glob", '*? "Rating*" *?', "Top Rating* List", "Top rating* List"),
        ("regexp", "[0-9]{4}", "Cars of 1961", "Mark 2"),
        ("regexp", r"(?i)^\p{Alpha}+ PAGE$", "Home Page", "404 Page"),
        ("regexp", r"^[a-z&&[^x]]+$", "abc", "axc"),
        ("regexp", r"(?<w>\w+) \k<w>", "Bora Bora", "Bora Island"),
        ("regexp", r"\QC++\E", "C++ Books", "C Books"),
    ],
)
def test_filter_syntax(kind, pattern, rejected, kept):
    unwanted = Filter([{kind: [pattern]}], Budget())
    assert unwanted.rejects(rejected)
    assert not unwanted.rejects(kept)


@pytest.mark.parametrize(
    "given",
    [
        {"glob": ["*"]},
        {"glob": ["offici*"]},
        {"regexp": ["("]},
        {"regexp": ["a(?R)"]},
        {"regexp": ["((a{9999}){9999}){9999}"]},
        {"regexp": ["(?x)((a{9 999}) {9999}) {9999}"]},
        {"regexp": ["(" * 40 + "a" + ")+" * 40]},
    ],
)
def test_bad_patterns_are_refused(given):
    with pytest.raises(InputError):
        Filter([given], Budget())


def test_a_runaway_expression_is_stopped(ask, monkeypatch):
    monkeypatch.setattr("corymb_service.carrot2.filters.SECONDS", 0.1)
    documents = [{"field": "a" * 60 + "b"}]
    start = time.process_time()
    response = ask(documents=documents, dictionaries={"wordFilters": [{"regexp": ["^(a|aa)+$"]}]})
    assert time.process_time() - start < 10
    assert (response.status_code, response.json["type"]) == (422, "BAD_REQUEST")
    assert "time limit" in response.json["message"]


def test_list(client):
    listed = client.get("/service/list").json
    assert list(listed["algorithms"]) == [BISECTING, "Lingo", "STC"]
    assert listed["templates"]["bkmeans"] == {"language": "English", "algorithm": BISECTING}
    for language in listed["algorithms"]["Lingo"]:
        body = {"language": language, "documents": [{"field": "one text"}]}
        assert client.post("/service/cluster?template=stc", json=body).json == {"clusters": []}


def test_comments_switches_and_missing_documents(client):
    body = '/* a */ {"parameters": {"queryHint": "http://a/*b"} // c\n}'
    plain = client.post("/service/cluster?template=lingo&indent=no", data=body)
    assert plain.data == b'{"clusters":[]}\n'
    full = client.post("/service/cluster?template=lingo&indent&serviceInfo=YES", data=body)
    assert b"\n  " in full.data
    assert full.json["serviceInfo"].keys() == {"clusteringTimeMillis", "requestHandlingTimeMillis"}


@pytest.mark.parametrize(
    ("query", "body", "message"),
    [
        ("?template=lingo%3F%26other%3D1", "{", "Template not available: lingo?&other=1"),
        ("", "{", "Could not parse request body."),
        ("", {"extra": 1}, "Could not parse request body."),
        ("", {"documents": [{"views": 12}]}, "Could not parse request body."),
        ("", {"documents": ["text"]}, "Could not parse request body."),
        ("", {}, "Algorithm must not be empty."),
        ("", {"algorithm": "lingo"}, "Algorithm not available: lingo"),
        (
            "",
            {"algorithm": "STC", "parameters": {"maxClusters": "10"}},
            "Value at key 'maxClusters' should be an instance of 'Number', "
            "but encountered class 'String': '10'",
        ),
        (
            "",
            {"algorithm": "Lingo", "parameters": {"maxClusters": 10}},
            "Unrecognized extra attributes with keys: maxClusters",
        ),
        (
            "?template=lingo",
            {"parameters": {"desiredClusterCount": 101}},
            "Value must be <= 100: 101 (at key 'desiredClusterCount')",
        ),
        ("", {"algorithm": "STC"}, "Clustering language must not be empty."),
        ("?template=stc", {"language": "en"}, "Language not available: en"),
    ],
)
def test_errors(client, query, body, message):
    data = body if isinstance(body, str) else json.dumps(body)
    response = client.post(f"/service/cluster{query}", data=data)
    assert response.status_code == 400
    assert response.json == {"type": "BAD_REQUEST", "message": message}


def test_tuning_parameters_are_accepted_and_change_nothing(ask):
    tuned = ask(
        desiredClusterCount=30.0,
        clusterBuilder={"labelAssigner": {"@type": "SimpleLabelAssigner"}},
        matrixReducer={"factorizationFactory": {"factorizationQuality": "LOW"}},
        preprocessing={"wordDfThreshold": 2, "phraseDfThreshold": None},
    )
    assert tuned.json == ask().json


def test_the_docs_name_every_parameter():
    page = (Path(__file__).parents[3] / "docs/carrot2.md").read_text("utf-8")
    assert [name for kinds in ALGORITHMS.values() for name in kinds if name not in page] == []


def test_the_services_cache_and_limits_apply(make_client, monkeypatch):
    client = make_client(max_documents=10)
    path, few = "/service/cluster?template=lingo", {"documents": DOCUMENTS[:10]}
    refused = client.post(path, json={"documents": DOCUMENTS})
    assert refused.status_code == 422
    assert "max_documents" in refused.json["message"]
    first = client.post(path, json=few).json
    monkeypatch.setattr("corymb_service.api.routes.carrot2.clusters_for", None)
    assert client.post(path, json=few).json == first


def test_filters_leave_nothing_behind():
    def use(numbers):
        for number in numbers:
            Filter([{"regexp": [f"{number}{'x' * 2000}"]}], Budget())
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        assert use(range(2)) > use(range(2, 12)) - 10_000
    finally:
        tracemalloc.stop()
