"""The OpenAPI document, and a page to read and try it that needs no network."""

from importlib.resources import files
from typing import Any

from flask import Response, send_from_directory

from corymb_service.api import Call, openapi, route

# Relative links, so that the page also works under a proxy's prefix.
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>corymb API</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="docs/swagger-ui.css">
<div id="api"></div>
<script src="docs/swagger-ui-bundle.js"></script>
<script src="docs/start.js"></script>
</html>
"""
_START = 'SwaggerUIBundle({url: "openapi.json", dom_id: "#api", tryItOutEnabled: true});'
_POLICY = (
    "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; "
    "frame-ancestors 'none'"
)


@route("GET", "/openapi.json", access="open", listed=False)
def specification(call: Call) -> Any:
    keys = bool(call.settings.api_keys or call.settings.read_only_keys)
    return openapi.document(call.app.routes.values(), keys)


@route("GET", "/docs", access="open", listed=False)
def page(call: Call) -> Response:
    return Response(_PAGE, mimetype="text/html", headers={"Content-Security-Policy": _POLICY})


@route("GET", "/docs/start.js", access="open", listed=False)
def start(call: Call) -> Response:
    return Response(_START, mimetype="text/javascript")


@route("GET", "/docs/<name>", access="open", listed=False)
def asset(call: Call, name: str) -> Response:
    return send_from_directory(str(files("flask_swagger_ui") / "dist"), name)
