"""A job as its users see it. The command and the routes call this too."""

import json
import time
from collections.abc import Iterable
from functools import cached_property
from typing import Any, Self

from corymb.errors import InputError
from corymb.options.cluster import ClusterOptions
from corymb.progress import report
from corymb.readers import as_records
from corymb.results import Result
from corymb.text.languages import language_code
from corymb_service.collection import Collection, Json, Location, store_at
from corymb_service.errors import ConflictError
from corymb_service.jobs import queue
from corymb_service.jobs.runner import POLL_SECONDS, Runner
from corymb_service.settings import Settings
from corymb_service.store.database import chunks
from corymb_service.store.records import encode

PART_DOCUMENTS = 2000
WAIT_SECONDS = 0.1


def list_jobs(database: Location = None) -> list[Json]:
    """The `info()` of each job, newest first."""
    with store_at(database).transaction() as connection:
        return queue.describe_all(connection)


class Job:
    """Clustering that is kept in the store until it is done. `database` is as for `Collection`."""

    def __init__(self, job_id: str, database: Location = None) -> None:
        self.id, self.store = job_id, store_at(database)

    def __repr__(self) -> str:
        return f"Job({self.id!r})"

    @classmethod
    def submit(
        cls, documents: Iterable[Any] | Collection, database: Location = None, **options: Any
    ) -> Self:
        """Queues `corymb.cluster(documents, **options)`, or `collection.cluster(**options)`."""
        checked = ClusterOptions.parse(options)
        language_code(checked.language)
        if isinstance(documents, Collection):
            if database is not None:
                raise InputError("A collection's job lives in its store. Leave out 'database'.")
            with documents.store.writing(documents.name) as view:
                job_id = queue.add(view.connection, _encoded(dict(checked)), [], view.state.id)
            return cls(job_id, documents.store)
        records = as_records(documents)
        read = [document[:5] for document in records.documents(checked.fields)]
        kept = records if isinstance(checked.embeddings, str) else read
        parts = list(map(_encoded, chunks(kept, PART_DOCUMENTS)))
        query = records.query if checked.query is None else checked.query
        asked = _encoded(dict(ClusterOptions.parse(options | {"query": query})))
        with (store := store_at(database)).transaction(write=True) as connection:
            return cls(queue.add(connection, asked, parts, None), store)

    def info(self) -> Json:
        with self.store.transaction() as connection:
            return queue.describe(connection, self.id)

    def wait(self, timeout: float | None = None) -> Json:
        """The `info()` once the job has ended, or else TimeoutError.

        If no service takes the job, this starts it.
        """
        start = time.monotonic()
        while not (info := self.info())["finished"]:
            waited = time.monotonic() - start
            if timeout is not None and waited >= timeout:
                raise TimeoutError(f"The job is still {info['status']}.")
            report(**info["progress"] or {"stage": "Waiting", "done": 0, "total": 0})
            if time.monotonic() > self._first_asked + 2 * POLL_SECONDS:
                self._runner.step(only=self.id)
            time.sleep(WAIT_SECONDS)
        return info

    def result(self, timeout: float | None = None) -> Result:
        """Waits for the result. A job that failed or was cancelled raises ConflictError."""
        self.wait(timeout)
        return Result.from_dict(json.loads(self.result_json()))

    def result_json(self) -> bytes:
        """The result as it is stored, without waiting."""
        with self.store.transaction() as connection:
            info = queue.describe(connection, self.id)
            if info["status"] != "done":
                cause = f"The job has no result: its status is {info['status']!r}."
                raise ConflictError(f"{cause} {info['error'] or ''}".strip())
            return b"".join(queue.read(connection, self.id, "result"))

    def cancel(self) -> Json:
        """Ends a job that is queued or running."""
        with self.store.transaction(write=True) as connection:
            queue.cancel(connection, self.id)
            return queue.describe(connection, self.id)

    def delete(self) -> None:
        """Forgets the job and its result, and ends it if it runs."""
        with self.store.transaction(write=True) as connection:
            queue.delete(connection, self.id)

    @cached_property
    def _first_asked(self) -> float:
        return time.monotonic()

    @cached_property
    def _runner(self) -> Runner:
        return Runner(self.store, Settings.load())


def _encoded(value: Any) -> bytes:
    try:
        return encode(value)
    except (TypeError, ValueError) as error:
        raise InputError(f"The job cannot be stored: {error}.") from None
