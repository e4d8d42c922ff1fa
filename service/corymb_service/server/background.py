"""What each worker does beside answering: jobs, feeds and retention."""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress

from corymb_service.errors import UnavailableError
from corymb_service.feeds.polling import poll
from corymb_service.jobs.runner import run_jobs
from corymb_service.settings import Settings
from corymb_service.store.collections import Store

RESTART_SECONDS = 2
RETENTION_SECONDS = 10

Chore = Callable[[Store, Settings, threading.Event], None]

log = logging.getLogger(__name__)


class Background:
    """A thread for each chore, which starts again if it raises."""

    def __init__(self, store: Store, settings: Settings) -> None:
        self._store, self._settings, self._stopping = store, settings, threading.Event()
        chores = [run_jobs, _expire, poll] if settings.feed_poll_seconds else [run_jobs, _expire]
        self._threads = [threading.Thread(target=self._run, args=[c], daemon=True) for c in chores]
        for thread in self._threads:
            thread.start()

    def stop(self) -> None:
        self._stopping.set()
        for thread in self._threads:
            thread.join(RESTART_SECONDS)

    def _run(self, chore: Chore) -> None:
        while not self._stopping.is_set():
            try:
                chore(self._store, self._settings, self._stopping)
            except Exception:
                log.exception("%s failed and will start again", chore.__name__)
                self._stopping.wait(RESTART_SECONDS)


def _expire(store: Store, _: Settings, stopping: threading.Event) -> None:
    while not stopping.wait(RETENTION_SECONDS):
        with suppress(UnavailableError):  # /readyz tells of a store that is down
            store.expire()
