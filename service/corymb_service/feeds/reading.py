"""A fetched or uploaded file's bytes as a feed."""

import io
import json

from corymb.errors import InputError
from corymb.readers import feeds
from corymb.readers.source import Source
from corymb_service.feeds import MAX_BYTES


def text_of(body: bytes) -> str:
    """One stray byte must not cost the whole feed, so it is replaced."""
    source = Source("The feed", io.BytesIO(body), notify=lambda _: None, max_bytes=MAX_BYTES)
    with source.unpacked(), source.text("replace") as text:
        return text.read()


def read_feed(text: str, url: str = "") -> feeds.Feed:
    if feeds.is_xml_feed(text):
        return feeds.read_xml_feed(text, url)
    if feeds.is_opml(text):
        raise InputError("It is an OPML list, not a feed. Save it, and give it as a file.")
    if text.lstrip().startswith("{"):
        try:
            parsed = json.loads(text, strict=False)
        except (ValueError, RecursionError) as error:
            raise InputError(f"Its JSON is cut off or malformed: {error}.") from None
        if feeds.is_json_feed(parsed):
            return feeds.read_json_feed(parsed, url)
    kind = "a web page, " if "<html" in text[:2000].lower() else "" if text.strip() else "empty, "
    raise InputError(f"It is {kind}not an RSS, Atom or JSON feed.")
