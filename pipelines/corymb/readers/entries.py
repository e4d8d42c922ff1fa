"""A feed's entries as records, whatever its format: plain text, clean links and distinct ids."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple
from urllib.parse import parse_qs, urljoin, urlsplit

from corymb.dates import parse_date
from corymb.errors import InputError
from corymb.text.markup import strip_markup

_BLANK_LINE = re.compile(r"\n[^\S\n]*+\n")
_FOOTER_PARAGRAPHS = 5
_WORDPRESS_FOOTER = re.compile(r"The post .{1,500} (?:appeared first|first appeared) on .{1,200}")
_TRACKING = re.compile(r"(?:utm_\w+|at_(?:medium|campaign)|fbclid|gclid|mc_[ce]id|ocid|wt_mc)=")


class Entry(NamedTuple):
    """What is missing is empty."""

    id: str | int  # the guid, which careless feeds repeat
    title: str
    text: str
    url: str
    source: str
    date: Any  # text, once tidied


class Feed(NamedTuple):
    title: str
    entries: list[Entry]
    home: str  # the site that it belongs to

    def records(self, file: str, taken: set[str]) -> list[dict[str, Any]]:
        """An id is the first of an entry's names that no other entry has.

        One that another feed has `taken` is qualified by this one's `file`.
        """
        # The earlier ones survive more edits.
        names = [(e.id, e.url, e.title and (e.url, e.title, e.date), e[:]) for e in self.entries]
        uses = Counter(name for own in names for name in set(own))
        records = []
        for entry, own in zip(self.entries, names, strict=True):
            name = next(name for name in own if name != "" and uses[name] == 1)
            own_id = _digest(name) if isinstance(name, tuple) else name
            records.append(as_record(entry, f"{file}#{own_id}" if str(own_id) in taken else own_id))
            taken.add(str(own_id))
        return records


def as_record(entry: Entry, own_id: str | int) -> dict[str, Any]:
    given = zip(Entry._fields, (own_id, *entry[1:]), strict=True)
    return {name: value for name, value in given if value != ""}


def tidy_feed(title: str, home: Any, url: str, given: Iterable[Entry]) -> Feed:
    """`given` has plain text, but guids, links and dates as the feed at `url` wrote them."""
    home = absolute(url, home)
    name = title or _host(home) or _host(url)
    entries = []
    for guid, headline, text, link, source, date in given:
        link = absolute(url or home, link)
        if headline or text or link:
            target = _behind_redirect(link)
            source = source or _host(target) or name or _host(link)
            link = _untracked(target or link)
            entries.append(Entry(_guid(guid), headline, text, link, source, _iso(date)))
    return Feed(name, _without_footers(list(dict.fromkeys(entries))), home)


def plain_text(value: Any, is_html: bool = True) -> str:
    """Paragraphs, with a blank line between them."""
    if not (value and isinstance(value, str | int | float)):
        return ""
    text = strip_markup(str(value)) if is_html else str(value)
    return "\n\n".join(filter(None, (" ".join(part.split()) for part in _BLANK_LINE.split(text))))


def plain_line(value: Any, is_html: bool = True) -> str:
    return plain_text(value, is_html).replace("\n\n", " ")


def absolute(base: str, link: Any) -> str:
    """An absolute http or https link, or none."""
    if not (isinstance(link, str) and link.strip()):
        return ""
    try:
        resolved = urljoin(base, link.strip())
        return resolved if urlsplit(resolved).scheme in ("http", "https") else ""
    except ValueError:
        return ""


def _without_footers(entries: list[Entry]) -> list[Entry]:
    """A last paragraph that a feed repeats would tie its articles to each other."""
    for _ in range(_FOOTER_PARAGRAPHS):
        parts = [entry.text.rpartition("\n\n") for entry in entries]
        endings = Counter(last for _, _, last in parts)
        usual = max(3, len(entries) / 2)
        bodies = {
            at: body
            for at, (body, _, last) in enumerate(parts)
            if body and (endings[last] >= usual or _WORDPRESS_FOOTER.fullmatch(last))
        }
        if not bodies:
            break
        for at, body in bodies.items():
            entries[at] = entries[at]._replace(text=body)
    return list(dict.fromkeys(entries))


def _guid(value: Any) -> str | int:
    if isinstance(value, str):
        return _untracked(value.strip())
    return value if type(value) is int else ""


def _iso(date: Any) -> str:
    """One spelling for all feeds' dates. One that cannot be read stays as it is."""
    try:
        moment = parse_date(date)
    except InputError:
        return str(date)
    return moment.isoformat().replace("+00:00", "Z") if moment else ""


def _digest(parts: tuple[Any, ...]) -> str:
    return hashlib.blake2b(ascii(parts).encode(), digest_size=12).hexdigest()


def _host(url: str) -> str:
    return url and (urlsplit(url).hostname or "").removeprefix("www.")


def _behind_redirect(link: str) -> str:
    """Google Alerts gathers other sites' articles, and wraps each link in one of its own."""
    if not link.startswith("https://www.google.com/url?"):
        return ""
    return absolute("", parse_qs(urlsplit(link).query).get("url", [""])[0])


def _untracked(link: str) -> str:
    """Tracking parameters may change with each fetch, which must not make a new article."""
    address, hash_mark, fragment = link.partition("#")
    path, _, query = address.partition("?")
    if not _TRACKING.search(query):
        return link
    kept = "&".join(pair for pair in query.split("&") if not _TRACKING.match(pair))
    return f"{path}{'?' * bool(kept)}{kept}{hash_mark}{fragment}"
