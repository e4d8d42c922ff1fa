import gzip
import io


def test_a_file_becomes_documents_that_cluster(client):
    table = "Export\n\nID;Title\n007;Solar panels\n008;Solar panel prices\n".encode("utf-16")
    answer = client.post("/v1/read?name=a.csv", data=table).json
    assert answer["documents"][0] == {"ID": "007", "Title": "Solar panels"}
    assert answer["fields"] == ["ID", "Title"]
    assert answer["notes"] == ["a.csv: the header is line 3; what stands above it is left out."]
    result = client.post("/v1/cluster", json={"documents": answer["documents"], "k": 1}).json
    assert result["clusters"][0]["documents"] == ["007", "008"]


def test_the_name_is_never_opened(client, tmp_path):
    (tmp_path / "private.txt").write_text("private")
    answer = client.post("/v1/read", query_string={"name": tmp_path / "private.txt"}, data=b"")
    assert answer.json["documents"] == []


def test_refusals_name_their_cause(make_client):
    client = make_client(max_documents=5, max_body_bytes=2000)
    for data, status, cause in [
        (b'{"title": "a"}\n{"title"', 400, "upload, line 2"),
        (b"text\n" * 7, 422, "limit of 5 documents"),
        (gzip.compress(b"a" * 3000), 422, "limit of 2,000 bytes"),
        ({"file": (io.BytesIO(b"a"), "a.txt")}, 415, "--data-binary"),
    ]:
        response = client.post("/v1/read", data=data)
        assert response.status_code == status
        assert cause in response.json["detail"]
