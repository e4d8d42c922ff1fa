"""Takes the names of sites off titles, where they would pass for a shared topic."""

import re
from collections import Counter
from collections.abc import Container, Sequence

from corymb.documents import Document
from corymb.text.links import links_of

USUAL_ENDING = 3  # titles that must share an ending for it to be a name with no other evidence
_LAST_PART = re.compile(r"(.*) (?:[-–—|｜·•»]|::|--) (.*)", re.DOTALL)
_LONGEST_NAME = 50


def titles_without_sites(
    documents: Sequence[Document], site_names: Container[str] | None = None
) -> dict[int, str]:
    """Cuts a title's last part if it names the host or the source, or is one of `site_names`.

    Those are by default the endings that many titles share. Returns changed titles by position.
    """
    split = split_titles(documents)
    if site_names is None:
        endings = Counter([ending for _, ending in set(split.values())])
        site_names = {ending for ending, count in endings.items() if count >= USUAL_ENDING}
    if unsure := [index for index, (_, ending) in split.items() if ending not in site_names]:
        chosen = [documents[index] for index in unsure]
        names = _squashed([split[index][1].partition(",")[0] for index in unsure])
        hosts = zip(links_of(chosen).hosts, chosen, strict=True)
        origins = _squashed([host + document.source for host, document in hosts])
        for index, name, origin in zip(unsure, names, origins, strict=True):
            if len(name := name.removeprefix("the")) < 3 or name not in origin:
                del split[index]
    return {index: start for index, (start, _) in split.items()}


def split_titles(documents: Sequence[Document]) -> dict[int, tuple[str, str]]:
    """The start and ending of titles that may end in a site's name. A short text can be a title."""
    titles = [d.title or (d.text if len(d.text) < 200 else "") for d in documents]
    return {
        index: (parts[1], parts[2])
        for index, title in enumerate(titles)
        if "-" in title or "|" in title or "::" in title or not title.isascii()  # a quick sieve
        if (parts := _LAST_PART.match(title))
        and len(parts[2]) <= _LONGEST_NAME
        and parts[1].strip()
    }


def _squashed(names: list[str]) -> list[str]:
    return [name.lower().replace(" ", "").replace(".", "").replace("-", "") for name in names]
