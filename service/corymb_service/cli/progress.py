"""A progress bar on standard error, for work that turns out to be long."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from corymb.progress import watch

PATIENCE_SECONDS = 1.0


@contextmanager
def progress_bar() -> Iterator[None]:
    """Shows what `corymb.progress.report` says, on a terminal. Print results after leaving it."""
    if not sys.stderr.isatty():
        yield
        return
    bar = _Bar()
    bar.start()
    try:
        with watch(bar.note):
            yield
    finally:
        bar.finished.set()
        bar.join()


class _Bar(threading.Thread):
    def __init__(self) -> None:
        super().__init__(daemon=True)
        self.finished = threading.Event()
        self.latest = ("Working", 0, 0)

    def note(self, stage: str, done: int, total: int) -> None:
        self.latest = (stage, done, total)

    def run(self) -> None:
        if self.finished.wait(PATIENCE_SECONDS):
            return
        from rich.console import Console  # only now: quick commands never pay for it
        from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

        columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
        console = Console(stderr=True)
        with Progress(*columns, console=console, transient=True, redirect_stdout=False) as progress:
            task = progress.add_task(self.latest[0], total=None)
            while not self.finished.wait(0.1):
                stage, done, total = self.latest
                progress.update(task, description=stage, completed=done, total=total or None)
