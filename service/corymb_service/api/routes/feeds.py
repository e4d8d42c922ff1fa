"""A collection's subscriptions, and the poller that serves them."""

from typing import Any

from corymb.errors import InputError
from corymb_service.api import Call, route
from corymb_service.api.schemas import COUNT, TEXT, array, nullable, record
from corymb_service.feeds.polling import poll
from corymb_service.feeds.reading import text_of
from corymb_service.feeds.subscribing import Feeds
from corymb_service.runtime import Runtime, background
from corymb_service.store.collections import open_store
from corymb_service.store.options import SubscribeOptions

FEEDS = "/v1/collections/<name>/feeds"

FEED = record(
    id=TEXT,
    url=TEXT,
    title=nullable(TEXT),
    status={"enum": ["pending", "ok", "failing"]},
    error=nullable(TEXT),
    failures=COUNT,
    entries=nullable(COUNT),
    checked=nullable(TEXT),
    succeeded=nullable(TEXT),
    due=TEXT,
)
IMPORTED = record(feeds=array(FEED), refused=array(record(url=TEXT, error=TEXT)))


@background
def poll_feeds(runtime: Runtime) -> None:
    if runtime.settings.feed_poll_seconds:
        poll(runtime.resource(open_store), runtime.settings, runtime.stopping)


@route(
    "POST",
    FEEDS,
    status=201,
    options=SubscribeOptions,
    body=record(),
    example={"url": "https://news.example/world.rss"},
    returns={"anyOf": [FEED, IMPORTED]},
)
def subscribe(call: Call, name: str) -> Any:
    """Subscribe to a feed, or to each in an OPML list, making the collection if need be.

    One `url` is fetched at once; a list's feeds are left to the poller. The body may also be the
    OPML file itself.
    """
    feeds = _feeds(call, name)
    if b"<" in call.body and not call.body.lstrip().startswith(b"{"):
        return feeds.add_opml(text_of(call.body))
    match call.body_options(SubscribeOptions):
        case SubscribeOptions(url=str(url), opml=None):
            return feeds.add(url)
        case SubscribeOptions(url=None, opml=str(opml)):
            return feeds.add_opml(opml)
    raise InputError("The body needs either 'url', a feed's address, or 'opml', a list of feeds.")


@route("GET", FEEDS, returns=record(feeds=array(FEED)))
def list_feeds(call: Call, name: str) -> Any:
    """List the subscriptions, and say which fail and why."""
    return {"feeds": list(_feeds(call, name))}


@route("POST", f"{FEEDS}/<id>/refresh", returns=FEED)
def refresh_feed(call: Call, name: str, id: str) -> Any:
    """Fetch a feed now, unless its server has asked for a pause."""
    return _feeds(call, name).refresh(id)[0]


@route("DELETE", f"{FEEDS}/<id>", status=204)
def unsubscribe(call: Call, name: str, id: str) -> None:
    """End a subscription. Its articles stay."""
    _feeds(call, name).remove(id)


def _feeds(call: Call, name: str) -> Feeds:
    return Feeds(call.resource(open_store), name, call.settings, trusted=False)
