"""The hosts and paths of documents' links."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from corymb.documents import Document

_URL = re.compile(r"\n(?:https?://)?(?:www\.)?([^/?#:\n]*)(.{0,200})")


class Links(NamedTuple):
    """In lower case, one for each document. A host has no `www.`."""

    hosts: Sequence[str]
    paths: Sequence[str]

    def take(self, chosen: Sequence[int]) -> "Links":
        return Links([self.hosts[at] for at in chosen], [self.paths[at] for at in chosen])


def links_of(documents: Sequence[Document]) -> Links:
    urls = [document.url for document in documents]
    if not any(urls):
        return Links(urls, urls)
    lines = "\n".join(urls)
    if lines.count("\n") >= len(urls):
        lines = "\n".join([url.replace("\n", " ") for url in urls])
    parts = _URL.split(f"\n{lines}".lower())
    return Links(parts[1::3], parts[2::3])
