"""The feeds that collections subscribe to, and how each has fared."""

import re
import time
from collections.abc import Mapping
from typing import Any, NamedTuple

import sqlalchemy as sa

from corymb.errors import LimitError
from corymb_service.store.collections import Store
from corymb_service.store.records import decode_all, digest, key_of
from corymb_service.store.schema import collections, documents, feeds
from corymb_service.store.view import View

MAX_FEEDS = 10_000

_IDS_BETWEEN = sa.select(documents.c.id).where(
    documents.c.key.between(sa.bindparam("low"), sa.bindparam("high"))
)


class Subscription(NamedTuple):
    collection_id: int
    id: str
    url: str
    trusted: bool  # given on this machine, not over HTTP, so it may be a private address
    title: str | None
    added: float
    due: float
    checked: float | None
    succeeded: float | None
    failures: int  # in a row
    error: str | None
    not_before: float | None  # as the server asked
    entries: int | None
    etag: str | None
    last_modified: str | None

    @property
    def is_paused(self) -> bool:
        return (self.not_before or 0) > time.time()


def storable(title: str | None) -> str | None:
    """A title, short and without the characters that a text column refuses."""
    return re.sub("[\0\ud800-\udfff]", "", title or "")[:300] or None


def check_count(count: int) -> None:
    if count > MAX_FEEDS:
        raise LimitError(f"A collection can subscribe to at most {MAX_FEEDS:,} feeds.")


def listed(view: View) -> list[Subscription]:
    mine = feeds.select().where(feeds.c.collection_id == view.state.id)
    found = [Subscription(*row) for row in view.connection.execute(mine)]
    return sorted(found, key=lambda feed: (feed.added, feed.url))


def find(view: View, own_id: str) -> Subscription | None:
    row = view.connection.execute(feeds.select().where(_is(view.state.id, own_id))).first()
    return Subscription(*row) if row else None


def subscribe(view: View, titles: Mapping[str, str | None], *, trusted: bool) -> list[Subscription]:
    """Takes URLs, each with its title if known. One that is there already keeps its history."""
    known = {feed.url: feed for feed in listed(view)}
    check_count(len(known.keys() | titles.keys()))
    now = time.time()
    common = {"collection_id": view.state.id, "trusted": trusted, "added": now, "due": now}
    new = [
        {"id": digest(url), "url": url, "title": storable(title), "failures": 0, **common}
        for url, title in titles.items()
        if url not in known
    ]
    if new:
        view.connection.execute(feeds.insert(), new)
    for url in known.keys() & titles.keys():
        if trusted and not known[url].trusted:
            update(view, known[url], trusted=True)
    known = {feed.url: feed for feed in listed(view)}
    return [known[url] for url in titles]


def unsubscribe(view: View, own_id: str) -> None:
    view.connection.execute(feeds.delete().where(_is(view.state.id, own_id)))


def update(view: View, feed: Subscription, **values: Any) -> Subscription:
    view.connection.execute(feeds.update().where(_is(feed.collection_id, feed.id)), values)
    return feed._replace(**values)


def ids_starting(view: View, prefix: str) -> list[str]:
    """The ids of the documents, deleted ones too, that begin with a short prefix."""
    low = key_of(view.state.id, prefix)
    found = view.connection.scalars(_IDS_BETWEEN, {"low": low, "high": low + b"\xff"})
    return decode_all(found)


def claim(store: Store, lease_seconds: float) -> tuple[str, Subscription] | None:
    """Takes the feed that is longest overdue, with its collection's name, from all other pollers.

    If the taker dies, the feed falls due again when the lease ends.
    """
    now = time.time()
    first = feeds.select().where(feeds.c.due <= now).order_by(feeds.c.due).limit(1)
    with store.transaction() as connection:
        if not connection.execute(first).first():
            return None
    with store.transaction(write=True) as connection:
        if not (row := connection.execute(first.with_for_update(skip_locked=True)).first()):
            return None
        feed = Subscription(*row)
        lease = {"due": now + lease_seconds}
        connection.execute(feeds.update().where(_is(feed.collection_id, feed.id)), lease)
        name = sa.select(collections.c.name).where(collections.c.id == feed.collection_id)
        return connection.execute(name).scalar_one(), feed


def _is(collection_id: int, own_id: str) -> sa.ColumnElement[bool]:
    return sa.and_(feeds.c.collection_id == collection_id, feeds.c.id == own_id)
