import io

import openpyxl
import pytest

import corymb


@pytest.mark.parametrize("path", ["/", "/web/main.js", "/report/vendor/d3-hierarchy.LICENSE"])
def test_pages_need_no_key_and_carry_the_policy(make_client, path):
    with make_client(api_keys=["secret"]).get(path) as response:
        assert response.status_code == 200
        policy = response.headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy


@pytest.mark.parametrize("path", ["/web/none.js", "/web/../settings.py", "/report/%2e%2e/page.py"])
def test_only_the_pages_files_are_served(client, path):
    assert client.get(path).status_code == 404


def test_a_preview_is_plain_text_under_the_usual_names(client):
    documents = [
        {"Headline": "Storm &amp; <b>flood</b>", "link": "x", "published": "3 May 2025"},
        {"id": "b", "body": ["one", "two " * 400], "date": "soon"},
    ]
    first, second = client.post("/v1/preview", json=documents).json["documents"]
    assert first == {
        "id": 0,
        "title": "Storm & flood",
        "url": "x",
        "date": "2025-05-03T00:00:00+00:00",
    }
    assert second == {"id": "b", "text": "one" + " two" * 249 + "…"}


def test_a_stored_preview_uses_the_fields_of_its_batch(client):
    path = "/v1/collections/notes/documents"
    client.post(path, json={"documents": [{"id": 7, "remark": "Hello"}], "fields": ["remark"]})
    answer = client.post(f"{path}/preview", json={"ids": [8, "7"]}).json
    assert answer == {"documents": [{"id": 7, "text": "Hello"}]}


def test_a_workbook_has_each_rows_label(client):
    response = client.post("/v1/cluster/file?format=xlsx", json=client.get("/v1/example").json)
    assert response.headers["Content-Disposition"] == 'attachment; filename="groups.xlsx"'
    header, *rows = openpyxl.load_workbook(io.BytesIO(response.data)).active.values
    labels = {row[0]: row[header.index("label")] for row in rows}
    for cluster in corymb.cluster(corymb.example()).clusters:
        assert {labels[member] for member in cluster.documents} == {cluster.label}
