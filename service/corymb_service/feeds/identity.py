"""Tells which of a feed's entries are stored already, though feeds edit entries and reuse guids.

An article's id is a hash of its feed and its guid, and then a mark of each part as it first came.
So the ids alone, which outlast deletion, tell what has been seen under a guid.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple
from urllib.parse import urlsplit

from corymb.readers.entries import Entry
from corymb_service.store.records import digest

_MARK = 8  # characters


class Marks(NamedTuple):
    """A short hash of each part of an entry, or nothing where it is missing."""

    page: str  # the link, unless that is a site's front page
    title: str
    date: str
    text: str


def lasting_ids(
    entries: Sequence[Entry], origin: str, stored_ids: Callable[[str], Iterable[str]]
) -> list[str]:
    """`stored_ids` gives all the ids, of deleted articles too, that begin with a prefix."""
    marks = list(map(_marks, entries))
    families = defaultdict(list)
    for at, (entry, own) in enumerate(zip(entries, marks, strict=True)):
        name = str(entry.id) or own.page or (own.title and own.title + own.date) or own.text
        families[digest(origin, name)[: 2 * _MARK] + "-"].append(at)
    ids = [""] * len(entries)
    for prefix, places in families.items():
        stored = [Marks(*one.split("-")[1:]) for one in stored_ids(prefix)]
        first = _first_versions(list(dict.fromkeys(marks[at] for at in places)), stored)
        for at in places:
            ids[at] = prefix + "-".join(first.get(marks[at], marks[at]))
    return ids


def _marks(entry: Entry) -> Marks:
    link = urlsplit(entry.url)
    page = entry.url if link.path.strip("/") or link.query or link.fragment else ""
    parts = page, entry.title, entry.date, entry.text
    return Marks(*(part and digest(part)[:_MARK] for part in parts))


def _first_versions(fetched: list[Marks], stored: list[Marks]) -> dict[Marks, Marks]:
    """Pairs those that agree in all their marks, or else in fewer, if nothing else does."""
    found: dict[Marks, Marks] = {}
    for count in range(len(Marks._fields), -1, -1):
        now, before = _unique_by(count, fetched), _unique_by(count, stored)
        taken = set(found.values())
        for key in now.keys() & before.keys():
            new, old = now[key], before[key]
            if new not in found and old not in taken and _could_be_edit(old, new):
                found[new] = old
    return found


def _unique_by(count: int, family: list[Marks]) -> dict[tuple[str, ...], Marks]:
    alike = defaultdict(list)
    for marks in family:
        alike[marks[:count]].append(marks)
    return {key: some[0] for key, some in alike.items() if len(some) == 1}


def _could_be_edit(old: Marks, new: Marks) -> bool:
    """Another article has a page or date of its own, and more that differs than agrees."""
    both = [name for name in Marks._fields if getattr(old, name) and getattr(new, name)]
    changed = {name for name in both if getattr(old, name) != getattr(new, name)}
    if "page" in both and "page" not in changed:
        return True
    return not changed & {"page", "date"} or len(changed) <= max(1, len(both) / 2)
