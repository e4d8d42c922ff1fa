"""A collection's subscriptions, their poller, and its stories as a feed."""

from typing import Any

from flask import Response

from corymb.errors import InputError
from corymb.options.stories import StoryOptions
from corymb_service.api import Call, route
from corymb_service.api.schemas import COUNT, TEXT, array, nullable, record
from corymb_service.feeds.publish import MEDIA_TYPES, publish
from corymb_service.feeds.reading import text_of
from corymb_service.feeds.subscribing import Feeds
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


@route(
    "POST",
    FEEDS,
    status=201,
    options=SubscribeOptions,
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


@route(
    "GET",
    "/v1/collections/<name>/feed.atom",
    options=StoryOptions,
    returns=TEXT,
    media_type=MEDIA_TYPES["atom"],
)
def atom_feed(call: Call, name: str) -> Response:
    """Read the stories as an Atom feed, one entry a story."""
    return _published(call, name, "atom")


@route(
    "GET",
    "/v1/collections/<name>/feed.json",
    options=StoryOptions,
    returns=record(version=TEXT, title=TEXT, items=array(record(id=TEXT, content_html=TEXT))),
    media_type=MEDIA_TYPES["jsonfeed"],
)
def json_feed(call: Call, name: str) -> Response:
    """Read the stories as a JSON Feed, one item a story."""
    return _published(call, name, "jsonfeed")


def _published(call: Call, name: str, form: str) -> Response:
    options = call.options(StoryOptions)
    text = publish(call.store, name, options, form, call.request.url)
    response = Response(text, content_type=f"{MEDIA_TYPES[form]}; charset=utf-8")
    response.add_etag()
    response.make_conditional(call.request)
    return response


def _feeds(call: Call, name: str) -> Feeds:
    return Feeds(call.store, name, call.settings, trusted=False)
