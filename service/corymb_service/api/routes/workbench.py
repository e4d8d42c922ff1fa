"""The workbench's files. They hold no data, so they need no key."""

from pathlib import Path

from flask import Response, send_from_directory

import corymb_service
from corymb.report.page import ASSETS
from corymb_service.api import Call, route

WEB = Path(corymb_service.__file__).with_name("web")

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"
    ),
    "Referrer-Policy": "same-origin",
}


@route("GET", "/", access="open", listed=False)
def workbench(call: Call) -> Response:
    return _sent(WEB, "index.html")


@route("GET", "/web/<path:name>", access="open", listed=False)
def own_file(call: Call, name: str) -> Response:
    return _sent(WEB, name)


@route("GET", "/report/<path:name>", access="open", listed=False)
def shared_file(call: Call, name: str) -> Response:
    return _sent(ASSETS, name)


def _sent(folder: Path, name: str) -> Response:
    # Windows's registry may call a script plain text, which a browser will not run.
    kind = "text/javascript" if name.endswith(".js") else None
    response = send_from_directory(folder, name, mimetype=kind)
    response.headers.update(_HEADERS)
    return response
