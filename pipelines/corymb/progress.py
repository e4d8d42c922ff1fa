"""Lets a caller watch long work without a callback passing through every stage."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Watcher = Callable[[str, int, int], None]

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


def report(stage: str, done: int, total: int) -> None:
    """Tells the watcher, if there is one, that `done` of a stage's `total` steps are done."""
    if watcher := _watcher.get():
        watcher(stage, done, total)


def milliseconds_since(start: float) -> float:
    """A result's `took_ms`. `start` is a reading of `time.perf_counter`."""
    return round(1000 * (time.perf_counter() - start), 1)


@contextmanager
def watch(watcher: Watcher) -> Iterator[None]:
    """Sends this thread's progress to `watcher`, which may raise to stop the work."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)
