"""RSS 0.90 to 2.0, Atom and JSON Feed as records, and OPML as the feeds that it lists."""

import hashlib
import html
import io
import re
import sys
from collections import Counter
from collections.abc import Mapping
from html.parser import HTMLParser
from typing import Any, NamedTuple
from urllib.parse import parse_qs, urljoin, urlsplit

from corymb.dates import parse_date
from corymb.errors import InputError, LimitError
from corymb.text.markup import strip_markup

_COMMENT_OR_ELEMENT = re.compile(r"<!--.*?(?:-->|\Z)|<(?:[\w.-]+:)?([A-Za-z][\w.-]*)", re.DOTALL)
# All but an outside list of entities, which is never fetched, or a name for one character.
_EXPANDING_ENTITY = re.compile(r"""<!ENTITY(?!\s+(?:%|\w+\s+["'](?:&#\w+;|[^&])["']))""")
_WIDE_REFERENCES = re.compile(r"(?:&#(?:[0-9]{5,12}|[xX][0-9a-fA-F]{4,12});)+")
_CDATA_OR_BARE_AMPERSAND = re.compile(r"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!#?\w{1,32};)", re.DOTALL)
_FOOTER_PARAGRAPHS = 5
_WORDPRESS_FOOTER = re.compile(r"The post .{1,500} (?:appeared first|first appeared) on .{1,200}")
_TRACKING = re.compile(r"(?:utm_\w+|at_(?:medium|campaign)|fbclid|gclid|mc_[ce]id|ocid|wt_mc)=")


class Feed(NamedTuple):
    title: str
    records: list[dict[str, Any]]
    home: str  # the site that it belongs to


def is_xml_feed(text: str) -> bool:
    return _root(text)[0] in ("rss", "rdf", "feed")


def is_opml(text: str) -> bool:
    return _root(text)[0] == "opml"


def is_json_feed(parsed: Any) -> bool:
    return isinstance(parsed, dict) and "jsonfeed.org/version/" in str(parsed.get("version"))


def read_xml_feed(text: str, url: str = "") -> Feed:
    """Reads RSS or Atom, also when it is not well-formed. Relative links start from `url`."""
    import feedparser

    root, start = _root(text)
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
    entries = [_xml_entry(entry) for entry in parsed.entries]
    return _feed(parsed.feed.get("title"), _resolve(url, parsed.feed.get("link")), url, entries)


def read_json_feed(parsed: Mapping[str, Any], url: str = "") -> Feed:
    items = parsed.get("items")
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise InputError("A JSON Feed needs 'items': a list of objects.")
    entries = [
        {
            "id": item.get("id"),
            "title": item.get("title"),
            "texts": [item.get("content_text") or item.get("content_html"), item.get("summary")],
            "url": item.get("url") or item.get("external_url"),
            "date": item.get("date_published") or item.get("date_modified"),
        }
        for item in items
    ]
    return _feed(parsed.get("title"), _resolve(url, parsed.get("home_page_url")), url, entries)


def read_opml(text: str) -> dict[str, str]:
    """Each listed feed's URL, with its title, from folders at any depth."""
    if not is_opml(text):
        raise InputError("This is not OPML: it does not start with an <opml> element.")
    outlines = _Outlines()
    try:
        outlines.feed(text[_root(text)[1] :])
    except AssertionError:  # how this parser refuses a malformed "<![" section
        raise InputError("The OPML cannot be read: it has a malformed section.") from None
    if not outlines.titles:
        raise InputError("The OPML lists no feed: no <outline> has an 'xmlUrl'.")
    return outlines.titles


class _Outlines(HTMLParser):
    """Not an XML parser, because many exports leave "&" unescaped."""

    def __init__(self) -> None:
        super().__init__()
        self.titles: dict[str, str] = {}

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = dict(attrs)
        if tag == "outline" and (url := (given.get("xmlurl") or "").strip()):
            self.titles.setdefault(url, _line(given.get("title") or given.get("text")))


def _root(text: str) -> tuple[str, int]:
    """The first element's name, in lower case with no prefix, and where it starts."""
    if text[:1000].lstrip("\ufeff \t\r\n").startswith("<"):
        for found in _COMMENT_OR_ELEMENT.finditer(text):
            if found[1]:
                return found[1].lower(), found.start()
    return "", 0


def _characters(references: re.Match[str]) -> str:
    """Many feeds write an emoji as its two UTF-16 halves, either of which stops feedparser."""
    names = references[0].lower()[2:-1].split(";&#")
    codes = (int(name[1:], 16) if name[0] == "x" else int(name) for name in names)
    halves = "".join(chr(code) if code <= sys.maxunicode else "\ufffd" for code in codes)
    return html.escape(halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace"))


def _xml_entry(entry: Any) -> dict[str, Any]:
    given = dict(entry)  # feedparser's own lookups warn as they fall back
    contents = [part.value for part in given.get("content", ()) if _is_text(part.get("type"))]
    if given.get("link") == given.get("id") and not _resolve("", given.get("id")):
        given["link"] = None  # RSS takes a guid for a link unless told otherwise
    return {
        "id": given.get("id"),
        "title": given.get("title"),
        "texts": [*contents, given.get("summary")],
        "url": given.get("link"),
        "source": given["source"].get("title") if isinstance(given.get("source"), dict) else None,
        "date": given.get("published") or given.get("updated") or given.get("created"),
    }


def _is_text(media_type: str | None) -> bool:
    return not media_type or media_type.startswith("text/") or media_type.endswith("xml")


def _feed(title: Any, home: str, url: str, entries: list[dict[str, Any]]) -> Feed:
    name = _line(title) or _host(home) or _host(url)
    records = []
    for entry in entries:
        link = _resolve(url or home, entry["url"])
        target = _behind_redirect(link)
        record = {
            "id": entry["id"].strip() if isinstance(entry["id"], str) else entry["id"],
            "title": _line(entry["title"]),
            "text": max(map(_paragraphs, entry["texts"]), key=len),
            "url": _untracked(target or link),
            "source": _line(entry.get("source")) or _host(target) or name or _host(link),
            "date": _iso(entry["date"]),
        }
        if type(record["id"]) not in (str, int):
            record["id"] = None
        if record["title"] or record["text"] or record["url"]:
            records.append(record)
    records = _identified(records)
    for _ in range(_FOOTER_PARAGRAPHS):
        _drop_footers(records)
    return Feed(name, records, home)


def _drop_footers(records: list[dict[str, Any]]) -> None:
    """A last paragraph such as "Continue reading" would tie a feed's articles to each other."""
    parts = [record.get("text", "").rpartition("\n\n") for record in records]
    endings = Counter(last for _, _, last in parts)
    for record, (body, _, last) in zip(records, parts, strict=True):
        usual = endings[last] >= max(3, len(records) / 2)
        if body and (usual or _WORDPRESS_FOOTER.fullmatch(last)):
            record["text"] = body


def _identified(records: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Gives each entry an id that the next fetch will repeat, though guids may be shared.

    Of the guid, the link, the title and date, and the whole content, it takes the first that no
    other entry has. The earlier ones survive more edits.
    """
    records = list({repr(record): record for record in records}.values())
    candidates = [
        (
            record["id"] if isinstance(record["id"], int) else _untracked(record["id"] or ""),
            record["url"],
            record["title"] and _digest(record["url"], record["title"], record["date"]),
            _digest(*record.values()),
        )
        for record in records
    ]
    uses = Counter(name for names in candidates for name in set(map(str, names)))
    for record, names in zip(records, candidates, strict=True):
        record["id"] = next((n for n in names if n != "" and uses[str(n)] == 1), names[-1])
    return [
        {name: value for name, value in record.items() if value not in (None, "")}
        for record in records
    ]


def _iso(date: Any) -> Any:
    """One spelling for all feeds' dates. One that cannot be read stays as it is."""
    try:
        moment = parse_date(date)
    except InputError:
        return date
    return moment and moment.isoformat().replace("+00:00", "Z")


def _digest(*parts: Any) -> str:
    return hashlib.blake2b(ascii(parts).encode(), digest_size=12).hexdigest()


def _paragraphs(markup: Any) -> str:
    text = strip_markup(str(markup)) if isinstance(markup, str | int | float) else ""
    parts = (" ".join(part.split()) for part in re.split(r"\n[^\S\n]*+\n", text))
    return "\n\n".join(filter(None, parts))


def _line(markup: Any) -> str:
    return " ".join(_paragraphs(markup).split())


def _resolve(base: str, link: Any) -> str:
    """An absolute http or https link, or none."""
    try:
        resolved = urljoin(base, link.strip()) if isinstance(link, str) and link.strip() else ""
        return resolved if urlsplit(resolved).scheme in ("http", "https") else ""
    except ValueError:
        return ""


def _host(url: str) -> str:
    return (urlsplit(url).hostname or "").removeprefix("www.")


def _behind_redirect(link: str) -> str:
    """Google Alerts gathers other sites' articles, and wraps each link in one of its own."""
    if not link.startswith("https://www.google.com/url?"):
        return ""
    return _resolve("", parse_qs(urlsplit(link).query).get("url", [""])[0])


def _untracked(link: str) -> str:
    """Tracking parameters may change with each fetch, which must not make a new article."""
    address, hash_mark, fragment = link.partition("#")
    path, _, query = address.partition("?")
    if not _TRACKING.search(query):
        return link
    kept = "&".join(pair for pair in query.split("&") if not _TRACKING.match(pair))
    return f"{path}{'?' * bool(kept)}{kept}{hash_mark}{fragment}"
