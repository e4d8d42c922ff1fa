"""Prometheus metrics. Under `corymb serve` they are summed over all of its processes."""

import os
from functools import cache
from typing import Any

from prometheus_client import CollectorRegistry, Counter, Histogram, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector

_OWN = CollectorRegistry()
_REQUESTS = Counter(
    "corymb_requests", "Requests answered.", ["method", "route", "status"], registry=_OWN
)
_SECONDS = Histogram(
    "corymb_request_duration_seconds",
    "Time from a request's arrival to its answer.",
    ["route"],
    buckets=(0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.25, 1, 5, 30, 120),
    registry=_OWN,
)
_LOOKUPS = Counter("corymb_cache_lookups", "Cache lookups.", ["result"], registry=_OWN)


@cache
def _series(metric: Counter | Histogram, *labels: object) -> Any:
    return metric.labels(*labels)


def record(method: str, route: str, status: int, seconds: float, hit: bool | None) -> None:
    _series(_REQUESTS, method, route, status).inc()
    _series(_SECONDS, route).observe(seconds)
    if hit is not None:
        _series(_LOOKUPS, "hit" if hit else "miss").inc()


def exposition() -> bytes:
    if "PROMETHEUS_MULTIPROC_DIR" not in os.environ:
        return generate_latest(_OWN)
    registry = CollectorRegistry()
    MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    return generate_latest(registry)
