"""Jobs in the store. A process runs one only while it holds the job's lease."""

import re
import secrets
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import sqlalchemy as sa

from corymb_service.errors import ConflictError, NotFoundError, UnavailableError
from corymb_service.store.collections import Store
from corymb_service.store.records import decode, encode, iso_time
from corymb_service.store.schema import collections, job_parts, jobs

STATUSES = ("queued", "running", "done", "failed", "cancelled")
MOST_ATTEMPTS = 3
MOST_UNFINISHED = 100
MOST_FINISHED = 1000
START_SECONDS = 30  # for a new process to renew its lease for the first time

_ID = re.compile(r"[0-9a-f]{32}")
_UNFINISHED = jobs.c.status.in_(STATUSES[:2])
_DESCRIBED = sa.select(jobs, collections.c.name).outerjoin(collections)
_IDLE = {"slot": None, "lease": None, "progress": None}


class Lease(NamedTuple):
    job_id: str
    token: str  # new for each attempt

    @property
    def logged(self) -> str:
        """Only the start of the id, since the whole is enough to read the result."""
        return self.job_id[:8]


def add(
    connection: sa.Connection, options: bytes, documents: Iterable[bytes], collection_id: int | None
) -> str:
    waiting = connection.scalar(sa.select(sa.func.count()).where(_UNFINISHED))
    if (waiting or 0) >= MOST_UNFINISHED:
        raise UnavailableError(f"{MOST_UNFINISHED} jobs are unfinished, which is the limit.")
    job_id, now = secrets.token_hex(16), _now(connection)
    row = {"id": job_id, "collection_id": collection_id, "status": "queued", "attempts": 0}
    connection.execute(jobs.insert().values(**row, created=now, due=now))
    _write(connection, job_id, "options", [options])
    _write(connection, job_id, "documents", documents)
    return job_id


def describe(connection: sa.Connection, job_id: str) -> dict[str, Any]:
    found = _DESCRIBED.where(jobs.c.id == job_id)
    if not (_ID.fullmatch(job_id) and (row := connection.execute(found).first())):
        raise NotFoundError("There is no job with this id. Finished jobs are not kept for ever.")
    return _described(row)


def describe_all(connection: sa.Connection) -> list[dict[str, Any]]:
    return list(map(_described, connection.execute(_DESCRIBED.order_by(jobs.c.created.desc()))))


def read(connection: sa.Connection, job_id: str, kind: str) -> Iterator[bytes]:
    """A job's `options`, `documents` or `result`, a part at a time."""
    own = sa.select(job_parts.c.content).filter_by(job_id=job_id, kind=kind)
    number = 0
    while (content := connection.scalar(own.where(job_parts.c.number == number))) is not None:
        yield content
        number += 1


def cancel(connection: sa.Connection, job_id: str) -> None:
    describe(connection, job_id)
    _end(connection, sa.and_(jobs.c.id == job_id, _UNFINISHED), "cancelled")
    if (status := describe(connection, job_id)["status"]) != "cancelled":
        raise ConflictError(f"The job has ended already, as {status!r}.")


def delete(connection: sa.Connection, job_id: str) -> None:
    describe(connection, job_id)
    connection.execute(jobs.delete().where(jobs.c.id == job_id))


def claim(store: Store, slots: int, only: str | None = None) -> Lease | None:
    """Leases the oldest job that may start, if fewer than `slots` run. Idle, it writes nothing."""
    with store.transaction() as connection:
        now = _now(connection)
        rows = connection.execute(jobs.select().where(_UNFINISHED).order_by(jobs.c.created)).all()
    for row in rows:
        if row.lease and row.due < now:
            with store.transaction(write=True) as connection:
                _retry(connection, sa.and_(_held(Lease(row.id, row.lease)), jobs.c.due < now))
    ready = [row.id for row in rows if not row.lease and row.due <= now and only in (None, row.id)]
    taken = {row.slot for row in rows if row.lease}
    if not ready or len(taken) >= slots:
        return None
    lease = Lease(ready[0], secrets.token_hex(16))
    with store.transaction(write=True) as connection:
        now = _now(connection)
        start = jobs.update().where(jobs.c.id == lease.job_id, jobs.c.status == "queued")
        start = start.values(status="running", lease=lease.token, attempts=jobs.c.attempts + 1)
        start = start.values(slot=min(set(range(len(taken) + 1)) - taken))
        # Another process may take the job or the slot first.
        with suppress(sa.exc.IntegrityError), connection.begin_nested():
            if connection.execute(start.values(started=now, due=now + START_SECONDS)).rowcount:
                return lease
    return None


def renew(store: Store, lease: Lease, seconds: float, progress: dict[str, Any]) -> bool:
    """False if the job was cancelled or deleted, or has passed to another process."""
    with store.transaction(write=True) as connection:
        values = {"due": _now(connection) + seconds, "progress": encode(progress)}
        return bool(connection.execute(jobs.update().where(_held(lease)).values(values)).rowcount)


def finish(store: Store, lease: Lease, result: Iterable[bytes]) -> None:
    with store.transaction(write=True) as connection:
        if _end(connection, _held(lease), "done"):
            _write(connection, lease.job_id, "result", result)


def fail(store: Store, lease: Lease, error: str) -> None:
    with store.transaction(write=True) as connection:
        _end(connection, _held(lease), "failed", error)


def retry(store: Store, lease: Lease, cause: str | None = None, pause: float = 0) -> None:
    """Ends an attempt that went wrong. If the lease has ended already, this does nothing."""
    with store.transaction(write=True) as connection:
        _retry(connection, _held(lease), cause, pause)


def give_back(store: Store, lease: Lease) -> None:
    """Ends an attempt without counting it, as when the service shuts down."""
    with store.transaction(write=True) as connection:
        values = {"status": "queued", "attempts": jobs.c.attempts - 1, "due": _now(connection)}
        connection.execute(jobs.update().where(_held(lease)).values(**values, **_IDLE))


def forget_old(store: Store, keep_seconds: float) -> None:
    with store.transaction() as connection:
        oldest = _now(connection) - keep_seconds
        ended = sa.select(jobs.c.id, jobs.c.finished).where(~_UNFINISHED)
        rows = connection.execute(ended.order_by(jobs.c.finished.desc())).all()
    for rank, (job_id, finished) in enumerate(rows):
        if rank >= MOST_FINISHED or finished < oldest:
            with store.transaction(write=True) as connection:
                connection.execute(jobs.delete().where(jobs.c.id == job_id))


def _now(connection: sa.Connection) -> float:
    """By the database's clock, since those of replicas may differ."""
    if connection.dialect.name == "sqlite":
        return time.time()
    return float(connection.scalar(sa.text("SELECT extract(epoch FROM clock_timestamp())")))


def _held(lease: Lease) -> sa.ColumnElement[bool]:
    return sa.and_(jobs.c.id == lease.job_id, jobs.c.lease == lease.token)


def _retry(
    connection: sa.Connection,
    which: sa.ColumnElement[bool],
    cause: str | None = None,
    pause: float = 0,
) -> None:
    cause = cause or "Its process was killed, perhaps for lack of memory, or fell silent."
    spent = sa.and_(which, jobs.c.attempts >= MOST_ATTEMPTS)
    _end(connection, spent, "failed", f"The job was tried {MOST_ATTEMPTS} times. {cause}")
    values = {"status": "queued", "due": _now(connection) + pause, "error": encode(cause)}
    connection.execute(jobs.update().where(which).values(**values, **_IDLE))


def _end(
    connection: sa.Connection, which: sa.ColumnElement[bool], status: str, error: str | None = None
) -> bool:
    """Ends one job at most, and deletes the documents that were sent for it."""
    values = {"status": status, "finished": _now(connection), "error": encode(error)}
    ending = jobs.update().where(which).values(**values, **_IDLE).returning(jobs.c.id)
    if job_id := connection.scalar(ending):
        connection.execute(job_parts.delete().where(job_parts.c.job_id == job_id))
    return bool(job_id)


def _write(connection: sa.Connection, job_id: str, kind: str, contents: Iterable[bytes]) -> None:
    for number, content in enumerate(contents):
        row = {"job_id": job_id, "kind": kind, "number": number, "content": content}
        connection.execute(job_parts.insert(), row)


def _described(row: sa.Row[Any]) -> dict[str, Any]:
    return {
        "id": row.id,
        "status": row.status,
        "collection": row.name,
        "progress": row.progress and decode(row.progress),
        "attempts": row.attempts,
        "error": row.error and decode(row.error),
        "created": iso_time(row.created),
        "started": iso_time(row.started),
        "finished": iso_time(row.finished),
    }
