import json

import pytest

import corymb
from corymb.errors import InputError
from corymb.readers import from_response, read_bytes

ROWS = [{key: one[key] for key in ("id", "title", "text")} for one in corymb.example()]


def elasticsearch(hit):
    return {"took": 1, "hits": {"total": 61, "hits": [{"_id": r["id"]} | hit(r) for r in ROWS]}}


def typesense_hits(rows):
    return [
        {"document": row, "highlight": {"title": {"snippet": "<mark>x</mark>"}}} for row in rows
    ]


WITHOUT_QUERY = {
    "source": elasticsearch(lambda r: {"_source": r | {"id": 1}, "highlight": {"text": ["x"]}}),
    "nested": elasticsearch(
        lambda r: {
            "_source": {
                "page": {"title": {"en": r["title"]}, "body": [r["text"]]},
                "site": {"owner": {"name": "Example", "description": "Not the text"}},
            }
        }
    ),
    "fields": elasticsearch(
        lambda r: {"fields": {"page.title": [r["title"]], "body": [r["text"]]}}
    ),
    "highlighted once": elasticsearch(
        lambda r: (
            {"_source": {"name": r["title"], "blurb": r["text"], "colour": "red"}}
            | ({"highlight": {"blurb": ["<em>x</em>"]}} if r is ROWS[3] else {})
        )
    ),
    "multi-search": {"responses": [elasticsearch(lambda r: {"_source": r})] * 2},
}
WITH_QUERY = {
    "solr": {
        "responseHeader": {"params": {"q": "{!edismax}title:(jaguar)^2 -lang:de"}},
        "response": {"docs": [{"sku": row["id"], "title_t": [row["title"]]} for row in ROWS]},
        "highlighting": {row["id"]: {"content": [row["text"]]} for row in ROWS},
    },
    "meilisearch": {"hits": [r | {"_formatted": {"title": "x"}} for r in ROWS], "query": "jaguar"},
    "typesense": {"found": 61, "request_params": {"q": "jaguar"}, "hits": typesense_hits(ROWS)},
    "typesense grouped": {
        "request_params": {"q": "jaguar"},
        "grouped_hits": [{"hits": typesense_hits(ROWS[:9])}, {"hits": typesense_hits(ROWS[9:])}],
    },
    "carrot2": {"clusters": [{"phrases": ["Cars"]}], "documents": ROWS, "query": "jaguar"},
}


@pytest.mark.parametrize("name", WITHOUT_QUERY | WITH_QUERY)
def test_a_response_holds_the_same_documents(name):
    response = (WITHOUT_QUERY | WITH_QUERY)[name]
    records = read_bytes(json.dumps(response, indent=1).encode())
    assert [one[:3] for one in records.documents()] == [tuple(row.values()) for row in ROWS]
    assert records.query == ("jaguar" if name in WITH_QUERY else None)
    assert corymb.cluster(response, query="jaguar") == corymb.cluster(ROWS, query="jaguar")


def test_searxng():
    result = {"url": "https://example.org/7", "title": "Pups", "content": "", "engines": ["a"]}
    records = from_response({"query": "seal", "results": [result], "answers": []})
    assert records.query == "seal"
    assert records.documents()[0][:4] == (0, "Pups", "", "https://example.org/7")


@pytest.mark.parametrize(
    "response",
    [
        {"hits": {"total": 0, "hits": []}},
        {"responseHeader": {}, "response": {"docs": []}},
        {"query": "seal", "results": []},
        {"query": "seal", "hits": []},
        {"found": 0, "hits": []},
    ],
)
def test_a_search_that_found_nothing(response):
    assert from_response(response) == []


def test_fields_reach_into_hits():
    source = {"title": "No", "faq": [{"ask": "Why?"}, {"ask": "How?"}]}
    records = from_response({"hits": {"hits": [{"_id": "7", "_source": source}]}})
    assert records.documents(["faq.ask"])[0][:3] == ("7", "", "Why?\n\nHow?")


def test_two_indexes_may_share_an_id():
    hits = [{"_index": index, "_id": "7", "_source": {"title": index}} for index in "ab"]
    assert [row["id"] for row in from_response({"hits": {"hits": hits}})] == ["a/7", "b/7"]


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("*:*", None),
        ('+a.b:"grey seal"~2 AND year:[1 TO 2]', "grey seal"),
        ("C++ x-ray", "C++ x-ray"),
    ],
)
def test_operators_are_not_the_query(query, words):
    response = {"responseHeader": {"params": {"q": query}}, "response": {"docs": []}}
    assert from_response(response).query == words


@pytest.mark.parametrize(
    "response",
    [
        {"error": {"root_cause": [{"reason": "no such index"}]}, "status": 404},
        {"responseHeader": {"status": 400}, "error": {"msg": "no such index", "code": 400}},
        {"message": "no such index", "code": "x", "type": "invalid_request", "link": "x"},
        {"message": "no such index"},
        {"results": [{"found": 0, "hits": []}, {"code": 404, "error": "no such index"}]},
    ],
)
def test_an_engines_error_is_not_a_document(response):
    with pytest.raises(InputError, match="answered with an error: no such index"):
        from_response(response)
