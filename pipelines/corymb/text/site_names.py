"""Takes the names of sites off titles, where they would pass for a shared topic."""

import re
from collections import Counter
from collections.abc import Sequence

from corymb.documents import Document

_SEPARATOR = re.compile(r" (?:[-–—|·•»]|::|--) |｜")
_HOST = re.compile(r"(?:[a-zA-Z]+:)?(?://)?(?:www\d?\.)?([^/?#:]*)")
_NOT_LETTERS = re.compile(r"\W+")
_LONGEST_NAME = 50
_USUAL_ENDING = 3  # titles that must share an ending for it to be a name with no other evidence


def host_of(url: str) -> str:
    return match[1].lower() if (match := _HOST.match(url)) else ""


def titles_without_sites(documents: Sequence[Document]) -> dict[int, str]:
    """Cuts a title's last part if it names the host or the source, or many titles end so.

    Returns the changed titles by position. A short text with no title counts as a title.
    """
    titles = [d.title or (d.text if len(d.text) < 200 else "") for d in documents]
    split = {
        index: parts
        for index, title in enumerate(titles)
        if len(parts := _SEPARATOR.split(title)) > 1 and parts[0].strip()
    }
    endings = Counter(parts[-1] for parts in {tuple(parts) for parts in split.values()})
    usual = {ending for ending, count in endings.items() if count >= _USUAL_ENDING}
    return {
        index: " | ".join(parts[:-1])
        for index, parts in split.items()
        if len(parts[-1]) <= _LONGEST_NAME
        and (parts[-1] in usual or _names(documents[index], parts[-1]))
    }


def _names(document: Document, ending: str) -> bool:
    name = _NOT_LETTERS.sub("", ending.partition(",")[0].lower()).removeprefix("the")
    origin = _NOT_LETTERS.sub("", host_of(document.url) + document.source.lower())
    return len(name) > 2 and name in origin
