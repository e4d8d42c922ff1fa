"""A real Dask scheduler and workers on loopback, for benchmarks and tests."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from distributed import Client

from servers import Server

DASK = str(Path(sys.executable).with_name("dask"))
_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Scheduler(Server):
    def __init__(self) -> None:
        super().__init__()
        self.url = f"tcp://127.0.0.1:{self.port}"
        self.command = [DASK, "scheduler", "--port", str(self.port), *_LOOPBACK]

    def stop(self) -> None:
        self.kill()

    def client(self) -> Client:
        return Client(self.url, set_as_default=False)


class Worker(Server):
    """As in docker-compose.yml: one thread, and a nanny that replaces it if it passes its cap."""

    def __init__(self, scheduler: Scheduler, memory: str) -> None:
        super().__init__()
        self.command = [DASK, "worker", scheduler.url, "--nthreads=1", f"--memory-limit={memory}"]
        self.command += ["--local-directory", str(self.folder), *_LOOPBACK]
        self.popen = {"cwd": self.folder, "env": os.environ | {"OMP_NUM_THREADS": "1"}}

    def answers(self) -> bool:
        return True  # the scheduler says when it has arrived

    def stop(self) -> None:
        self.kill()


@contextmanager
def dask_cluster(workers: int = 2, memory: str = "2GiB") -> Iterator[Scheduler]:
    with ExitStack() as stack:
        scheduler = stack.enter_context(Scheduler())
        for _ in range(workers):
            stack.enter_context(Worker(scheduler, memory))
        with scheduler.client() as client:
            client.wait_for_workers(workers, timeout=120)
        yield scheduler
