import json
import logging

from corymb_service.logs import JsonFormatter, PlainFormatter


def test_a_failure_is_logged_without_its_message(client, monkeypatch, caplog):
    def fail(documents, options):
        raise KeyError(documents[0])

    monkeypatch.setattr("corymb_service.api.routes.cluster.cluster_with", fail)
    caplog.set_level(logging.INFO)
    caplog.handler.setFormatter(JsonFormatter())
    response = client.post(
        "/v1/cluster?query=private", json=["private words"], headers={"X-Request-Id": "trace-1"}
    )
    failure, request = map(json.loads, caplog.text.splitlines())
    assert (response.status_code, response.json["request_id"]) == (500, "trace-1")
    assert failure["request_id"] == request["request_id"] == "trace-1"
    assert failure["error"][-1] == "builtins.KeyError"
    assert failure["error"][-2].endswith("in fail")
    assert (request["route"], request["status"]) == ("/v1/cluster", 500)
    plain = "".join(map(PlainFormatter().format, caplog.records))
    assert "private" not in caplog.text + plain + response.text


def test_an_unsafe_request_id_is_replaced(client):
    given = client.get("/healthz", headers={"X-Request-Id": '"<a b>'}).headers["X-Request-Id"]
    assert given.isalnum()
