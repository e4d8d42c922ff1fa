"""The OpenAPI document, from the routes' declarations."""

import inspect
import re
from collections.abc import Iterable
from typing import Any

import corymb
from corymb.options.base import Options
from corymb_service.api.routing import Route
from corymb_service.api.schemas import BYTES, COMPONENTS, COUNT, PROBLEM, TEXT, record
from corymb_service.text_options import Schema, local, schemas

_PARAMETER = re.compile(r"<(?:(\w+)(?:\(.*?\))?:)?(\w+)>")
_SCHEMES = {name: {"type": "http", "scheme": name} for name in ("bearer", "basic")}
_ERRORS = {
    "4XX": "The request is wrong (400), not allowed (401, 403), names nothing (404), "
    "or is past a limit (413, 422, 429).",
    "503": "The service is overloaded, or a part of it is down. Wait for `Retry-After` seconds.",
}


def document(routes: Iterable[Route], keys: bool) -> dict[str, Any]:
    paths: dict[str, dict[str, Any]] = {}
    for route in sorted(routes, key=lambda route: (route.path != "/v1/cluster", route.path)):
        if route.listed:
            operations = paths.setdefault(_PARAMETER.sub(r"{\2}", route.path), {})
            operations[route.method.lower()] = _operation(route, keys)
    return {
        "openapi": "3.1.0",
        "info": {"title": "corymb", "version": corymb.__version__, "description": corymb.__doc__},
        "paths": paths,
        "components": {"schemas": COMPONENTS, "securitySchemes": _SCHEMES},
    }


def _operation(route: Route, keys: bool) -> dict[str, Any]:
    summary, _, description = (inspect.getdoc(route.view) or "").partition("\n\n")
    tag = route.view.__module__.rpartition(".")[2]
    model = route.options or Options
    options = {name: one for name, one in schemas(model).items() if name not in local(model)}
    required = [name for name in options if model.model_fields[name].is_required()]
    parameters = [
        {"name": name, "in": "path", "required": True, "schema": COUNT if kind == "int" else TEXT}
        for kind, name in _PARAMETER.findall(route.path)
    ]
    operation: dict[str, Any] = {
        "operationId": f"{tag}_{route.view.__name__}",
        "tags": [tag],
        "summary": summary,
        "description": description,
        "parameters": parameters,
        "responses": _responses(route),
    }
    if route.body is BYTES:
        operation["requestBody"] = {"content": {"application/octet-stream": {"schema": BYTES}}}
    if route.body is BYTES or not (route.body or route.example):
        parameters += [_in_query(name, one, name in required) for name, one in options.items()]
    else:
        body = route.body or record()
        schema = record(body["properties"] | options) | {"required": body["required"] + required}
        content = {"schema": schema} | ({"example": route.example} if route.example else {})
        operation["requestBody"] = {"required": True, "content": {"application/json": content}}
    if keys and route.needs != "open":
        operation["security"] = [{name: []} for name in _SCHEMES]
    return operation


def _in_query(name: str, schema: Schema, required: bool) -> dict[str, Any]:
    """A query string has no null: an option is just left out."""
    plain = {key: value for key, value in schema.items() if value is not None}
    kinds = [kind for kind in plain.pop("anyOf", []) if kind.get("type") != "null"]
    plain |= {"anyOf": kinds} if len(kinds) > 1 else next(iter(kinds), {})
    description = plain.pop("description", "")
    return {
        "name": name,
        "in": "query",
        "required": required,
        "description": description,
        "schema": plain,
    }


def _responses(route: Route) -> dict[str, Any]:
    answer: dict[str, Any] = {"description": "Done."}
    if route.status != 204:
        usual, *others = (
            [route.media_type] if isinstance(route.media_type, str) else route.media_type
        )
        answer["content"] = {usual: {"schema": route.returns or {}}} | {one: {} for one in others}
    error: dict[str, Any] = {"application/problem+json": {"schema": PROBLEM}}
    if route.error:
        error = {"application/json": {"schema": {"type": "object"}}}
    errors = {status: {"description": text, "content": error} for status, text in _ERRORS.items()}
    return {str(route.status): answer} | errors
