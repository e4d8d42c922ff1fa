"""What an orchestrator and a monitor ask."""

import logging
from typing import Any

from flask import Response
from prometheus_client import CONTENT_TYPE_LATEST

import corymb
from corymb_service.api import Call, metrics, route
from corymb_service.api.schemas import TEXT, record
from corymb_service.errors import UnavailableError

log = logging.getLogger(__name__)


@route("GET", "/healthz", access="open", returns=record(status=TEXT, version=TEXT))
def health(call: Call) -> Any:
    """Whether the service is up and can answer at full speed."""
    return {"status": "ok", "version": corymb.__version__}


@route("GET", "/readyz", access="open", returns=record(status=TEXT, parts={"type": "object"}))
def ready(call: Call) -> Any:
    """Whether the parts that the service depends on work.

    Redis is reported, but its loss leaves the service ready.
    """
    try:
        with call.store.transaction():
            parts = {"store": "up"}
    except UnavailableError:  # whose message may name the database's host
        log.warning("The store is not ready", exc_info=True)
        raise UnavailableError("A part is not ready: store.") from None
    if link := call.app.redis:
        parts["redis"] = "up" if link.ask(lambda redis: redis.ping()) else "down"
    return {"status": "ready", "parts": parts}


@route("GET", "/metrics", access="write", media_type="text/plain", returns=TEXT)
def exposition(call: Call) -> Response:
    """Prometheus metrics, summed over the workers. A read-only key may not see them."""
    return Response(metrics.exposition(), content_type=CONTENT_TYPE_LATEST)
