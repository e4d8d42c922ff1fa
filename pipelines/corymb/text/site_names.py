"""Takes the names of sites off titles, where they would pass for a shared topic."""

import re
from collections import Counter
from collections.abc import Container, Sequence

from corymb.documents import Document

_SEPARATOR = re.compile(r" (?:[-–—|｜·•»]|::|--) ")
_URL = re.compile(r"(?:[a-zA-Z]+://)?(?:www\d?\.)?([^/?#:\n]*)(.*)")
_LONGEST_URL = 200
_NOT_LETTERS = re.compile(r"\W+")
_LONGEST_NAME = 50
USUAL_ENDING = 3  # titles that must share an ending for it to be a name with no other evidence


def split_url(url: str) -> tuple[str, str]:
    """A link's host, without `www.`, and the rest of it."""
    match = _URL.match(url, 0, _LONGEST_URL)
    return (match[1].lower(), match[2]) if match else ("", "")


def titles_without_sites(
    documents: Sequence[Document], site_names: Container[str] | None = None
) -> dict[int, str]:
    """Cuts a title's last part if it names the host or the source, or is one of `site_names`.

    Those are by default the endings that many titles share. Returns changed titles by position.
    """
    split = split_titles(documents)
    if site_names is None:
        endings = Counter(parts[-1] for parts in set(map(tuple, split.values())))
        site_names = {ending for ending, count in endings.items() if count >= USUAL_ENDING}
    return {
        index: " | ".join(parts[:-1])
        for index, parts in split.items()
        if parts[-1] in site_names or _names(documents[index], parts[-1])
    }


def split_titles(documents: Sequence[Document]) -> dict[int, list[str]]:
    """The parts of the titles that may end in a site's name. A short text can be a title."""
    titles = [d.title or (d.text if len(d.text) < 200 else "") for d in documents]
    return {
        index: parts
        for index, parts in enumerate(map(_SEPARATOR.split, titles))
        if len(parts) > 1 and len(parts[-1]) <= _LONGEST_NAME and parts[0].strip()
    }


def _names(document: Document, ending: str) -> bool:
    name = _NOT_LETTERS.sub("", ending.partition(",")[0].lower()).removeprefix("the")
    origin = _NOT_LETTERS.sub("", split_url(document.url)[0] + document.source.lower())
    return len(name) > 2 and name in origin
