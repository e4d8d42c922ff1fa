"""The URLs that users give: which can be fetched, and how they are shown."""

import re
import reprlib
from concurrent.futures import ThreadPoolExecutor, wait
from urllib.parse import urlsplit

from corymb.errors import InputError
from corymb.readers.opml import is_opml, read_opml
from corymb_service.feeds.fetch import is_private
from corymb_service.feeds.polling import AT_ONCE

LONGEST_URL = 4000
_LOOKUP_SECONDS = 5


def listed_in(text: str) -> dict[str, str]:
    """The URLs of an OPML list, or of one with a URL first on each line, with any titles."""
    if is_opml(text):
        return read_opml(text)
    starts = [line.split()[0] for line in text.splitlines() if line.strip()]
    urls = [start for start in starts if not start.startswith("#")]
    return dict.fromkeys(urls, "") if urls and re.match(r"\w+://", urls[0]) else {}


def checked_url(url: str) -> str:
    url = url.strip()
    try:
        parts = urlsplit(url)
        if parts.scheme == "feed" and parts.netloc:  # as browsers once wrote it
            return checked_url(f"http{url[4:]}")
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not (valid and url.isprintable() and len(url) <= LONGEST_URL):
        raise InputError(
            f"'url' takes an http or https address of up to {LONGEST_URL} characters, "
            f"not {reprlib.repr(masked(url))}."
        )
    return url


def masked(url: str) -> str:
    """Without the user and password, which a read-only key must not see."""
    return re.sub(r"(?<=://)[^/?#]*@", "***@", url, count=1)


def private_among(urls: list[str]) -> list[str]:
    """A slow lookup is not waited for: each fetch checks again."""
    pool = ThreadPoolExecutor(AT_ONCE)
    lookups = {pool.submit(is_private, url): url for url in urls}
    done, _ = wait(lookups, _LOOKUP_SECONDS)
    pool.shutdown(wait=False, cancel_futures=True)
    return [url for lookup, url in lookups.items() if lookup in done and lookup.result()]
