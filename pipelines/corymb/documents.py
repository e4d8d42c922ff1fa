"""Documents, and which fields of a record stand for their parts."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

DocumentId: TypeAlias = str | int | float

# Each role's field names, best first, as `plain_name` spells them.
FIELD_NAMES = {
    "id": ("id", "docid", "documentid"),
    "title": ("title", "headline", "subject", "heading"),
    "text": (
        *("text", "snippet", "content", "body", "description", "summary", "abstract", "excerpt"),
        *("contenttext", "contenthtml", "fulltext", "message"),
    ),
    "url": ("url", "link", "href", "uri", "permalink"),
    "source": ("source", "publisher", "outlet"),
    "date": (
        *("date", "published", "publishedat", "publisheddate", "datepublished", "pubdate"),
        *("createdat", "created", "timestamp", "updated"),
    ),
}

_LONGEST_KEPT = 10_000  # characters of field names


class Document(NamedTuple):
    id: DocumentId
    title: str = ""
    text: str = ""
    url: str = ""
    source: str = ""
    date: Any = None  # as given: only stories need it parsed

    @property
    def headline(self) -> str:
        """One line to show for the document, markup and all."""
        return " ".join((self.title or self.text)[:300].split())


class Layout(NamedTuple):
    """The fields of a record that play each role."""

    id: tuple[str, ...]
    title: tuple[str, ...]
    text: tuple[str, ...]
    url: tuple[str, ...]
    source: tuple[str, ...]
    date: tuple[str, ...]


def plain_name(name: object) -> str:
    """A field's name without its letter case, spaces and punctuation."""
    return "".join(filter(str.isalnum, str(name).casefold()))


@lru_cache(maxsize=256)
def layout_of(names: tuple[str, ...], fields: tuple[str, ...] = ()) -> Layout:
    """Finds each role among a record's field names. `fields` names the text outright."""
    if len(repr((names, fields))) > _LONGEST_KEPT:
        layout_of.cache_clear()  # so that the cache never holds two such keys
    # Backwards, so that of `id` and `_id` the shorter wins, whichever comes first.
    spelt = {plain_name(name): name for name in sorted(names, key=lambda n: -len(str(n)))}
    roles = {
        role: tuple(spelt[name] for name in known if name in spelt)
        for role, known in FIELD_NAMES.items()
    }
    if fields:
        named = [f if f in names else spelt.get(plain_name(f) or f, f) for f in fields]
        roles["title"] = tuple(
            f for f in named if plain_name(str(f).rpartition(".")[2]) in FIELD_NAMES["title"]
        )
        roles["text"] = tuple(f for f in named if f not in roles["title"])
    return Layout(**roles)


def reach(value: Any, path: str) -> Any:
    """Follows a dotted path through objects, and through lists of them."""
    if isinstance(value, list):
        return [found for part in value if (found := reach(part, path)) is not None] or None
    if not isinstance(value, Mapping):
        return None
    if path in value:
        return value[path]
    head, _, rest = path.partition(".")
    return reach(value.get(head), rest) if rest else None
