"""Responses of real engines, grouped as they come."""

import json
import urllib.error

import pytest

import corymb
from engines import Meilisearch, fetch
from servers import program

DOCUMENTS = list(corymb.example())


def groups(result):
    return {cluster["label"]: set(cluster["documents"]) for cluster in result["clusters"]}


def expected(ids):
    found = [document for document in DOCUMENTS if document["id"] in ids]
    assert len(found) > 40
    return groups(corymb.cluster(found, query="jaguar").to_dict())


def piped(run, response):
    done = run("cluster", "-", "--format", "json", input=response)
    assert done.exit_code == 0, done.output
    return groups(json.loads(done.stdout))


@pytest.fixture(scope="module")
def solr(solr):
    solr.index("plain", DOCUMENTS)
    return solr


def solr_ids(solr):
    found = json.loads(solr.search("plain", q="title:jaguar OR text:jaguar", rows=100, fl="id"))
    return {document["id"] for document in found["response"]["docs"]}


@pytest.mark.parametrize(
    "extra",
    [
        {},
        {"wt": "xml"},
        {"group": "true", "group__field": "id"},
        {"hl": "true", "hl__fl": "title,text"},
        # Nothing but ids is returned, so the text comes from the highlights.
        {"hl": "true", "hl__fl": "title,text", "hl__fragsize": 0, "hl__defaultSummary": "true"}
        | {"fl": "id,url"},
    ],
    ids=["json", "xml", "grouped", "highlighted", "highlights only"],
)
def test_solr_through_a_pipe(solr, run, extra):
    response = solr.search("plain", q="title:jaguar OR text:jaguar", rows=100, **extra)
    assert piped(run, response) == expected(solr_ids(solr))


def test_solr_over_http(solr, client):
    response = fetch(
        f"{solr.url}/plain/select", {"query": "title:jaguar OR text:jaguar", "limit": 100}
    )
    assert groups(client.post("/v1/cluster", data=response).json) == expected(solr_ids(solr))


def test_solr_dynamic_fields(solr, run):
    names = {"id": "id", "title": "title_t", "text": "body_txt_en", "url": "url_s"}
    solr.index("typed", [{names[key]: value for key, value in one.items()} for one in DOCUMENTS])
    response = solr.search("typed", q="title_t:jaguar", rows=100)
    ids = {document["id"] for document in json.loads(response)["response"]["docs"]}
    assert piped(run, response) == expected(ids)


def test_solr_error_is_reported(solr, run):
    with pytest.raises(urllib.error.HTTPError) as refused:
        solr.search("plain", q="nowhere:jaguar")
    done = run("cluster", "-", input=refused.value.read())
    assert done.exit_code == 1
    assert "undefined field nowhere" in done.stderr


def test_meilisearch(run, client):
    if not program("meilisearch"):
        pytest.skip("Meilisearch is not installed")
    renamed = [
        {"page_id": d["id"], "page": {k: d[k] for k in ("title", "text")}, "url": d["url"]}
        for d in DOCUMENTS
    ]
    with Meilisearch() as engine:
        engine.index("pages", renamed)
        response = engine.search("pages", q="jaguar", limit=100, attributesToHighlight=["*"])
        search = {"indexUid": "pages", "q": "jaguar", "limit": 100}
        twice = fetch(f"{engine.url}/multi-search", {"queries": [search, search]})
    wanted = expected({hit["page_id"] for hit in json.loads(response)["hits"]})
    assert piped(run, response) == piped(run, twice) == wanted
    assert groups(client.post("/v1/cluster", data=response).json) == wanted
