"""OPML, the list of subscriptions that feed readers export."""

from html.parser import HTMLParser

from corymb.errors import InputError
from corymb.readers.entries import plain_line
from corymb.readers.feeds import root_of


def is_opml(text: str) -> bool:
    return root_of(text).name == "opml"


def read_opml(text: str) -> dict[str, str]:
    """Each listed feed's URL, with its title, from folders at any depth."""
    if not is_opml(text):
        raise InputError("This is not OPML: it does not start with an <opml> element.")
    outlines = _Outlines()
    try:
        outlines.feed(text[root_of(text).start :])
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
            self.titles.setdefault(url, plain_line(given.get("title") or given.get("text")))
