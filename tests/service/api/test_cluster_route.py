import gzip
import json

import pytest

import corymb
from corymb_service.api.schemas import EXAMPLE

TEXTS = [document["title"] for document in EXAMPLE["documents"]]


def members(response):
    assert response.status_code == 200, response.text
    return sorted(sorted(cluster["documents"]) for cluster in response.json["clusters"])


def refusal(response, status):
    assert (response.status_code, response.json["status"]) == (status, status)
    assert response.mimetype == "application/problem+json"
    assert response.json["request_id"] == response.headers["X-Request-Id"]
    return response.json["detail"]


def test_gives_the_librarys_result(client):
    answer = client.post("/v1/cluster", json=EXAMPLE).json
    expected = corymb.cluster(**EXAMPLE).to_dict()
    for result in (answer, expected):
        del result["meta"]["took_ms"]
    assert answer == expected
    assert len(answer["clusters"]) == 2


@pytest.mark.parametrize(
    "sending",
    [
        {"data": json.dumps(EXAMPLE)},
        {"data": json.dumps(EXAMPLE), "content_type": "application/x-www-form-urlencoded"},
        {"data": json.dumps(EXAMPLE).encode("utf-8-sig")},
        {"data": json.dumps(EXAMPLE).encode("utf-16")},
        {
            "data": gzip.compress(json.dumps(EXAMPLE).encode()),
            "headers": {"Content-Encoding": "gzip"},
        },
        {"json": EXAMPLE["documents"], "query_string": "query=jaguar&k=2&fields=title,id"},
    ],
)
def test_takes_the_body_as_clients_send_it(client, sending):
    assert members(client.post("/v1/cluster", **sending)) == [["a", "b"], ["c", "d"]]


def test_takes_an_engines_response_as_the_body_or_as_its_documents(client):
    response = {"hits": EXAMPLE["documents"], "query": "jaguar", "limit": 20}
    expected = client.post("/v1/cluster", json=EXAMPLE | {"k": 3}).json["clusters"]
    for path, body in [
        ("/v1/cluster?k=3", response),
        ("/v1/cluster", response | {"k": 3}),
        ("/v1/cluster", {"documents": response, "k": 3}),
        ("/v1/cluster?k=3", {"response": {"docs": EXAMPLE["documents"]}, "query": "jaguar"}),
    ]:
        assert client.post(path, json=body).json["clusters"] == expected


def test_takes_solrs_xml_with_its_query(client):
    one = '<doc><str name="id">{id}</str><str name="title">{title}</str></doc>'
    response = (
        '<response><lst name="responseHeader"><lst name="params"><str name="q">jaguar</str></lst>'
        f'</lst><result name="response">{"".join(map(one.format_map, EXAMPLE["documents"]))}'
        "</result></response>"
    )
    expected = client.post("/v1/cluster", json=EXAMPLE).json["clusters"]
    assert client.post("/v1/cluster", data=response).json["clusters"] == expected


def test_ids_come_back_as_given_also_from_the_cache(client):
    ids = [2**70 + 1, "007", 1.5, "half \ud83d"]
    documents = [{"id": id, "text": f"{text} \ud83d"} for id, text in zip(ids, TEXTS, strict=True)]
    for _ in range(2):
        answer = client.post("/v1/cluster", json={"documents": documents, "k": 1}).json
        assert set(answer["clusters"][0]["documents"]) == set(ids)


@pytest.mark.parametrize(
    ("query", "body", "named"),
    [
        ("", "", "not JSON"),
        ("", '{"documents": [', "not JSON"),
        ("", b"\xff\xfe\xfd", "not JSON"),
        ("", "3", "'documents'"),
        ("", '{"texts": ["a"]}', "'documents'"),
        ("", '{"documents": "a"}', "'documents'"),
        ("", '{"documents": [], "k": true}', "'k' takes"),
        ("", '{"documents": [], "threshold": NaN}', "'threshold' takes"),
        ("", '{"documents": [], "metod": "average"}', "Did you mean 'method'"),
        ("k=2.5", "[]", "'k' takes"),
        ("kk=2", "[]", "Unknown option 'kk'"),
        ("vectors=encoder&encoder=/etc", "[]", "operator's setting"),
        ("", '{"documents": [], "vectors": "encoder", "encoder": "a/b"}', "operator's setting"),
    ],
)
def test_bad_input_names_its_cause(client, query, body, named):
    assert named in refusal(client.post(f"/v1/cluster?{query}", data=body), 400)


def test_the_encoder_is_the_operators(make_client, tmp_path):
    client = make_client(encoder=str(tmp_path))
    assert tmp_path.name in refusal(client.post("/v1/cluster?vectors=encoder", json=TEXTS), 400)


def test_wrong_paths_and_methods_are_problems_too(client):
    assert "/docs" in refusal(client.get("/v1/nothing"), 404)
    assert "POST" in refusal(client.get("/v1/cluster"), 405)
    assert "POST" in client.get("/v1/cluster").headers["Allow"]


@pytest.mark.parametrize(
    ("setting", "value", "status"),
    [
        ("max_body_bytes", 100, 413),
        ("max_documents", 3, 422),
        ("max_document_bytes", 40, 422),
        ("max_request_seconds", 1e-9, 422),
    ],
)
def test_a_limit_is_named(make_client, setting, value, status):
    response = make_client(**{setting: value}).post("/v1/cluster?method=kmeans&k=2", json=TEXTS)
    assert setting in refusal(response, status)


def test_a_compressed_body_is_checked_and_bounded(make_client):
    def send(body, encoding="gzip"):
        client = make_client(max_body_bytes=10_000)
        return client.post("/v1/cluster", data=body, headers={"Content-Encoding": encoding})

    assert "Decompressed" in refusal(send(gzip.compress(b" " * 1_000_000)), 413)
    assert "cut off" in refusal(send(gzip.compress(b"[]")[:-4]), 400)
    assert "Content-Encoding" in refusal(send(b"[]"), 400)
    assert "gzip" in refusal(send(b"[]", "br"), 415)


@pytest.mark.parametrize("start", ['["a", ', '["\\ud83d", '])
def test_nesting_is_bounded(client, start):
    assert "nesting" in refusal(client.post("/v1/cluster", data=start + "[" * 100_000), 422)
