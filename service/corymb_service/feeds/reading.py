"""A fetched or uploaded file's bytes as a feed."""

import io
import json
import re

from corymb.errors import InputError
from corymb.readers import feeds
from corymb.readers.entries import Feed
from corymb.readers.opml import is_opml
from corymb.readers.source import Source
from corymb_service.feeds import MAX_BYTES

# A byte-order mark, gzip's signature, JSON (always UTF-8) or an XML declaration of the encoding.
_SPEAKS_FOR_ITSELF = re.compile(rb"\xef\xbb|\xff\xfe|\xfe\xff|\x1f\x8b|\s*(\{|<\?xml[^>]*encoding)")


def text_of(body: bytes, charset: str | None = None) -> str:
    """A server's `charset` is often just its default, so a feed's own word comes first.

    One stray byte must not cost the whole feed, so it is replaced.
    """
    encoding = None if _SPEAKS_FOR_ITSELF.match(body) else charset
    source = Source("The feed", io.BytesIO(body), lambda _: None, encoding, max_bytes=MAX_BYTES)
    with source.unpacked(), source.text("replace") as text:
        return text.read()


def read_feed(text: str, url: str = "") -> Feed:
    if feeds.is_xml_feed(text):
        return feeds.read_xml_feed(text, url)
    if is_opml(text):
        raise InputError("It is an OPML list, not a feed. Save it, and give it as a file.")
    if text.lstrip().startswith("{"):
        try:
            parsed = json.loads(text, strict=False)
        except (ValueError, RecursionError) as error:
            raise InputError(f"Its JSON is cut off or malformed: {error}.") from None
        if feeds.is_json_feed(parsed):
            return feeds.read_json_feed(parsed, url)
    if "<html" in text[:2000].lower():
        raise InputError("It is a web page. Give the address of the site's RSS or Atom feed.")
    raise InputError(f"It is {'' if text.strip() else 'empty, '}not an RSS, Atom or JSON feed.")
