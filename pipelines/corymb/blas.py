"""Dense products that come out the same on any machine's number of threads."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController

_lock = threading.Lock()
_usual_threads: list[int] = []
_holders = 0


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """BLAS rounds differently on several threads. The limit is global, so callers share it."""
    global _holders
    with _lock:
        if not _holders:
            _usual_threads[:] = [library.num_threads for library in _libraries()]
            for library in _libraries():
                library.set_num_threads(1)
        _holders += 1
    try:
        yield
    finally:
        with _lock:
            _holders -= 1
            if not _holders:
                for library, threads in zip(_libraries(), _usual_threads, strict=True):
                    library.set_num_threads(threads)


@cache
def _libraries() -> Any:
    # The controller's own `limit` takes a fiftieth of a whole request.
    return ThreadpoolController().select(user_api="blas").lib_controllers
