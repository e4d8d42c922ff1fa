import json

import pytest

import corymb
from corymb_service import Collection

ZOO = "/v1/collections/zoo"
SUBJECTS = {
    "sea": "harbour ferry sailors tide anchor voyage",
    "food": "oven recipe butter garlic simmer onions",
    "space": "rocket orbit astronaut launch satellite moon",
}
ARTICLES = [
    {"id": f"{subject}-{a}-{b}-{c}", "text": f"{a}, {b}, {c}", "label": subject}
    for subject, text in SUBJECTS.items()
    for words in [text.split()]
    for a in words
    for b in words
    for c in words
    if a < b < c
]
NEW = [{"id": "x", "text": "The ferry left the harbour"}, {"id": "y", "text": "zorp"}]


@pytest.fixture
def zoo():
    collection = Collection("zoo")
    collection.add(ARTICLES)
    return collection


@pytest.fixture
def saved(tmp_path):
    def saved(records, name):
        (tmp_path / name).write_text(json.dumps(records))
        return tmp_path / name

    return saved


def steady(answer):
    return {name: value for name, value in answer.items() if name != "meta"}


def printed(run, *arguments):
    result = run(*arguments, "--format", "json")
    assert result.exit_code == 0, result.output
    return steady(json.loads(result.stdout))


def test_expansion_is_the_same_through_every_interface(zoo, client, run, saved):
    expected = steady(corymb.expand(ARTICLES, query="ferry", syntax="lucene").to_dict())
    body = {"documents": ARTICLES, "query": "ferry", "syntax": "lucene"}
    assert "harbour" in expected["query"]
    assert steady(zoo.expand("ferry", syntax="lucene").to_dict()) == expected
    assert steady(client.get(f"{ZOO}/expand?q=ferry&syntax=lucene").json) == expected
    assert steady(client.post("/v1/expand", json=body).json) == expected
    assert (
        printed(run, "expand", "ferry", saved(ARTICLES, "a.json"), "--syntax", "lucene") == expected
    )
    assert (
        run("expand", "ferry", "-c", "zoo", "--syntax", "lucene").stdout == expected["query"] + "\n"
    )
    assert "  harbour\n" in run("expand", "ferry", "-c", "zoo").stdout


def test_an_expansion_is_cached_until_the_next_write(database, zoo, client):
    def ask():
        answer = client.get(f"{ZOO}/expand?q=kraken").json
        return answer["meta"]["cached"], [term["term"] for term in answer["terms"]]

    assert [ask(), ask()] == [(False, ["kraken"]), (True, ["kraken"])]
    zoo.add([{"id": "k", "text": "kraken tentacle"}])
    assert ask() == (False, ["kraken", "tentacle"])
    zoo.delete("k")
    assert ask() == (False, ["kraken"])


def test_words_are_the_same_through_every_interface(zoo, client, run):
    words = corymb.word_clusters(ARTICLES)
    assert steady(client.get(f"{ZOO}/words").json) == steady(words.to_dict())
    assert printed(run, "words", "-c", "zoo") == steady(words.to_dict())
    assert client.get(f"{ZOO}/words?word=oven&limit=2").json == words.lookup("oven", 2)
    body = {"documents": ARTICLES}
    assert client.post("/v1/words?word=oven", json=body).json == words.lookup("oven")
    synonyms = words.synonyms(0.5)
    assert "garlic" in synonyms
    assert client.get(f"{ZOO}/synonyms?similarity=0.5").text == synonyms
    assert client.post("/v1/synonyms?similarity=0.5", json=body).text == synonyms
    assert run("words", "-c", "zoo", "--synonyms", "--similarity", 0.5).stdout == synonyms
    zoo.add(["kraken, tide", "kraken, anchor"])
    assert client.get(f"{ZOO}/words?word=kraken").json["neighbours"]


def test_routing_is_the_same_through_every_interface(zoo, client, run, saved):
    expected, new = steady(corymb.route(NEW, ARTICLES).to_dict()), saved(NEW, "new.json")
    assert (expected["clusters"][0]["label"], expected["unclustered"]) == ("sea", ["y"])
    assert steady(client.post(f"{ZOO}/route", json=NEW).json) == expected
    body = {"documents": NEW, "examples": ARTICLES}
    assert steady(client.post("/v1/route", json=body).json) == expected
    assert printed(run, "route", new, "-c", "zoo") == expected
    assert printed(run, "route", new, "--examples", saved(ARTICLES, "a.json")) == expected
    zoo.add([{"text": "zorp", "label": "odd"}])
    assert client.post(f"{ZOO}/route", json=NEW).json["unclustered"] == []


def test_topics_are_saved_and_take_in_later_documents(database, zoo, client, monkeypatch):
    assert client.get(f"{ZOO}/clusters").status_code == 404
    first = client.post(f"{ZOO}/clusters", json={"k": 3}).json
    assert steady(first) == steady(corymb.cluster(ARTICLES, k=3).to_dict())
    monkeypatch.delattr("corymb_service.lookups.topics.cluster_with")
    assert client.post(f"{ZOO}/clusters", json={"k": 3}).json["meta"]["cached"]
    assert steady(client.get(f"{ZOO}/clusters").json) == steady(first)

    (sea,) = (topic for topic in first["clusters"] if topic["representative"].startswith("sea"))
    (home,) = client.post(f"{ZOO}/clusters/assign", json=NEW).json["clusters"]
    assert (home["id"], home["label"], home["documents"]) == (sea["id"], sea["label"], ["x"])
    assert len(zoo) == len(ARTICLES)

    moved = ARTICLES[-1]["id"]
    zoo.add([*NEW, {"id": moved, "text": "sailors and their anchor"}])
    zoo.delete(sea["representative"])
    now = client.get(f"{ZOO}/clusters").json
    (grown,) = (topic for topic in now["clusters"] if topic["id"] == sea["id"])
    assert set(grown["documents"]) == {*sea["documents"], "x", moved} - {sea["representative"]}
    assert grown["representative"] in grown["documents"]
    assert now["unclustered"] == ["y"]
    assert sum(topic["size"] for topic in now["clusters"]) == len(zoo) - 1

    zoo.delete(article["id"] for article in ARTICLES)
    assert zoo.clusters().unclustered == ["x", "y"]
    assert client.post(f"{ZOO}/clusters/assign", json=NEW).status_code == 409


def test_the_topics_command(zoo, run, saved):
    assert len(printed(run, "topics", "zoo", "--k", 3, "--depth", 2)["clusters"]) == 3
    assert printed(run, "topics", "zoo", "--saved") == steady(zoo.clusters().to_dict())
    assert len(run("topics", "zoo", "--saved", "--format", "csv").stdout.splitlines()) == 61
    assert printed(run, "topics", "zoo", "--assign", saved(NEW, "n.json"))["unclustered"] == ["y"]


def test_interests_take_ids_or_documents_and_leave_no_trace(zoo, client, run, saved, monkeypatch):
    monkeypatch.delattr("corymb_service.cache.Cache.fetch")
    read, before = ARTICLES[:6] + ARTICLES[20:24], zoo.info()
    ids = [article["id"] for article in read]
    answer = client.post(f"{ZOO}/interests", json={"read": [*ids, "gone", 7]}).json
    assert [interest["documents"] for interest in answer["interests"]] == [ids[:6], ids[6:]]
    assert answer["meta"]["missing"] == ["gone", 7]
    assert len({one["id"] for one in answer["suggestions"]} - set(ids)) == 10
    assert printed(run, "interests", saved(read, "r.json"), "-c", "zoo") == steady(answer)
    by_text = zoo.interests([article["text"] for article in read]).to_dict()
    assert by_text["suggestions"] == answer["suggestions"]
    assert by_text["interests"][1]["documents"] == [6, 7, 8, 9]
    listed = client.post("/v1/interests", json={"read": read, "documents": ARTICLES}).json
    assert [interest["weight"] for interest in listed["interests"]] == [0.6, 0.4]
    assert zoo.info() == before


def test_a_position_is_never_taken_for_a_stored_id():
    collection = Collection("numbered")
    collection.add([{"id": 0, "text": "rocket orbit"}, {"id": 1, "text": "oven recipe"}])
    assert [one.id for one in collection.interests([{"text": "a hot oven"}]).suggestions] == [1]


def test_stories_that_were_read_are_not_suggested(zoo):
    zoo.add(
        {"id": f"{place}{number}", "title": f"{news} {ending}", "date": date}
        for place, news, date in [
            ("etna", "Etna volcano erupts over Sicily, Catania airport shut", "2025-01-01"),
            ("fuego", "Guatemala evacuates villages below Fuego volcano", "2025-06-01"),
        ]
        for number, ending in enumerate(["today", "again"])
    )
    stories = zoo.stories(limit=1000)["stories"]
    (fuego,) = (story["id"] for story in stories if "fuego0" in story["documents"])
    assert [one.id for one in zoo.interests(["etna0"], suggest="stories").suggestions] == [fuego]


@pytest.mark.parametrize(
    ("path", "body", "status", "named"),
    [
        (f"{ZOO}/expand", None, 400, "'q' is required"),
        (f"{ZOO}/expand?q=+", None, 400, "'q'"),
        ("/v1/collections/none/expand?q=a", None, 404, "'none'"),
        (f"{ZOO}/words?k=0", None, 400, "'k'"),
        (f"{ZOO}/clusters/assign", NEW, 404, "Cluster it first"),
        (f"{ZOO}/route?labels=team", NEW, 400, "'team'"),
        (f"{ZOO}/interests", {"read": "a"}, 400, "'read'"),
        (f"{ZOO}/interests", {"read": [{"prose": "a b"}]}, 400, "'fields'"),
        (f"{ZOO}/interests", {"read": [[1]]}, 400, "Document 0"),
        (f"{ZOO}/interests", {"read": [1] * 1001}, 422, "limit of 1000"),
        ("/v1/route", {"documents": NEW}, 400, "'examples'"),
        ("/v1/expand", NEW, 400, "'query' is required"),
    ],
)
def test_bad_requests(zoo, client, path, body, status, named):
    response = client.get(path) if body is None else client.post(path, json=body)
    assert response.status_code == status
    assert named in response.json["detail"]


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("expand ferry", "--collection"),
        ("expand ferry -c none", "no collection named"),
        ("expand ferry -c zoo --language de", "--language applies to files"),
        ("route new.csv", "--examples"),
        ("topics zoo --saved --k 2", "exclude each other"),
        ("interests a --among b --suggest stories", "needs --collection"),
    ],
)
def test_bad_commands(zoo, run, line, named):
    result = run(*line.split())
    assert result.exit_code
    assert named in result.stderr
