"""The process that runs one attempt at a job. A runner starts it, with an order on its input."""

import json
import logging
import os
import shutil
import signal
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

from corymb.errors import InputError
from corymb.progress import watch
from corymb_service.errors import UnavailableError
from corymb_service.jobs import queue
from corymb_service.jobs.queue import Lease
from corymb_service.logs import start_logging
from corymb_service.store.collections import Store

NICENESS = 10
BEAT_SECONDS = 1.0
RETRY_SECONDS = 10  # after a part that the job needs was down
PART_BYTES = 4 * 2**20

log = logging.getLogger("corymb_service.jobs")


class Attempt:
    def __init__(
        self, database: str, lease: list[str], seconds: float, dask: str | None, folder: str
    ) -> None:
        self._store, self._lease, self._seconds = Store(database), Lease(*lease), seconds
        self._dask, self._folder = dask, Path(folder)
        self._progress: dict[str, Any] = {"stage": "Starting", "done": 0, "total": 0}

    def run(self) -> NoReturn:
        self._renew()
        threading.Thread(target=self._keep_renewing, daemon=True).start()
        os.nice(NICENESS)
        with suppress(UnavailableError):  # the lease then runs out, and the job is tried again
            try:
                self._finish(self._work())
            except InputError as error:
                queue.fail(self._store, self._lease, str(error))
            except UnavailableError as error:
                queue.retry(self._store, self._lease, str(error), RETRY_SECONDS)
            except MemoryError:
                queue.fail(self._store, self._lease, "There is not enough memory for this job.")
            except Exception:
                log.exception("A job failed", extra={"fields": {"job": self._lease.logged}})
                queue.fail(self._store, self._lease, "The job failed. The log has the cause.")
        self._exit()

    def _work(self) -> list[bytes]:
        from corymb.writers.formats import as_json
        from corymb_service.jobs.work import work  # only now that the lease is being renewed

        with watch(self._note):
            result = work(self._store, self._lease.job_id, self._dask, self._folder)
        encoded = as_json(result.to_dict())
        return [encoded[start : start + PART_BYTES] for start in range(0, len(encoded), PART_BYTES)]

    def _finish(self, result: list[bytes]) -> None:
        """A short outage of the store should not cost all the work."""
        deadline = time.monotonic() + self._seconds
        while time.monotonic() < deadline:
            with suppress(UnavailableError):
                return queue.finish(self._store, self._lease, result)
            time.sleep(BEAT_SECONDS)
        raise UnavailableError("The store did not take the result.")

    def _note(self, stage: str, done: int, total: int) -> None:
        self._progress = {"stage": stage, "done": done, "total": total}

    def _renew(self) -> None:
        asked = time.monotonic()
        if not queue.renew(self._store, self._lease, self._seconds, self._progress):
            self._exit()
        # The kernel ends this process before its lease can run out, even if it hangs or is cut off
        # from the store. So no job ever runs twice at once.
        left = asked + 0.95 * self._seconds - time.monotonic()
        signal.setitimer(signal.ITIMER_REAL, max(left, 1e-6))
        with suppress(OSError):
            os.utime(self._folder)

    def _keep_renewing(self) -> None:
        while True:
            time.sleep(min(BEAT_SECONDS, self._seconds / 5))
            with suppress(UnavailableError):
                self._renew()

    def _exit(self) -> NoReturn:
        shutil.rmtree(self._folder, ignore_errors=True)
        os._exit(0)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # what Ctrl-C means is for the runner to say
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    start_logging("warning")
    with suppress(UnavailableError):
        Attempt(**json.load(sys.stdin)).run()
