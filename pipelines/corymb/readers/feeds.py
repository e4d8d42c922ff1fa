"""RSS 0.90 to 2.0, Atom and JSON Feed."""

import html
import io
import re
import sys
from collections.abc import Mapping
from typing import Any, NamedTuple

from corymb.errors import InputError, LimitError
from corymb.readers.entries import Entry, Feed, absolute, plain_line, plain_text, tidy_feed

_COMMENT_OR_ELEMENT = re.compile(r"<!--.*?(?:-->|\Z)|<(?:[\w.-]+:)?([A-Za-z][\w.-]*)", re.DOTALL)
# All but an outside list of entities, which is never fetched, or a name for one character.
_EXPANDING_ENTITY = re.compile(r"""<!ENTITY(?!\s+(?:%|\w+\s+["'](?:&#\w+;|[^&])["']))""")
_WIDE_REFERENCES = re.compile(r"(?:&#(?:[0-9]{5,12}|[xX][0-9a-fA-F]{4,12});)+")
_CDATA_OR_BARE_AMPERSAND = re.compile(r"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!#?\w{1,32};)", re.DOTALL)


class Root(NamedTuple):
    name: str  # in lower case, with no prefix
    start: int


def root_of(text: str) -> Root:
    """The first element of what may be XML."""
    if text[:1000].lstrip("\ufeff \t\r\n").startswith("<"):
        for found in _COMMENT_OR_ELEMENT.finditer(text):
            if found[1]:
                return Root(found[1].lower(), found.start())
    return Root("", 0)


def is_xml_feed(text: str) -> bool:
    return root_of(text).name in ("rss", "rdf", "feed")


def is_json_feed(parsed: Any) -> bool:
    return isinstance(parsed, dict) and "jsonfeed.org/version/" in str(parsed.get("version"))


def read_xml_feed(text: str, url: str = "") -> Feed:
    """Reads RSS or Atom, also when it is not well-formed. Relative links start from `url`."""
    import feedparser

    root, start = root_of(text)
    if _EXPANDING_ENTITY.search(text, 0, start):
        raise LimitError("The feed declares XML entities longer than the limit of one character.")
    if not re.search(rf"</(?:[\w.-]+:)?{root}\s*>|\A<[^<>]*/>", text[start:], re.IGNORECASE):
        raise InputError(f"The feed is cut off: its <{root}> element never ends.")
    # feedparser would turn "AT&T" into "AT&T;".
    escaped = _CDATA_OR_BARE_AMPERSAND.sub(lambda found: found[1] or "&amp;", text[start:])
    body = _WIDE_REFERENCES.sub(_characters, escaped).encode(errors="replace")
    try:
        parsed = feedparser.parse(
            io.BytesIO(body),  # never taken for a path or a URL
            response_headers={"content-type": "application/xml; charset=utf-8"},
            sanitize_html=False,
            resolve_relative_uris=False,
        )
    except Exception as error:  # its forgiving parser fails in many ways
        raise InputError(f"The feed's XML cannot be read ({type(error).__name__}).") from None
    # Plain dictionaries, since feedparser's own lookups are slow, and warn as they fall back.
    head, is_atom = {**parsed.feed}, root == "feed"
    entries = (_xml_entry(dict(dict.items(entry)), is_atom) for entry in parsed.entries)
    title = plain_line(head.get("title"), _is_html(head.get("title_detail"), is_atom))
    return tidy_feed(title, head.get("link"), url, entries)


def read_json_feed(parsed: Mapping[str, Any], url: str = "") -> Feed:
    items = parsed.get("items")
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise InputError("A JSON Feed needs 'items': a list of objects.")
    title = plain_line(parsed.get("title"), is_html=False)
    return tidy_feed(title, parsed.get("home_page_url"), url, map(_json_entry, items))


def _json_entry(item: dict[str, Any]) -> Entry:
    content = plain_text(item.get("content_text"), is_html=False)
    summary = plain_text(item.get("summary"), is_html=False)
    return Entry(
        id=item.get("id", ""),
        title=plain_line(item.get("title"), is_html=False),
        text=max(content or plain_text(item.get("content_html")), summary, key=len),
        url=item.get("url") or item.get("external_url", ""),
        source="",
        date=item.get("date_published") or item.get("date_modified"),
    )


def _xml_entry(given: dict[str, Any], is_atom: bool) -> Entry:
    guid, link, source = given.get("id", ""), given.get("link", ""), given.get("source")
    summary = given.get("summary_detail") or {"value": given.get("summary")}
    parts = [part for part in (*given.get("content", ()), summary) if _is_text(part.get("type"))]
    texts = (plain_text(part.get("value"), _is_html(part, is_atom)) for part in parts)
    return Entry(
        id=guid,
        title=plain_line(given.get("title"), _is_html(given.get("title_detail"), is_atom)),
        text=max(texts, key=len, default=""),
        url=absolute("", link) if link == guid else link,  # RSS takes any guid for a link
        source=plain_line(source.get("title")) if isinstance(source, dict) else "",
        date=given.get("published") or given.get("updated") or given.get("created"),
    )


def _is_html(detail: Mapping[str, Any] | None, is_atom: bool) -> bool:
    """Atom says which of its texts are plain. RSS can't, and any of its texts may hold markup."""
    return not (is_atom and detail and detail.get("type") == "text/plain")


def _is_text(media_type: str | None) -> bool:
    return not media_type or media_type.startswith("text/") or media_type.endswith("xml")


def _characters(references: re.Match[str]) -> str:
    """Many feeds write an emoji as its two UTF-16 halves, either of which stops feedparser."""
    names = references[0].lower()[2:-1].split(";&#")
    codes = (int(name[1:], 16) if name[0] == "x" else int(name) for name in names)
    halves = "".join(chr(code) if code <= sys.maxunicode else "\ufffd" for code in codes)
    return html.escape(halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace"))
