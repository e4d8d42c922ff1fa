"""A stored collection as its users see it. The command and the routes call this too."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import TYPE_CHECKING, Any, TypeAlias

from corymb.documents import DocumentId
from corymb.errors import InputError
from corymb.options.cluster import FieldOptions
from corymb.options.stories import StoryOptions, TopicOptions
from corymb.readers import as_records
from corymb_service.errors import NotFoundError
from corymb_service.lookups.methods import Lookups
from corymb_service.settings import Settings
from corymb_service.store.collections import Store, checked_name, open_store
from corymb_service.store.options import CollectionOptions, IdOptions, PageOptions
from corymb_service.store.records import decode, encode, iso_time, pack
from corymb_service.store.view import State

if TYPE_CHECKING:
    from corymb_service.feeds.subscribing import Feeds

Location: TypeAlias = str | os.PathLike[str] | Store | None
Json: TypeAlias = dict[str, Any]


def list_collections(database: Location = None) -> list[Json]:
    """The `info()` of each collection, by name."""
    return [_describe(state) for state in store_at(database).states()]


class Collection(Lookups):
    """A named, stored set of documents. Threads may share one.

    `database` is a PostgreSQL URL or an SQLite file. By default it is the one that the command and
    the service use: `CORYMB_DATABASE_URL`, or else a file in `CORYMB_DATA_DIR`.
    """

    def __init__(self, name: str, database: Location = None) -> None:
        self.name = checked_name(name)
        self.store = store_at(database)

    def __repr__(self) -> str:
        return f"Collection({self.name!r})"

    def __len__(self) -> int:
        return self.store.state(self.name).size

    def __contains__(self, document_id: DocumentId) -> bool:
        return bool(self.get_many([document_id]))

    def __iter__(self) -> Iterator[Json]:
        """Every document that is there now, in order of arrival, with little held in memory."""
        return chain.from_iterable(self.pages())

    def add(self, documents: Iterable[Any], *, fields: Sequence[str] | None = None) -> Json:
        """Stores all the documents or none, making the collection if need be. An id replaces."""
        batch = pack(as_records(documents), FieldOptions.parse({"fields": fields}).fields)
        with self.store.writing(self.name, create=True) as view:
            counts = view.add(batch)._asdict()
        return {**counts, "size": view.state.size, "ids": [packed.id for packed in batch]}

    def get(self, document_id: DocumentId) -> Json:
        """The document as it was given, or NotFoundError."""
        if not (found := self.get_many([document_id])):
            raise NotFoundError(f"The collection {self.name!r} has no document {document_id!r}.")
        return found[0]

    def get_many(self, ids: Iterable[DocumentId]) -> list[Json]:
        """Those of the documents that exist, in the order asked for."""
        with self.store.reading(self.name) as view:
            return [entry.record for entry in view.by_ids(_checked(ids)) if entry.record]

    def delete(self, ids: DocumentId | Iterable[DocumentId]) -> Json:
        """Deletes one document or many. Ids that are not there do no harm."""
        wanted = _checked(ids)
        with self.store.writing(self.name) as view:
            return {"deleted": view.delete(wanted), "size": view.state.size}

    def documents(self, *, limit: int | None = None, cursor: str | None = None) -> Json:
        """A page of documents in order of arrival, and the cursor of the next."""
        options = PageOptions.parse({"limit": limit, "cursor": cursor})
        with self.store.reading(self.name) as view:
            prefix = view.state.uid[:8]
            place = re.fullmatch(f"{prefix}-([0-9]{{1,18}})", options.cursor or f"{prefix}-0")
            if not place:
                raise InputError("'cursor' takes the 'next' of a page of this collection.")
            entries = view.page(int(place[1]), options.limit + 1)
        page, more = entries[: options.limit], len(entries) > options.limit
        return {
            "documents": [entry.record for entry in page],
            "next": f"{prefix}-{page[-1].number}" if more else None,
        }

    def pages(self) -> Iterator[list[Json]]:
        """The documents of `iter(collection)`, a thousand at a time."""
        return self._pages(self.store.state(self.name))

    def publish(self, form: str = "atom", *, url: str = "", **options: Any) -> str:
        """A page of stories as an `atom` or `jsonfeed` feed, which readers will find at `url`."""
        from corymb_service.feeds.publish import publish

        return publish(self.store, self.name, StoryOptions.parse(options), form, url)

    def info(self) -> Json:
        return _describe(self.store.state(self.name))

    def configure(self, *, retention_days: float | None = None) -> Json:
        """Sets or ends the retention, making the collection if need be."""
        options = CollectionOptions.parse({"retention_days": retention_days})
        with self.store.writing(self.name, create=True) as view:
            view.retain(options.retention_days)
        return _describe(view.state)

    def drop(self) -> None:
        """Deletes the collection, with its stories and subscriptions."""
        with self.store.writing(self.name) as view:
            view.drop()

    def stories(self, **options: Any) -> Json:
        """A page of news stories, with the options of `corymb.options.stories.StoryOptions`."""
        from corymb_service.store.stories.listing import list_stories

        return list_stories(self.store, self.name, StoryOptions.parse(options))

    def story(self, story_id: str | int) -> Json:
        """The story with this id, or the one that it has merged into, or NotFoundError."""
        from corymb_service.store.stories.listing import get_story

        return get_story(self.store, self.name, story_id)

    def topics(self, **options: Any) -> Json:
        """The stories rolled up into broader topics: a result whose documents are their ids."""
        from corymb_service.store.stories.listing import list_topics

        return list_topics(self.store, self.name, TopicOptions.parse(options))

    @property
    def feeds(self) -> "Feeds":
        """The collection's subscriptions."""
        from corymb_service.feeds.subscribing import Feeds

        return Feeds(self.store, self.name, Settings.load(), trusted=True)

    def _pages(self, start: State) -> Iterator[list[Json]]:
        after = 0
        while True:
            with self.store.reading(self.name) as view:
                if view.state.uid != start.uid:
                    raise NotFoundError(f"The collection {self.name!r} was dropped meanwhile.")
                entries = [e for e in view.page(after, 1000) if e.number <= start.revision]
            if not entries:
                return
            yield [entry.record for entry in entries if entry.record]
            after = entries[-1].number


def store_at(database: Location) -> Store:
    if database is None:
        return open_store(Settings.load())
    return database if isinstance(database, Store) else Store(database)


def _checked(ids: DocumentId | Iterable[DocumentId]) -> list[DocumentId]:
    listed = list(ids) if isinstance(ids, Iterable) and not isinstance(ids, str | bytes) else [ids]
    with suppress(TypeError):
        listed = decode(encode(listed))  # NumPy's numbers and UUIDs, as they were stored
    return IdOptions.parse({"ids": listed}).ids


def _describe(state: State) -> Json:
    return {
        "name": state.name,
        "size": state.size,
        "revision": state.revision,
        "created": iso_time(state.created),
        "updated": iso_time(state.updated),
        "retention_days": state.retention_days,
    }
