"""Shares out work that releases the GIL: kernels, BLAS and SciPy's sparse products."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Part = TypeVar("Part")
Answer = TypeVar("Answer")

MOST_THREADS = 8  # each has its own scratch arrays


def thread_count() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MOST_THREADS)


def in_threads(work: Callable[[Part], Answer], parts: Sequence[Part]) -> list[Answer]:
    """`work(part)` for each part, in order. No thread outlives the call, so a fork is safe."""
    count = min(thread_count(), len(parts))
    if count < 2:
        return [work(part) for part in parts]
    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(work, parts))
