"""Calls the Flask app on a request that has already arrived."""

import io
import sys
import time
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple
from urllib.parse import unquote

from flask import Flask
from werkzeug.wsgi import ClosingIterator

from corymb_service.api.app import ARRIVED
from corymb_service.api.call import INTERRUPT

Environ = dict[str, Any]


class Reply(NamedTuple):
    status: int
    headers: list[tuple[bytes, bytes]]
    body: bytes | ClosingIterator  # an iterator when the app streams


class Interrupted(BaseException):
    """The server stops a request's work. No handler of errors on the way is to answer for it."""


def environ_of(scope: Mapping[str, Any]) -> Environ:
    """An ASGI request's head, in plain values that can go to another process."""
    environ = {
        "REQUEST_METHOD": scope["method"],
        "PATH_INFO": unquote(scope["raw_path"].decode("latin-1"), "latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "SERVER_NAME": scope["server"][0],
        "SERVER_PORT": str(scope["server"][1]),
        "SERVER_PROTOCOL": f"HTTP/{scope['http_version']}",
        "REMOTE_ADDR": scope["client"][0] if scope["client"] else "",
        "wsgi.url_scheme": "http",
        ARRIVED: time.perf_counter(),
    }
    for name, value in scope["headers"]:
        key = name.decode("latin-1").upper().replace("-", "_")
        if key not in ("CONTENT_TYPE", "CONTENT_LENGTH"):
            key = f"HTTP_{key}"
        text = value.decode("latin-1")
        environ[key] = f"{environ[key]},{text}" if key in environ else text
    return environ


def set_body(environ: Environ, body: bytes) -> None:
    environ.pop("HTTP_TRANSFER_ENCODING", None)
    environ["CONTENT_LENGTH"] = str(len(body))
    environ["wsgi.input"] = io.BytesIO(body)
    environ["wsgi.input_terminated"] = True


def interruptible(environ: Environ, when: Callable[[], bool]) -> Environ:
    def interrupt() -> None:
        if when():
            raise Interrupted

    return environ | {INTERRUPT: interrupt}


def respond(app: Flask, environ: Environ, whole: bool = False) -> Reply:
    head: list[Any] = []

    def start_response(status: str, headers: Iterable[tuple[str, str]], _: object = None) -> Any:
        encoded = [(name.lower().encode(), value.encode("latin-1")) for name, value in headers]
        head[:] = int(status[:3]), encoded

    chunks = ClosingIterator(app(environ | {"wsgi.errors": sys.stderr}, start_response))
    status, headers = head
    if not whole and all(name != b"content-length" for name, _ in headers):
        return Reply(status, headers, chunks)
    try:
        return Reply(status, headers, b"".join(chunks))
    finally:
        chunks.close()
