"""A collection inside one transaction: its documents, and the numbered history of their changes."""

import secrets
import time
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import sqlalchemy as sa

from corymb.collector import collector_paused
from corymb.documents import Document, DocumentId
from corymb.progress import report
from corymb.readers.parsing import as_document
from corymb_service.store.database import analyze, chunks
from corymb_service.store.records import Packed, decode_all, encode, key_of, same_record
from corymb_service.store.schema import collections, documents
from corymb_service.store.stories.forgetting import forget_deleted

DAY = 86_400
_PAGE = 10_000  # documents


class State(NamedTuple):
    """A collection at one moment."""

    id: int  # for foreign keys
    name: str
    uid: str  # new when a collection is dropped and made again
    revision: int  # one more for each document added, replaced or deleted
    stamp: str  # new with each change and never repeated, in any store: the key for caches
    size: int
    created: float
    updated: float
    retention_days: float | None
    expires: float | None  # no document outlives the retention before this time

    @property
    def overdue(self) -> bool:
        return self.expires is not None and self.expires <= time.time()


class Entry(NamedTuple):
    """A stored document, or what is left of a deleted one."""

    number: int  # lasting, and rising in order of first arrival
    revision: int  # of its last change
    id: DocumentId
    arrived: float | None  # replacing a document leaves this as it was; None once deleted
    record: dict[str, Any] | None  # as it was given; None once deleted
    fields: list[str] | None

    @property
    def document(self) -> Document:
        """The record, read anew on each use. A deleted one is blank."""
        return as_document(self.record, self.id, tuple(self.fields or ()))


class Added(NamedTuple):
    added: int
    replaced: int
    unchanged: int


_ENTRIES = sa.select(*(documents.c[name] for name in Entry._fields))
_UPDATE = documents.update().where(documents.c.key == sa.bindparam("old_key"))


class View:
    """Only a view from `Store.writing` may change the collection."""

    def __init__(self, connection: sa.Connection, state: State) -> None:
        self.connection = connection
        self.state = state

    def changes(self, since: int, limit: int) -> list[Entry]:
        """The documents that changed after a revision, each once and as it is now, oldest first.

        Ask again from the last one's revision. It may tell of a deleted one that you never saw.
        """
        later = _ENTRIES.where(self._mine, documents.c.revision > since)
        return self._first(later.order_by(documents.c.revision), limit)

    def page(self, after: int, limit: int) -> list[Entry]:
        """The documents whose numbers follow `after`, in order of arrival."""
        later = _ENTRIES.where(
            self._mine, documents.c.record.is_not(None), documents.c.number > after
        )
        return self._first(later.order_by(documents.c.number), limit)

    def entries(self) -> Iterator[Entry]:
        """Every document, in order of arrival."""
        after = done = 0
        while page := self.page(after, _PAGE):
            report("Reading the collection", done, self.state.size)
            yield from page
            after, done = page[-1].number, done + len(page)

    def by_ids(self, ids: Iterable[DocumentId]) -> list[Entry]:
        """Those of the documents that exist, in the order asked for."""
        keys = [key_of(self.state.id, one) for one in ids]
        found = {row.key: row.number for row in self._rows(keys, "number")}
        return self.by_numbers(found[key] for key in keys if key in found)

    def by_numbers(self, numbers: Iterable[int]) -> list[Entry]:
        """Those of the documents that exist, in the order asked for."""
        wanted = list(map(int, numbers))
        rows = list(self.rows_with(documents.c.number, wanted, *Entry._fields))
        found = {entry.number: entry for entry in _entries(rows) if entry.record is not None}
        return [found[number] for number in wanted if number in found]

    def select(self, table: sa.Table, *names: str) -> sa.Select[*tuple[Any, ...]]:
        """These columns of the collection's rows in a table that has an `owner`."""
        columns = (table.c[name] for name in names)
        return sa.select(*columns).where(table.c.collection_id == self.state.id)

    def rows_with(
        self, column: sa.Column[int], values: Iterable[int], *names: str
    ) -> Iterator[Any]:
        """The same, for the rows that have one of the values in this column."""
        query = self.select(column.table, *names).where(column.in_(sa.bindparam("some")))
        for some in chunks(sorted(values)):
            yield from self.connection.execute(query, {"some": some}).all()

    @collector_paused()
    def add(self, batch: Sequence[Packed], *, revive: bool = True) -> Added:
        """Stores a batch. Unless `revive`, a document that was deleted stays deleted."""
        latest = {key_of(self.state.id, packed.id): packed for packed in batch}
        stored = {row.key: row for row in self._rows(list(latest), "arrived", "record", "fields")}
        now, revision = time.time(), self.state.revision
        inserts, updates, added = [], [], 0
        for key, packed in latest.items():
            old = stored.get(key)
            new = old is None or old.record is None
            if old and (not revive if new else _same(old, packed)):
                continue
            revision += 1
            added += new
            row = {
                "revision": revision,
                "arrived": old.arrived if old and not new else now,
                "id": encode(packed.id),
                "fields": packed.fields,
                "record": packed.record,
            }
            if old:
                updates.append(row | {"old_key": key})
            else:
                inserts.append(
                    row | {"collection_id": self.state.id, "number": revision, "key": key}
                )
        if inserts:
            self.connection.execute(documents.insert(), inserts)
        if updates:
            self.connection.execute(_UPDATE, updates)
        if (self.state.size + added).bit_length() > max(self.state.size, 2000).bit_length():
            analyze(self.connection, documents)  # each time the size doubles
        changed = revision - self.state.revision
        self._advance(changed, growth=added)
        return Added(added, changed - added, len(latest) - changed)

    def delete(self, ids: Iterable[DocumentId]) -> int:
        """Returns how many of the documents existed."""
        keys = list(dict.fromkeys(key_of(self.state.id, one) for one in ids))
        return self._erase([row.key for row in self._rows(keys, "arrived") if row.arrived])

    def retain(self, days: float | None) -> None:
        """Keeps each document for so long after its arrival, or for ever."""
        self._set(retention_days=days, expires=None)
        self.expire()

    def expire(self) -> None:
        """Deletes what has outlived the retention, and notes when to look again."""
        if self.state.retention_days is None:
            return
        now, span = time.time(), self.state.retention_days * DAY
        old = sa.select(documents.c.key).where(self._mine, documents.c.arrived <= now - span)
        self._erase(self.connection.scalars(old).all())
        first = self.connection.scalar(
            sa.select(sa.func.min(documents.c.arrived)).where(self._mine)
        )
        self._set(expires=(first or now) + span)

    def drop(self) -> None:
        self.connection.execute(collections.delete().where(collections.c.id == self.state.id))

    @property
    def _mine(self) -> sa.ColumnElement[bool]:
        return documents.c.collection_id == self.state.id

    def _rows(self, keys: Sequence[bytes], *names: str) -> Iterator[sa.Row[Any]]:
        columns = sa.select(documents.c.key, *(documents.c[name] for name in names))
        query = columns.where(documents.c.key.in_(sa.bindparam("some")))
        for some in chunks(keys):
            yield from self.connection.execute(query, {"some": some}).all()

    def _first(self, query: sa.Select[*tuple[Any, ...]], limit: int) -> list[Entry]:
        return _entries(self.connection.execute(query.limit(limit)).all())

    def _erase(self, keys: Sequence[bytes]) -> int:
        if keys:
            blank = {"arrived": None, "fields": None, "record": None}
            numbered = enumerate(keys, self.state.revision + 1)
            self.connection.execute(
                _UPDATE, [blank | {"old_key": key, "revision": at} for at, key in numbered]
            )
            forget_deleted(self.connection, self.state.id, self.state.revision)
        self._advance(len(keys), growth=-len(keys))
        return len(keys)

    def _advance(self, changes: int, growth: int) -> None:
        if changes:
            self._set(
                revision=self.state.revision + changes,
                size=self.state.size + growth,
                stamp=secrets.token_hex(12),
                updated=time.time(),
            )

    def _set(self, **values: Any) -> None:
        self.connection.execute(
            collections.update().where(collections.c.id == self.state.id), values
        )
        self.state = self.state._replace(**values)


def _entries(rows: Sequence[Any]) -> list[Entry]:
    if not rows:
        return []
    numbers, revisions, ids, arrivals, records, fields = zip(*rows, strict=True)
    ids_, records_, fields_ = map(decode_all, (ids, records, fields))
    return list(map(Entry, numbers, revisions, ids_, arrivals, records_, fields_))


def _same(old: sa.Row[Any], packed: Packed) -> bool:
    return old.fields == packed.fields and same_record(old.record, packed.record)
