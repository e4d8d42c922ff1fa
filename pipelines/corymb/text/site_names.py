"""Takes the names of sites off titles, where they would pass for a shared topic."""

import re
from collections import Counter
from collections.abc import Container, Sequence
from itertools import compress

from corymb.documents import Document

_SEPARATOR = re.compile(r" (?:[-–—|｜·•»]|::|--) ")
_MARK = re.compile(r"[-–—|｜·•»:] ")  # a quicker search for what may be a separator
_URL = re.compile(r"\n(?:https?://)?(?:www\.)?([^/?#:\n]*)(.{0,200})")
_LONGEST_NAME = 50
USUAL_ENDING = 3  # titles that must share an ending for it to be a name with no other evidence


def split_urls(urls: Sequence[str]) -> list[tuple[str, str]]:
    """Each link's host, without `www.`, and the rest of it, in lower case."""
    lines = "\n".join(urls)
    if lines.count("\n") >= len(urls):
        lines = "\n".join([url.replace("\n", " ") for url in urls])
    return _URL.findall(f"\n{lines}".lower())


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
    unsure = [index for index, parts in split.items() if parts[-1] not in site_names]
    hosts = split_urls([documents[index].url for index in unsure])
    for index, (host, _) in zip(unsure, hosts, strict=False):
        if not _names(split[index][-1], host + documents[index].source):
            del split[index]
    return {index: " | ".join(parts[:-1]) for index, parts in split.items()}


def split_titles(documents: Sequence[Document]) -> dict[int, list[str]]:
    """The parts of the titles that may end in a site's name. A short text can be a title."""
    titles = [d.title or (d.text if len(d.text) < 200 else "") for d in documents]
    return {
        index: parts
        for index, title in compress(enumerate(titles), map(_MARK.search, titles))
        if len(parts := _SEPARATOR.split(title)) > 1
        and len(parts[-1]) <= _LONGEST_NAME
        and parts[0].strip()
    }


def _names(ending: str, origin: str) -> bool:
    name = _squashed(ending.partition(",")[0]).removeprefix("the")
    return len(name) > 2 and name in _squashed(origin)


def _squashed(name: str) -> str:
    return name.lower().replace(" ", "").replace(".", "").replace("-", "")
