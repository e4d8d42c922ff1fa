"""A news site on loopback, whose pages each test writes."""

import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from xml.sax.saxutils import escape

import pytest


class Site(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.pages = {}
        self.requests = []  # each one's path and headers
        self.closing = threading.Event()
        self.hung_up = threading.Event()

    def page(self, path, body=b"", status=200, **headers):
        def answer(handler):
            fresh = "ETag" in headers and handler.headers["If-None-Match"] == headers["ETag"]
            handler.send_response(304 if fresh else status)
            for name, value in headers.items():
                handler.send_header(name.replace("_", "-"), value)
            handler.end_headers()
            handler.wfile.write(b"" if fresh else body)

        self.pages[path] = answer
        return self.url + path

    def feed(self, path, *items, title="The Post", **headers):
        """An RSS feed. Each item is a headline, or a dictionary of its elements."""
        items = [{"guid": one, "title": one} if isinstance(one, str) else one for one in items]
        elements = ("".join(f"<{k}>{escape(v)}</{k}>" for k, v in one.items()) for one in items)
        listed = "".join(f"<item>{one}</item>" for one in elements)
        text = f"<rss><channel><title>{title}</title>{listed}</channel></rss>"
        return self.page(path, text.encode(), **headers)

    def drip(self, path, start, drop):
        """Sends `start`, then `drop` after `drop` for as long as the client listens."""

        def answer(handler):
            handler.wfile.write(start)
            try:
                while not self.closing.wait(0.02):
                    handler.wfile.write(drop)
            except OSError:
                self.hung_up.set()

        self.pages[path] = answer
        return self.url + path


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers))
        with suppress(ConnectionError):
            self.server.pages.get(self.path, lambda _: self.send_error(404))(self)

    def log_message(self, *_):
        pass


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with Site() as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.closing.set()
        server.shutdown()
