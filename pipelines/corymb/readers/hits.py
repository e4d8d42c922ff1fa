"""Turns a search engine's hits into flat records whose title and text have the usual names."""

import re
from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import Any, NamedTuple, TypeAlias

from corymb.documents import FIELD_NAMES, layout_of, plain_name
from corymb.errors import LimitError

Roles: TypeAlias = list[tuple[str, list[str]]]

MAX_NESTING = 100
_LONGEST_NAME = 500
# Solr's dynamic fields spell their type in the name, and many schemas a language: `title_txt_en`.
_TYPE_SUFFIX = re.compile(r"(_(txt|str|t|s|ss|dt|dts|sort|t[a-z]{2,3}))?(_[a-z]{2})?$")
_NOT_LANGUAGES = ("_id", "_at", "_by", "_no", "_on", "_to")
_VARIANTS = {"rendered", "text", "value", "raw", "plain", "html", "keyword", "english", "default"}
_ALSO = {"title": ("name",), "text": ("overview", "plot")}


class Hit(NamedTuple):
    id: Any
    stored: list[Mapping[str, Any]]  # its fields; of two with one name, the first counts
    highlights: Mapping[str, Any]
    index: Any = None


def as_rows(hits: list[Hit]) -> list[dict[str, Any]]:
    highlights = [_flat(hit.highlights) for hit in hits]
    # Some engines copy every field into the highlights, whether the query matched it or not.
    matched = frozenset(
        name for fields in highlights for name, value in fields.items() if "</" in str(value)
    )
    renamed = cache(partial(_renamed, matched=matched))
    rows = [_row(hit, fields, renamed) for hit, fields in zip(hits, highlights, strict=True)]
    if len({str(hit.id) for hit in hits}) == len(hits) or any(hit.id is None for hit in hits):
        return rows
    # A multi-search can find one document twice, and two indexes can use one id.
    distinct = {(hit.index, hit.id): row for hit, row in zip(hits, rows, strict=True)}
    if len({own_id for _, own_id in distinct}) < len(distinct):
        return [row | {"id": f"{index}/{own_id}"} for (index, own_id), row in distinct.items()]
    same = all(_text(distinct[h.index, h.id]) == _text(r) for h, r in zip(hits, rows, strict=True))
    return list(distinct.values()) if same else rows


def _text(row: dict[str, Any]) -> list[Any]:
    layout = layout_of(tuple(row))
    return [row[name] for name in layout.title + layout.text]


def _row(hit: Hit, highlights: dict[str, Any], renamed: Callable[..., Roles]) -> dict[str, Any]:
    row = {} if hit.id is None else {"id": hit.id}
    for fields in (*map(_flat, hit.stored), highlights):
        row |= {name: value for name, value in fields.items() if row.get(name) is None}
    for role, names in renamed(tuple(row)):
        values = [row[name] for name in names]
        row[role] = values[0] if len(values) == 1 else values
    return row


def _flat(fields: Mapping[str, Any]) -> dict[str, Any]:
    """Objects become dotted names. A list of one value becomes the value."""
    found: dict[str, list[Any]] = {}

    def add(name: str, value: Any, depth: int) -> None:
        if depth > MAX_NESTING or len(name) > _LONGEST_NAME:
            raise LimitError(
                f"A hit is past the limit of {MAX_NESTING} levels of nesting, "
                f"or of {_LONGEST_NAME} characters in a field's dotted name."
            )
        if isinstance(value, dict):
            for key, part in value.items():
                add(f"{name}.{key}", part, depth + 1)
        elif isinstance(value, list) and not (value and isinstance(value[0], float)):  # no vector
            for part in value:
                add(name, part, depth + 1)
        else:
            found.setdefault(name, []).append(value)

    for name, value in fields.items():
        add(str(name), value, 1)
    return {name: values[0] if len(values) == 1 else values for name, values in found.items()}


def _renamed(names: tuple[str, ...], matched: frozenset[str]) -> Roles:
    """For each role that no field has by name, the fields that play it."""
    layout = layout_of(names)
    meanings = {name: _meaning(name) for name in names}
    found = {}
    for role in ("title", "text", "url", "source", "date"):
        if getattr(layout, role):
            continue
        # Nested links and dates mostly belong to something else: an image, an author.
        depths = {
            name: depth
            for name, (meaning, depth) in meanings.items()
            if meaning in FIELD_NAMES[role] and (role in _ALSO or not depth)
        }
        lesser = [(meaning, 0) for meaning in _ALSO.get(role, ())]
        depths = depths or {name: 0 for name in names if meanings[name] in lesser}
        if depths:
            least = min(depths.values())
            found[role] = [name for name, depth in depths.items() if depth == least]
    if not (layout.text or "text" in found):
        # Whatever the engine highlighted is text that matters.
        taken = {*layout.id, *layout.title, *layout.url, *found.get("title", ())}
        if rest := [name for name in names if name in matched and name not in taken]:
            found["text"] = rest
    return [(role, names if role in _ALSO else names[:1]) for role, names in found.items()]


def _meaning(name: str) -> tuple[str, int]:
    """What a field holds and how deep it lies: `page.title.en` is a title, one level down."""
    path = name.split(".")
    while len(path) > 1 and _is_variant(path[-1]) and _has_role(_bare(path[-2])):
        path.pop()
    return _bare(path[-1]), len(path) - 1


def _bare(name: str) -> str:
    return plain_name(
        name if name.endswith(_NOT_LANGUAGES) else _TYPE_SUFFIX.sub("", name, count=1)
    )


def _is_variant(name: str) -> bool:
    return name in _VARIANTS or (len(name) == 2 and name != "id")


def _has_role(name: str) -> bool:
    return any(name in FIELD_NAMES[role] + also for role, also in _ALSO.items())
