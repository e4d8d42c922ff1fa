"""One download, held to a size, a total deadline and, if asked, public addresses."""

import codecs
import os
import socket
import threading
import time
from concurrent.futures import Future
from contextlib import suppress
from email.message import Message
from email.utils import parsedate_to_datetime
from typing import Any, NamedTuple

import requests
from requests.adapters import HTTPAdapter
from requests_hardened.ip_filter import InvalidIPAddress, filter_host
from requests_hardened.ip_filter_adapter import IPFilterAdapter
from urllib3.exceptions import HTTPError
from urllib3.util import parse_url

from corymb import __version__
from corymb_service.feeds import MAX_BYTES

MAX_REDIRECTS = 10
LONGEST_PAUSE = 7 * 86_400

_HEADERS = {
    "User-Agent": f"corymb/{__version__}",
    "Accept": "application/atom+xml, application/rss+xml, application/feed+json, */*;q=0.5",
}


class FetchError(Exception):
    """Why a fetch failed, in a sentence that quotes neither the URL nor the answer."""

    def __init__(self, reason: str, retry_after: float | None = None) -> None:
        super().__init__(reason)
        self.retry_after = retry_after


class PrivateAddressError(FetchError):
    def __init__(self) -> None:
        super().__init__(
            "It leads to a loopback, private or link-local address. "
            "The operator can allow those with CORYMB_ALLOW_PRIVATE_FEEDS."
        )


class Download(NamedTuple):
    body: bytes | None  # None if it has not changed
    url: str  # after redirects
    etag: str | None
    last_modified: str | None
    charset: str | None = None  # if the server names one that exists


def is_private(url: str) -> bool:
    """Looks the host up without connecting. An unknown host is left for the fetch to report."""
    try:
        filter_host((parse_url(url).host or "").strip("[]"), 80, allow_loopback=False)
    except InvalidIPAddress:
        return True
    except (requests.RequestException, ValueError):
        pass
    return False


def fetch(
    url: str,
    *,
    seconds: float,
    allow_private: bool,
    etag: str | None = None,
    last_modified: str | None = None,
) -> Download:
    """A socket's timeout starts again with each byte, so this waits on a thread instead."""
    session = _Session(allow_private)
    headers = {**_HEADERS, "If-None-Match": etag, "If-Modified-Since": last_modified}
    outcome: Future[Download] = Future()

    def work() -> None:
        try:
            with session:
                outcome.set_result(_download(session, url, headers, seconds))
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    try:
        return outcome.result(seconds)
    except InvalidIPAddress:
        raise PrivateAddressError from None
    except (TimeoutError, requests.Timeout):
        raise FetchError(f"It did not arrive within {seconds:g} seconds.") from None
    except (OSError, HTTPError, ValueError) as error:
        raise FetchError(_explain(error)) from None
    finally:
        session.hang_up()


class _Session(requests.Session):
    """Keeps hold of its sockets, so that another thread can end a read that never would."""

    def __init__(self, allow_private: bool) -> None:
        super().__init__()
        self.max_redirects = MAX_REDIRECTS
        self._sockets: list[socket.socket] = []
        self._hung_up = False
        if not allow_private:
            # A proxy would look the name up again, and .netrc holds the operator's passwords.
            self.trust_env = False
            self.verify = os.environ.get("REQUESTS_CA_BUNDLE") or True
        for scheme in ("http", "https"):
            # The filter checks each hop, and connects to the very address that it checked.
            adapter = HTTPAdapter() if allow_private else IPFilterAdapter(scheme == "https")
            self.mount(f"{scheme}://", self._watched(adapter))

    def hang_up(self) -> None:
        self._hung_up = True
        while self._sockets:
            with suppress(IndexError, OSError), self._sockets.pop() as held:
                held.shutdown(socket.SHUT_RDWR)

    def _hold(self, opened: socket.socket) -> socket.socket:
        self._sockets.append(opened.dup())  # TLS takes the original over
        if self._hung_up:
            self.hang_up()
        return opened

    def _watched(self, adapter: Any) -> Any:
        find_pool, hold = adapter.get_connection_with_tls_context, self._hold

        def watched_pool(*args: Any, **keywords: Any) -> Any:
            pool = find_pool(*args, **keywords)

            class Connection(type(pool).ConnectionCls):  # type: ignore[misc]
                def _new_conn(self) -> socket.socket:
                    return hold(super()._new_conn())

            pool.ConnectionCls = Connection
            return pool

        adapter.get_connection_with_tls_context = watched_pool
        return adapter


def _download(session: _Session, url: str, headers: dict[str, Any], seconds: float) -> Download:
    hooks = {"response": _skip_redirect_body}
    with session.get(url, headers=headers, stream=True, timeout=seconds, hooks=hooks) as response:
        status = response.status_code
        known = headers["If-None-Match"], headers["If-Modified-Since"]
        if status == 304 and any(known):
            return Download(None, response.url, *known)
        if not 200 <= status < 300:
            pause = _pause(response.headers.get("Retry-After", ""))
            raise FetchError(f"The server answered with HTTP status {status}.", pause)
        body = bytearray()
        for part in response.iter_content(2**16):  # counted after decompression
            body += part
            if len(body) > MAX_BYTES:
                raise FetchError(f"It is larger than the limit of {MAX_BYTES // 2**20} MiB.")
        tags = (response.headers.get(name, "") for name in ("ETag", "Last-Modified"))
        etag, modified = (tag if tag and tag.isprintable() else None for tag in tags)
        return Download(bytes(body), response.url, etag, modified, _charset(response))


def _charset(response: requests.Response) -> str | None:
    """Not `response.encoding`, which takes any text without a charset for Latin-1."""
    header = Message()
    header["Content-Type"] = response.headers.get("Content-Type", "")
    try:
        name = codecs.lookup(header.get_content_charset("")).name
    except (LookupError, ValueError):
        return None
    return "cp1252" if name == "iso8859-1" else name  # as browsers read it


def _skip_redirect_body(response: requests.Response, **_: Any) -> None:
    """Requests would read it all, whatever its size."""
    if response.is_redirect:
        response.close()


def _pause(header: str) -> float | None:
    """Retry-After holds either seconds or a date."""
    try:
        if header.strip().isdigit():
            return min(float(header), LONGEST_PAUSE)
        return min(parsedate_to_datetime(header).timestamp() - time.time(), LONGEST_PAUSE)
    except (ValueError, OverflowError):
        return None


def _explain(error: BaseException) -> str:
    if isinstance(error, requests.TooManyRedirects):
        return f"It redirects more than {MAX_REDIRECTS} times."
    if isinstance(error, ValueError):
        return "It leads to an address that is not a valid http or https URL."
    cause = error
    while deeper := cause.__cause__ or cause.__context__:
        cause = deeper
    if isinstance(cause, socket.gaierror):
        return "Its host name was not found."
    if isinstance(cause, OSError) and cause.strerror:
        return f"The connection failed: {cause.strerror}."
    return "The server's answer was cut off or garbled."
