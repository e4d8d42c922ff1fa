"""The store of collections: finds one by name, and opens it to read or to write."""

import re
import reprlib
import secrets
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import sqlalchemy as sa

from corymb.errors import InputError
from corymb_service.errors import NotFoundError
from corymb_service.settings import Settings
from corymb_service.store.database import Database
from corymb_service.store.schema import collections
from corymb_service.store.view import State, View

_NAME = re.compile(r"\w[\w.-]{0,99}")
_NAMED = collections.select().where(collections.c.name == sa.bindparam("name"))
_LOCKED = _NAMED.with_for_update(key_share=True)


class Store(Database):
    """Each method raises NotFoundError for an unknown collection, and applies its retention."""

    def state(self, name: str) -> State:
        with self.reading(name) as view:
            return view.state

    def states(self) -> list[State]:
        self.expire()
        with self.transaction() as connection:
            found = [State(*row) for row in connection.execute(collections.select())]
        return sorted(found, key=lambda state: state.name)

    def expire(self) -> None:
        """Applies the retention of collections that nobody is using."""
        overdue = sa.select(collections.c.name).where(collections.c.expires <= time.time())
        with self.transaction() as connection:
            names = connection.scalars(overdue).all()
        for name in names:
            with suppress(NotFoundError), self.writing(name):
                pass

    @contextmanager
    def reading(self, name: str) -> Iterator[View]:
        """The collection as it is now, whatever is written meanwhile. It blocks nobody."""
        named = {"name": checked_name(name)}
        with self.transaction() as connection:
            state = _found(connection.execute(_NAMED, named).first(), name)
            if not state.overdue:
                yield View(connection, state)
                return
        with self.writing(name):
            pass
        with self.transaction() as connection:
            yield View(connection, _found(connection.execute(_NAMED, named).first(), name))

    @contextmanager
    def writing(self, name: str, *, create: bool = False) -> Iterator[View]:
        """Holds the collection's lock, so revisions commit in order. Keep it short; never nest it.

        In SQLite the lock is the whole file's.
        """
        named = {"name": checked_name(name)}
        with self.transaction(write=True) as connection:
            while not (row := connection.execute(_LOCKED, named).first()) and create:
                _create(connection, name)
            view = View(connection, _found(row, name))
            if view.state.overdue:
                view.expire()
            yield view


def open_store(settings: Settings) -> Store:
    return Store(settings.database_url or settings.data_dir / "corymb.db")


def checked_name(name: str) -> str:
    if not isinstance(name, str) or not _NAME.fullmatch(name):
        raise InputError(
            "A collection's 'name' takes up to 100 letters, digits, '_', '-' and '.', and starts "
            f"with neither of the last two, not {reprlib.repr(name)}."
        )
    return name


def _found(row: Sequence[Any] | None, name: str) -> State:
    if row is None:
        raise NotFoundError(f"There is no collection named {name!r}. Adding documents makes one.")
    return State(*row)


def _create(connection: sa.Connection, name: str) -> None:
    now, uid = time.time(), secrets.token_hex(12)
    row = {"name": name, "uid": uid, "stamp": uid, "created": now, "updated": now}
    # Another writer may make it first.
    with suppress(sa.exc.IntegrityError), connection.begin_nested():
        connection.execute(collections.insert(), row | {"revision": 0, "size": 0})
