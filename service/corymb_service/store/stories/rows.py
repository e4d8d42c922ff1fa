"""Small reads and writes that grouping and listing share."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import sqlalchemy as sa

from corymb.documents import Document
from corymb_service.store.database import chunks
from corymb_service.store.stories.schema import articles, progress
from corymb_service.store.view import View

_LATEST_DOCUMENTS = 100


class Progress(NamedTuple):
    revision: int = 0  # grouped up to here
    last_id: int = 0


def progress_of(view: View) -> Progress:
    found = view.connection.execute(view.select(progress, *Progress._fields)).first()
    return Progress(*found or ())


def latest_documents(view: View) -> list[Document]:
    """A sample of what the collection has been getting."""
    latest = view.select(articles, "number").order_by(articles.c.place.desc())
    numbers = view.connection.scalars(latest.limit(_LATEST_DOCUMENTS))
    return [entry.document for entry in view.by_numbers(numbers)]


def insert(view: View, table: sa.Table, rows: Sequence[Sequence[Any]]) -> None:
    """The values follow the table's columns. Any that are left over stay empty."""
    if rows:
        names = table.columns.keys()
        records = [dict(zip(names, (view.state.id, *row), strict=False)) for row in rows]
        view.connection.execute(table.insert(), records)


def delete(view: View, column: sa.Column[int], values: Collection[int]) -> None:
    table = column.table
    query = table.delete().where(table.c.collection_id == view.state.id)
    for some in chunks(sorted(values)):
        view.connection.execute(query.where(column.in_(some)))


def redirect(view: View, column: sa.Column[int], story_of: dict[int, int]) -> None:
    """Gives a new story to the rows that have these values in the column."""
    if story_of:
        table = column.table
        rows = table.c.collection_id == view.state.id, column == sa.bindparam("old")
        changes = [{"old": old, "story": story} for old, story in story_of.items()]
        view.connection.execute(table.update().where(*rows), changes)
