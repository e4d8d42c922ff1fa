"""Who may ask what: keys, their rates, and web pages."""

import hashlib
import hmac
from collections.abc import Mapping
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from flask import Response
from werkzeug.datastructures import Authorization, WWWAuthenticate
from werkzeug.exceptions import Forbidden, Unauthorized

from corymb_service.addresses import is_loopback
from corymb_service.api.rate import Rate
from corymb_service.api.routing import Access
from corymb_service.redis_link import RedisLink
from corymb_service.settings import Settings

Environ = Mapping[str, Any]

_PREFLIGHT = {
    "Access-Control-Allow-Methods": "GET, POST, PUT, PATCH, DELETE",
    "Access-Control-Allow-Headers": "Authorization, Content-Type, Content-Encoding, X-Request-Id",
    "Access-Control-Max-Age": "7200",
}


class Key(NamedTuple):
    digest: bytes  # all of one length, so that a comparison's time tells nothing
    writes: bool
    rate: Rate


def _digest(key: str) -> bytes:
    return hashlib.sha256(key.encode(errors="replace")).digest()


class Gate:
    def __init__(self, settings: Settings, redis: RedisLink | None) -> None:
        self._origins = {origin.lower().rstrip("/") for origin in settings.cors_origins}
        # A key in both lists is read-only: it may well be in a web page.
        rights = dict.fromkeys(settings.api_keys, True)
        rights |= dict.fromkeys(settings.read_only_keys, False)
        self._keys = [
            Key(_digest(key), writes, Rate(_digest(key), settings.rate_per_minute, redis))
            for key, writes in rights.items()
        ]

    def admit(self, environ: Environ, access: Access) -> None:
        if key := self.identify(environ, access):
            key.rate.count()

    def identify(self, environ: Environ, access: Access) -> Key | None:
        """The request's key, if it needs one. Raises unless the request is allowed."""
        if not self._keys:
            _require_loopback(environ)
            if access != "open":
                self._refuse_foreign_page(environ)
            return None
        if access == "open":
            return None
        given = Authorization.from_header(environ.get("HTTP_AUTHORIZATION"))
        basic = given is not None and given.type == "basic"
        key = self._find(environ, given)
        if basic:  # a browser remembers such a password, and adds it for any page
            self._refuse_foreign_page(environ)
        if access == "write" and not key.writes:
            raise Forbidden("This key is read-only.")
        return key

    def _find(self, environ: Environ, given: Authorization | None) -> Key:
        scheme, _, token = environ.get("HTTP_AUTHORIZATION", "").partition(" ")
        if given and given.type == "basic":
            token = given.password or ""
        elif scheme.lower() != "bearer":
            token = ""
        digest = _digest(token.strip())
        if found := [key for key in self._keys if hmac.compare_digest(key.digest, digest)]:
            return found[0]
        # Some clients send a URL's password only when asked, but a browser would show a dialog.
        from_page = any(f"HTTP_{name}" in environ for name in ("ORIGIN", "REFERER"))
        schemes = ["bearer"] if from_page or scheme.lower() == "bearer" else ["basic", "bearer"]
        raise Unauthorized(
            "The key is not known." if token else "Send a key as 'Authorization: Bearer KEY'.",
            www_authenticate=[WWWAuthenticate(name, {"realm": "corymb"}) for name in schemes],
        )

    def _refuse_foreign_page(self, environ: Environ) -> None:
        origin, site = environ.get("HTTP_ORIGIN"), environ.get("HTTP_SEC_FETCH_SITE")
        if site:
            link = environ.get("HTTP_SEC_FETCH_DEST") == "document"
            own = site in ("same-origin", "none") or (link and environ["REQUEST_METHOD"] == "GET")
        else:
            own = origin is None or origin.partition("://")[2] == environ.get("HTTP_HOST")
        if not own and not self._listed(origin):
            raise Forbidden("A page on another site may not call this service (cors_origins).")

    def _listed(self, origin: str | None) -> bool:
        return origin is not None and not self._origins.isdisjoint((origin.lower(), "*"))

    def add_cors_headers(self, environ: Environ, response: Response) -> None:
        if not self._origins:
            return
        response.vary.add("Origin")
        if self._listed(environ.get("HTTP_ORIGIN")):
            response.headers["Access-Control-Allow-Origin"] = environ["HTTP_ORIGIN"]
            response.headers["Access-Control-Expose-Headers"] = "Retry-After, X-Request-Id"
            if environ["REQUEST_METHOD"] == "OPTIONS":
                response.headers.update(_PREFLIGHT)


def _require_loopback(environ: Environ) -> None:
    """The Host header too: a page can point its own name at 127.0.0.1."""
    host = environ.get("HTTP_HOST", "localhost")
    try:
        name = "" if "@" in host or "/" in host else urlsplit(f"//{host}").hostname or ""
    except ValueError:
        name = ""
    if not (is_loopback(name) and is_loopback(environ.get("REMOTE_ADDR", ""))):
        raise Forbidden(
            "With no keys, this service answers only on loopback, to the Host 'localhost' or "
            "'127.0.0.1'. Set CORYMB_API_KEYS to use another name."
        )
