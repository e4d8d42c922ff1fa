"""Collections over HTTP and by the command."""

import json
from urllib.parse import quote

import pytest
import requests

from servers import free_port

NEWS = "/v1/collections/news"
DOCUMENTS = [
    {"id": 1, "title": "Storm closes the harbour", "tags": ["weather"]},
    {"id": "https://a.example//x?y=1#z", "title": "Café reopens"},
    {"id": "get", "title": "An id like a route"},
]


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


def test_a_collection_s_life_over_http(database, client):
    added = client.post(f"{NEWS}/documents", json={"documents": DOCUMENTS})
    assert (added.status_code, added.json["added"]) == (200, 3)
    for document in DOCUMENTS:
        assert client.get(f"{NEWS}/documents/{quote(str(document['id']), '')}").json == document
    page = client.get(f"{NEWS}/documents?limit=2").json
    rest = client.get(f"{NEWS}/documents?cursor={page['next']}").json
    assert page["documents"] + rest["documents"] == DOCUMENTS
    assert lines(client.get(f"{NEWS}/export").text) == DOCUMENTS
    some = client.post(f"{NEWS}/documents/get", json={"ids": ["get", "absent", "1"]})
    assert some.json["documents"] == DOCUMENTS[::-2]

    assert client.put(NEWS, json={"retention_days": 30}).json["retention_days"] == 30
    assert [client.delete(f"{NEWS}/documents/1").status_code for _ in range(2)] == [204, 404]
    deleted = client.post(f"{NEWS}/documents/delete", json={"ids": ["get", 1]})
    assert deleted.json == {"deleted": 1, "size": 1}
    assert client.get("/v1/collections").json == {"collections": [client.get(NEWS).json]}
    assert client.delete(NEWS).status_code == 204
    for path in ("", "/documents", "/documents/1", "/export", "/feeds"):
        assert client.get(NEWS + path).status_code == 404


@pytest.mark.parametrize(
    ("method", "path", "body", "named"),
    [
        ("POST", "/documents", {"documents": [{"id": [1], "text": "x"}]}, "'id'"),
        ("POST", "/documents", {"documents": [], "feilds": "a"}, "'fields'"),
        ("POST", "/documents/delete", {}, "'ids'"),
        ("PUT", "", {"retention_days": 0}, "'retention_days'"),
        ("GET", "/documents?limit=1001", None, "'limit'"),
        ("GET", "%00", None, "'name'"),
    ],
)
def test_bad_requests_name_the_field(client, method, path, body, named):
    answer = client.open(NEWS + path, method=method, json=body)
    assert (answer.status_code, answer.mimetype) == (400, "application/problem+json")
    assert named in answer.json["detail"]


def test_a_database_that_is_down_gives_503(make_client):
    client = make_client(database_url=f"postgresql://me@127.0.0.1:{free_port()}/db")
    assert client.get(NEWS).status_code == client.get("/readyz").status_code == 503
    assert client.get("/healthz").status_code == 200


def test_an_acknowledged_batch_outlives_the_server(serve):
    server = serve(workers=1)
    url = f"{server.url}{NEWS}/documents"
    requests.post(url, json={"documents": DOCUMENTS}).raise_for_status()
    server.kill()
    server.start()
    assert requests.get(url).json()["documents"] == DOCUMENTS


def test_a_collection_s_life_by_the_command(database, run, tmp_path):
    def collection(*arguments, **keywords):
        result = run("collection", *arguments, **keywords)
        assert result.exit_code == 0, result.stderr
        return result.stdout

    sent = "\n".join(map(json.dumps, DOCUMENTS))
    assert collection("add", "news", "-", input=sent).startswith("3 added, 0 replaced")
    assert lines(collection("get", "news", "1")) == DOCUMENTS[:1]
    assert json.loads(collection("documents", "news", "--limit", 2))["documents"] == DOCUMENTS[:2]
    collection("export", "news", "-o", tmp_path / "news.jsonl")
    collection("add", "copy", tmp_path / "news.jsonl")
    assert lines(collection("export", "copy")) == DOCUMENTS
    assert collection("delete", "news", "1", "absent") == "1 deleted; 2 left.\n"
    collection("configure", "news", "--retention-days", 7)
    assert json.loads(collection("info", "news", "--format", "json"))["retention_days"] == 7
    collection("drop", "copy")
    assert [line.split()[:2] for line in collection("list").splitlines()[1:]] == [["news", "2"]]


def test_two_text_files_do_not_replace_each_other_line_by_line(run, tmp_path):
    for name in ("monday", "tuesday"):
        (tmp_path / f"{name}.txt").write_text(f"First on {name}\nSecond on {name}\n")
        result = run("collection", "add", "news", tmp_path / f"{name}.txt")
    assert result.stdout == "2 added, 0 replaced, 0 unchanged; 4 in all.\n"


def test_exporting_an_unknown_collection_spares_the_file(run, tmp_path):
    (backup := tmp_path / "backup.jsonl").write_text("Yesterday's")
    result = run("collection", "export", "nwes", "-o", backup)
    assert (result.exit_code, backup.read_text()) == (1, "Yesterday's")
    assert "no collection named 'nwes'" in result.stderr


def test_json_lines_are_not_saved_under_a_spreadsheets_name(run, tmp_path):
    run("collection", "add", "news", "-", input="Storm")
    result = run("collection", "export", "news", "-o", tmp_path / "news.xlsx")
    assert "not a .xlsx file" in result.stderr
    assert not (tmp_path / "news.xlsx").exists()


def test_search_results_are_stored_as_they_come_with_their_query(client):
    example = client.get("/v1/example").json
    stored = client.post("/v1/collections/zoo/documents", json=example).json
    assert stored["size"] == len(example["documents"])
