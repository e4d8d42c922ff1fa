"""Builds the Flask app from the declared routes, and takes each request through it."""

import logging
import os
import re
import time
from collections.abc import Mapping
from functools import partial
from typing import Any

from flask import Flask, Request, Response, request
from werkzeug.exceptions import HTTPException, MethodNotAllowed

from corymb.progress import watch
from corymb.writers.formats import as_json
from corymb_service import logs
from corymb_service.api import metrics
from corymb_service.api.access import Gate
from corymb_service.api.call import Call
from corymb_service.api.problems import problem
from corymb_service.api.routing import Route, declared_routes
from corymb_service.cache import Cache
from corymb_service.errors import NotFoundError
from corymb_service.lookups.indexes import INDEXES
from corymb_service.redis_link import RedisLink
from corymb_service.settings import Settings
from corymb_service.store.collections import open_store

# What the server may put in a request's environ.
ARRIVED = "corymb.arrived"
REFUSAL = "corymb.refusal"

_SAFE_ID = re.compile(r"[\w.:=-]{1,128}", re.ASCII)

log = logging.getLogger("corymb_service.requests")


class App(Flask):
    """It connects to nothing until a request needs it, so workers may be forked with it."""

    def __init__(self, settings: Settings) -> None:
        super().__init__("corymb_service", static_folder=None)
        self.settings = settings
        self.redis = RedisLink(settings.redis_url) if settings.redis_url else None
        self.cache = Cache(settings, self.redis)
        self.gate = Gate(settings, self.redis)
        self.store = open_store(settings)
        INDEXES.capacity = settings.index_bytes
        self.routes = {f"{route.method} {route.path}": route for route in declared_routes()}
        self.url_map.merge_slashes = False
        for endpoint, route in self.routes.items():
            self.add_url_rule(route.path, endpoint, methods=[route.method])
        self._urls = self.url_map.bind("")

    def route_of(self, environ: Mapping[str, Any]) -> Route | None:
        try:
            return self.routes[self._urls.match(environ["PATH_INFO"], environ["REQUEST_METHOD"])[0]]
        except HTTPException:
            return None

    def full_dispatch_request(self, *_: object) -> Response:
        call = Call(request._get_current_object(), self)  # type: ignore[attr-defined]
        environ, route = call.request.environ, self.routes.get(call.request.endpoint or "")
        request_id = _request_id(call.request)
        logs.request_id.set(request_id)
        try:
            response = self._answer(call, route)
        except Exception as error:
            response = problem(error, route, request_id)
        response.headers.add("X-Request-Id", request_id)
        response.headers.setdefault("X-Content-Type-Options", "nosniff")
        self.gate.add_cors_headers(environ, response)
        _account(call, route, response.status_code)
        logs.request_id.set(None)
        return response

    def _answer(self, call: Call, route: Route | None) -> Response:
        request = call.request
        if refusal := request.environ.get(REFUSAL):
            raise refusal
        preflight = request.method == "OPTIONS"  # which never carries a key
        self.gate.admit(request.environ, route.needs if route and not preflight else "open")
        if isinstance(wrong := request.routing_exception, MethodNotAllowed):
            allowed = sorted(wrong.valid_methods or ())
            raise MethodNotAllowed(allowed, f"This path takes {', '.join(allowed)}.")
        if route is None:
            raise NotFoundError("No route has this path. /docs lists them.")
        if preflight:
            return self.make_default_options_response()
        view = partial(route.view, call, **request.view_args or {})
        with watch(call.check_time):
            if route.cached:
                answer = call.cached(view, call.state.stamp if "<name>" in route.path else "")
            else:
                answer = view()
        if isinstance(answer, Response):
            return answer
        if answer is None:
            return Response(status=204)
        if isinstance(answer, str):
            kind = "image/svg+xml" if answer.startswith("<svg") else "text/plain"
            return Response(answer, mimetype=kind)
        return Response(as_json(answer), route.status, content_type="application/json")


def _request_id(request: Request) -> str:
    given: str = request.environ.get("HTTP_X_REQUEST_ID", "")
    return given if _SAFE_ID.fullmatch(given) else os.urandom(8).hex()


def _account(call: Call, route: Route | None, status: int) -> None:
    """Only the route's pattern is kept: a path or a query string may hold users' text."""
    seconds = time.perf_counter() - call.request.environ.get(ARRIVED, call.started)
    method, pattern = (call.request.method, route.path) if route else ("other", "unknown")
    metrics.record(method, pattern, status, seconds, call.hit)
    fields = {"method": method, "route": pattern, "status": status, "ms": round(1000 * seconds, 2)}
    if call.hit is not None:
        fields["cached"] = call.hit
    log.info("request", extra={"fields": fields})
