"""Connections, transactions and migrations. All that differs between the two databases is here."""

import os
import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar
from weakref import WeakSet, finalize

import sqlalchemy as sa

from corymb.errors import InputError
from corymb_service.errors import UnavailableError
from corymb_service.store.schema import metadata, version
from corymb_service.store.stories import schema  # noqa: F401 - adds its tables to `metadata`

Item = TypeVar("Item")

MIGRATIONS = Path(__file__).with_name("migrations")
LOCK_WAIT_SECONDS = 60
_MIGRATION_LOCK = int.from_bytes(b"corymb")
_PRAGMAS = (
    "foreign_keys = ON",
    "synchronous = FULL",
    # A batch dirties index pages all over the file. These write each page once for many batches.
    "cache_size = -8000",
    "wal_autocheckpoint = 10000",
    "journal_size_limit = 67108864",
)

_migrating = threading.Lock()  # Alembic keeps its context in a global
_engines: WeakSet[sa.Engine] = WeakSet()


def chunks(items: Sequence[Item], size: int = 900) -> Iterator[Sequence[Item]]:
    """Slices short enough for one IN clause."""
    return (items[start : start + size] for start in range(0, len(items), size))


def analyze(connection: sa.Connection, table: sa.Table) -> None:
    """After much growth. PostgreSQL plans for the old size until it notices by itself."""
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql(f"ANALYZE (SKIP_LOCKED) {table.name}")


class Database:
    """Connects and migrates on first use. Threads may share one, and it may cross a fork."""

    def __init__(self, location: str | os.PathLike[str]) -> None:
        """Takes a `postgresql://` or `sqlite:///` URL, or the path of an SQLite file."""
        self.engine = _engine(_url(os.fspath(location)))
        self._sqlite = self.engine.dialect.name == "sqlite"
        self._migrated = False
        _engines.add(self.engine)
        finalize(self, self.engine.dispose)

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[sa.Connection]:
        """Reads see one moment. Writes are on disk when the block ends, or undone if it raises."""
        try:
            if not self._migrated:
                self._migrate()
                self._migrated = True
            with self._begin(write) as connection:
                yield connection
        except (sa.exc.DBAPIError, sa.exc.TimeoutError) as error:
            # Only the first line: PostgreSQL quotes rows in those that follow.
            cause = str(getattr(error, "orig", error)).partition("\n")[0]
            raise UnavailableError(f"The store cannot be used: {cause}") from None

    def close(self) -> None:
        """Closes idle connections. The next use opens new ones."""
        self.engine.dispose()

    @contextmanager
    def _begin(self, write: bool) -> Iterator[sa.Connection]:
        if self._sqlite:
            opening = "BEGIN IMMEDIATE" if write else "BEGIN"
        elif write:
            opening = (
                "SET TRANSACTION ISOLATION LEVEL READ COMMITTED;"
                f"SET LOCAL lock_timeout = '{LOCK_WAIT_SECONDS}s'"
            )
        else:
            opening = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY"
        with self.engine.begin() as connection:
            connection.exec_driver_sql(opening)
            yield connection

    def _migrate(self) -> None:
        if self._sqlite:
            folder = Path(str(self.engine.url.database)).parent
            try:
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            except OSError as error:
                cause = f"The store's folder cannot be made: {error}."
                raise UnavailableError(f"{cause} CORYMB_DATA_DIR chooses another.") from None
        with self._begin(write=False) as connection:
            found = _version(connection)
        if self._sqlite:
            self._log_ahead()
        if found == (latest := _versions()[-1]):
            return
        with _migrating, self._begin(write=True) as connection:
            if not self._sqlite:
                connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
            if (found := _version(connection)) is None:
                metadata.create_all(connection, checkfirst=False)  # never adopt another's table
                connection.execute(version.insert(), {"version_num": latest})
            elif found != latest:
                from alembic import command, config  # slow to import, and seldom needed

                setup = config.Config(attributes={"connection": connection})
                setup.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
                command.upgrade(setup, "head")

    def _log_ahead(self) -> None:
        """Lets SQLite read while it writes. This one statement does not wait for a lock itself."""
        deadline = time.monotonic() + LOCK_WAIT_SECONDS
        while True:
            try:
                with self.engine.connect() as connection:
                    connection.exec_driver_sql("PRAGMA journal_mode = WAL")
                return
            except sa.exc.OperationalError as error:
                if "locked" not in str(error.orig) or time.monotonic() > deadline:
                    raise
                time.sleep(0.01)


def _versions() -> list[str]:
    return sorted(path.name[:4] for path in MIGRATIONS.glob("versions/[0-9]*.py"))


def _version(connection: sa.Connection) -> str | None:
    if not sa.inspect(connection).has_table(version.name):
        return None
    found: str | None = connection.scalar(version.select())
    if found not in _versions():
        raise UnavailableError(
            f"The store has schema {found}, from a newer release of corymb; this release knows "
            f"schemas up to {_versions()[-1]}. Nothing was changed. Upgrade corymb to use it."
        )
    return found


def _url(location: str) -> sa.URL:
    try:
        url = (
            sa.make_url(location)
            if "://" in location
            else sa.URL.create("sqlite", database=location)
        )
    except (sa.exc.ArgumentError, ValueError):
        url = sa.URL.create("unreadable")
    if url.get_backend_name() in ("postgres", "postgresql"):
        waits = {"connect_timeout": "5", "tcp_user_timeout": "30000", "keepalives_idle": "30"}
        return url.set(drivername="postgresql+psycopg", query={**waits, **url.query})
    if url.get_backend_name() == "sqlite" and url.database and url.database != ":memory:":
        return url.set(database=str(Path(url.database).expanduser().absolute()))
    raise InputError(
        "The database must be postgresql://USER:PASSWORD@HOST/NAME, sqlite:///FILE or a path."
    )


def _engine(url: sa.URL) -> sa.Engine:
    if url.get_backend_name() == "sqlite":
        # With no isolation level the driver leaves BEGIN to us.
        driver = {"timeout": LOCK_WAIT_SECONDS, "isolation_level": None}
        engine = sa.create_engine(url, connect_args=driver, hide_parameters=True, max_overflow=-1)
        sa.event.listen(engine, "connect", _set_pragmas)
        return engine
    try:
        return sa.create_engine(url, hide_parameters=True, pool_pre_ping=True)
    except ImportError:
        raise UnavailableError("PostgreSQL needs: pip install 'corymb[postgres]'") from None


def _set_pragmas(connection: sqlite3.Connection, _: Any) -> None:
    for pragma in _PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")


def _forget_connections(*, close: bool) -> None:
    for engine in list(_engines):
        engine.dispose(close=close)


if hasattr(os, "register_at_fork"):
    # A connection used on both sides of a fork corrupts its stream or its file's locks.
    os.register_at_fork(
        before=lambda: _forget_connections(close=True),
        after_in_child=lambda: _forget_connections(close=False),
    )
