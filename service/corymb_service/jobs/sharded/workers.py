"""The connection to a Dask cluster. No other module imports Dask."""

import asyncio
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, wait
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeAlias, TypeVar

from corymb.errors import InputError
from corymb.progress import report
from corymb_service.errors import UnavailableError

Item = TypeVar("Item")
Future: TypeAlias = Any  # a value that lies on a worker, or will

CONNECT_SECONDS = 10
NO_WORKER_SECONDS = 120  # time enough to start or replace one


class Workers:
    """Dask computes a lost value again from its task, so every task must give the same twice."""

    def __init__(self, client: Any) -> None:
        self._client = client

    def submit(self, work: Callable[..., Any], /, *futures: Future, **plain: Any) -> Future:
        """`work(*values, **plain)` on a worker. Dask neither searches nor logs what is `plain`."""
        return self._client.submit(partial(work, **plain), *futures, pure=False)

    def gather(self, futures: Sequence[Future], stage: str | None = None) -> list[Any]:
        """The values. It waits for as long as the cluster has a worker."""
        values = asyncio.run_coroutine_threadsafe(
            self._client.gather(list(futures), asynchronous=True), self._client.loop.asyncio_loop
        )
        staffed = time.monotonic()
        while True:
            if stage:
                report(stage, sum(future.done() for future in futures), len(futures))
            if wait([values], 0.5).done:
                return list(values.result())
            if self._client.nthreads():
                staffed = time.monotonic()
            elif time.monotonic() - staffed > NO_WORKER_SECONDS:
                values.cancel()
                raise UnavailableError(
                    f"The Dask cluster has had no worker for {NO_WORKER_SECONDS} seconds."
                )


def packed(items: Iterable[Item], sizes: Iterable[float], most: float) -> list[list[Item]]:
    """Runs of items, each worth one task: up to `most` in size, unless it is one item."""
    packs: list[list[Item]] = []
    room = -1.0
    for item, size in zip(items, sizes, strict=True):
        if size > room:
            packs.append([])
            room = most
        packs[-1].append(item)
        room -= size
    return packs


@contextmanager
def connect(address: str) -> Iterator[Workers]:
    """Leaving frees all that the work holds on the cluster, and so does this process's death."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise InputError("Dask needs: pip install 'corymb[dask]'") from None
    try:
        client: Any = Client(  # type: ignore[no-untyped-call]
            address, timeout=CONNECT_SECONDS, set_as_default=False
        )
    except (ValueError, RuntimeError):
        raise InputError(
            f"The Dask address takes the form tcp://HOST:PORT, not {address!r}."
        ) from None
    except OSError:
        raise UnavailableError(f"No Dask scheduler answers at {address}.") from None
    try:
        yield Workers(client)
    except KilledWorker:
        raise UnavailableError(
            "One task ended several Dask workers in turn. They may need more memory."
        ) from None
    except Exception as error:
        if isinstance(error, CancelledError) or client.status != "running":
            raise UnavailableError(f"The Dask scheduler at {address} was lost.") from None
        raise
    finally:
        client.close()
