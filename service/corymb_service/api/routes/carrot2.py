"""Carrot2's protocol, so that its clients can move by changing their URL."""

import time
from typing import Any

from flask import Response

from corymb.writers.formats import as_json
from corymb_service.api import Call, question, route
from corymb_service.api.schemas import COUNT, NUMBER, TEXT, array, record
from corymb_service.carrot2.clusters import clusters_for
from corymb_service.carrot2.parameters import ALGORITHMS
from corymb_service.carrot2.requests import LANGUAGES, TEMPLATES, read_request

OBJECT = {"type": "object"}
REQUEST = record(
    {
        "algorithm": {"enum": list(ALGORITHMS)},
        "language": {"enum": list(LANGUAGES)},
        "parameters": OBJECT,
        "documents": array(OBJECT | {"additionalProperties": {"anyOf": [TEXT, array(TEXT)]}}),
    }
)
CLUSTER = record(labels=array(TEXT), documents=array(COUNT), clusters=array(OBJECT), score=NUMBER)
EXAMPLE = {
    "algorithm": "Lingo",
    "language": "English",
    "parameters": {"queryHint": "seal"},
    "documents": [
        {"title": "Grey seal pups"},
        {"title": "Seal pups are born on ice"},
        {"title": "A wax seal for letters"},
        {"title": "Wax seal stamps"},
    ],
}


def _error(status: int, message: str) -> dict[str, str]:
    return {"type": "BAD_REQUEST" if status < 500 else "UNHANDLED_ERROR", "message": message}


@question(
    "/service/cluster",
    body=REQUEST,
    example=EXAMPLE,
    returns=record(clusters=array(CLUSTER)),
    error=_error,
)
def cluster(call: Call) -> Response:
    """Group documents, in Carrot2's protocol.

    The query string may hold `template`, `indent` and `serviceInfo`.
    """
    clustering = 0.0

    def compute() -> Any:
        nonlocal clustering
        request = read_request(call.body, call.request.args.get("template"))
        call.check_limits([one.title + one.text for one in request.documents])
        start = time.perf_counter()
        clusters = clusters_for(request)
        clustering = time.perf_counter() - start
        return {"clusters": clusters}

    answer = call.cached(compute)
    if _is_on(call, "serviceInfo"):
        answer["serviceInfo"] = {
            "clusteringTimeMillis": round(1000 * clustering),
            "requestHandlingTimeMillis": round(1000 * (time.perf_counter() - call.started)),
        }
    return _reply(call, answer)


@route("GET", "/service/list", returns=record(algorithms=OBJECT, templates=OBJECT), error=_error)
def components(call: Call) -> Response:
    """List the algorithms, languages and templates of Carrot2's protocol."""
    algorithms = {name: list(LANGUAGES) for name in ALGORITHMS}
    return _reply(call, {"algorithms": algorithms, "templates": TEMPLATES})


def _is_on(call: Call, name: str) -> bool:
    return call.request.args.get(name, "off").lower() in ("", "yes", "true", "on", "enabled")


def _reply(call: Call, answer: Any) -> Response:
    body = as_json(answer, _is_on(call, "indent"))
    return Response(body, content_type="application/json; charset=UTF-8")
