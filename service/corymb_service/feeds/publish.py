"""A collection's stories as a feed of their own, one entry a story."""

import json
import re
from collections.abc import Mapping, Sequence
from html import escape
from typing import Any, NamedTuple
from uuid import NAMESPACE_URL, uuid5
from xml.etree.ElementTree import Element, SubElement, tostring

from corymb.errors import InputError
from corymb.options.stories import StoryOptions
from corymb_service.store.collections import Store
from corymb_service.store.records import iso_time
from corymb_service.store.stories.listing import list_stories

MEDIA_TYPES = {"atom": "application/atom+xml", "jsonfeed": "application/feed+json"}
_LINKED_ARTICLES = 30
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class _Entry(NamedTuple):
    """Its fields are JSON Feed's."""

    id: str
    title: str
    url: str
    content_html: str
    date_published: str
    date_modified: str
    tags: list[str]


def publish(store: Store, name: str, options: StoryOptions, form: str, url: str) -> str:
    if form not in MEDIA_TYPES:
        raise InputError(f"'form' takes one of {', '.join(MEDIA_TYPES)}, not {form!r}.")
    stories = list_stories(store, name, options)["stories"]
    with store.reading(name) as view:
        state = view.state
        wanted = [own for story in stories for own in story["documents"][:_LINKED_ARTICLES]]
        documents = [entry.document for entry in view.by_ids(wanted)]
    links = {document.id: (document.source, _link(document.url)) for document in documents}
    # The collection's uid keeps readers from taking a new story for an old one with its number.
    entries = [
        _Entry(
            _urn(state.uid, story["id"]),
            story["headline"] or story["label"],
            _link(story["url"]),
            _content(story, [links[own] for own in story["documents"] if own in links]),
            story["first"],
            story["last"],
            [story["label"]] if story["label"] else [],
        )
        for story in stories
    ]
    title = f"Stories in {name}"
    if form == "atom":
        text = _atom(_urn(state.uid), title, str(iso_time(state.updated)), url, entries)
    else:
        text = _json_feed(title, url, entries)
    return _NOT_XML.sub("\ufffd", text)


def _urn(*parts: str) -> str:
    return uuid5(NAMESPACE_URL, ":".join(("corymb", *parts))).urn


def _link(url: str) -> str:
    return url if url.lower().startswith(("http://", "https://")) else ""


def _content(story: Mapping[str, Any], links: Sequence[tuple[str, str]]) -> str:
    linked = {source: url for source, url in reversed(links) if url}
    sources = ", ".join(
        f'<a href="{escape(linked[name])}">{escape(name)}</a>' if name in linked else escape(name)
        for name in story["sources"]
    )
    summary = escape(story["summary"] or story["headline"])
    return f"<p>{summary}</p>" + (f"<p>Sources: {sources}</p>" if sources else "")


def _atom(own_id: str, title: str, updated: str, url: str, entries: Sequence[_Entry]) -> str:
    def add(parent: Element, **texts: str) -> None:
        for tag, text in texts.items():
            SubElement(parent, tag).text = text

    feed = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    add(feed, id=own_id, title=title, updated=updated)
    add(SubElement(feed, "author"), name="corymb")
    if url:
        SubElement(feed, "link", rel="self", href=url)
    for entry in entries:
        item = SubElement(feed, "entry")
        add(item, id=entry.id, title=entry.title)
        add(item, published=entry.date_published, updated=entry.date_modified)
        if entry.url:
            SubElement(item, "link", href=entry.url)
        for tag in entry.tags:
            SubElement(item, "category", term=tag)
        SubElement(item, "content", type="html").text = entry.content_html
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(feed, "unicode")}\n'


def _json_feed(title: str, url: str, entries: Sequence[_Entry]) -> str:
    items = [{name: value for name, value in e._asdict().items() if value} for e in entries]
    feed = {"version": "https://jsonfeed.org/version/1.1", "title": title}
    located = {"feed_url": url} if url else {}
    return json.dumps({**feed, **located, "items": items}, ensure_ascii=False) + "\n"
