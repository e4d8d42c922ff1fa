"""Starts a process for each job that it can claim, and notices when one dies."""

import json
import logging
import shutil
import subprocess
import sys
import threading
import time
from contextlib import suppress

from corymb_service.errors import UnavailableError
from corymb_service.jobs import queue
from corymb_service.jobs.queue import Lease
from corymb_service.settings import Settings
from corymb_service.store.collections import Store
from corymb_service.store.view import DAY

POLL_SECONDS = 0.5
TIDY_SECONDS = 60
STALE_SECONDS = 3600  # a running job touches its folder whenever it renews its lease

log = logging.getLogger(__name__)


def run_jobs(store: Store, settings: Settings, stopping: threading.Event) -> None:
    """Until told to stop. It then ends its jobs' processes and puts the jobs back in line."""
    runner = Runner(store, settings)
    try:
        while not stopping.is_set():
            with suppress(UnavailableError):  # /readyz tells of a store that is down
                runner.step()
            stopping.wait(POLL_SECONDS)
    finally:
        runner.stop()


class Runner:
    """Any number may share a store. A job's process outlives its runner, and needs none."""

    def __init__(self, store: Store, settings: Settings) -> None:
        self._store, self._settings = store, settings
        self._folder = settings.data_dir / "jobs"
        self._processes: dict[Lease, subprocess.Popen[bytes]] = {}
        self._next_tidying = 0.0

    def step(self, only: str | None = None) -> None:
        for lease, process in list(self._processes.items()):
            if process.poll() is not None:
                shutil.rmtree(self._folder / lease.token, ignore_errors=True)
                queue.retry(self._store, lease)
                del self._processes[lease]
                fields = {"job": lease.logged, "exit": process.returncode}
                log.info("A job's process ended", extra={"fields": fields})
        if time.monotonic() > self._next_tidying:
            self._tidy()
        if claimed := queue.claim(self._store, self._settings.max_running_jobs, only):
            self._start(claimed)

    def _start(self, lease: Lease) -> None:
        # Not a fork, which threads make unsafe. The order holds a password, so it goes by a pipe.
        order = {
            "database": self._store.engine.url.render_as_string(hide_password=False),
            "lease": lease,
            "seconds": self._settings.job_lease_seconds,
            "dask": self._settings.dask_address,
            "folder": str(self._folder / lease.token),
        }
        command = [sys.executable, "-P", "-m", "corymb_service.jobs.process"]
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL)
        self._processes[lease] = process
        log.info("A job's process started", extra={"fields": {"job": lease.logged}})
        assert process.stdin
        with suppress(BrokenPipeError), process.stdin:
            process.stdin.write(json.dumps(order).encode())

    def _tidy(self) -> None:
        queue.forget_old(self._store, self._settings.job_keep_days * DAY)
        for folder in self._folder.glob("?" * 32):
            with suppress(OSError):
                if folder.stat().st_mtime < time.time() - STALE_SECONDS:
                    shutil.rmtree(folder)
        self._next_tidying = time.monotonic() + TIDY_SECONDS

    def stop(self) -> None:
        for process in self._processes.values():
            process.kill()
        while self._processes:
            lease, process = self._processes.popitem()
            process.wait()
            with suppress(UnavailableError):  # the lease then runs out by itself
                queue.give_back(self._store, lease)
            shutil.rmtree(self._folder / lease.token, ignore_errors=True)
