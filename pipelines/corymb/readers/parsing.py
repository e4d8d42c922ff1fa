"""How strings and records become documents."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from datetime import date, time, timedelta
from decimal import Decimal
from itertools import repeat
from typing import Any, TypeAlias, cast

from corymb.collector import collector_paused
from corymb.documents import Document, DocumentId, layout_of, reach
from corymb.errors import InputError

Record: TypeAlias = Mapping[str, Any]

_PLAIN = (str, int, float, Decimal, date, time, timedelta)  # a spreadsheet makes these of text


def as_documents(
    items: Iterable[Any], fields: Sequence[str] | None = None, partial: bool = False
) -> list[Document]:
    """Reads strings and records. One with no id gets its position; ids must differ.

    The items of a `partial` input need not hold text, since the rest may.
    """
    records, named = list(items), tuple(fields or ())
    with collector_paused():
        documents = _from_plain_table(records, named) or [
            as_document(item, position, named) for position, item in enumerate(records)
        ]
    require_distinct([document.id for document in documents])
    if not partial:
        require_text(records, documents, named)
    return documents


def require_distinct(ids: Sequence[DocumentId]) -> None:
    if len(set(ids)) < len(ids):
        repeated, _ = Counter(ids).most_common(1)[0]
        hint = ", and one with none gets its position" if isinstance(repeated, int) else ""
        raise InputError(f"More than one document has the id {repeated!r}. Ids must differ{hint}.")


def _from_plain_table(records: list[Any], fields: tuple[str, ...]) -> list[Document] | None:
    """Reads column by column, which is several times faster, if no value needs a closer look."""
    columns: dict[str, Iterable[Any]] = {"id": range(len(records))}
    columns |= {role: repeat(blank) for role, blank in Document._field_defaults.items()}
    if (kinds := set(map(type, records))) == {str}:
        columns["text"] = records
    elif kinds == {dict} and len(shapes := set(map(tuple, records))) == 1:
        for role, names in layout_of(shapes.pop(), fields)._asdict().items():
            if not names:
                continue
            columns[role] = values = list(map(dict.get, records, repeat(names[0])))
            kinds = set(map(type, values))
            # An empty id or date is a missing one.
            is_plain = kinds == {str} and (role not in ("id", "date") or all(values))
            if len(names) > 1 or not (is_plain or (role == "id" and kinds == {int})):
                return None
    else:
        return None
    return list(map(tuple.__new__, repeat(Document), zip(*columns.values(), strict=False)))


def as_document(item: Any, default_id: DocumentId, fields: tuple[str, ...] = ()) -> Document:
    if not isinstance(item, dict):
        if isinstance(item, Document):
            return item
        if isinstance(item, str) or _is_missing(item):
            return Document(default_id, "", item if isinstance(item, str) else "")
        if not isinstance(item, Mapping):
            raise InputError(
                f"Document {default_id!r} must be a string or an object, not {_kind(item)}."
            )
    ids, titles, texts, urls, sources, dates = layout_of(tuple(item), fields)
    given = _first(item, ids)
    own_id = given if type(given) in (str, int) else _checked_id(given, default_id)
    return Document(
        own_id,
        _joined(item, titles, own_id) if titles else "",
        _joined(item, texts, own_id) if texts else "",
        _name(_first(item, urls)) if urls else "",
        _name(_first(item, sources)) if sources else "",
        _first(item, dates) if dates else None,
    )


def require_text(
    items: Sequence[Any], documents: Sequence[Document], fields: Sequence[str]
) -> None:
    """Refuses records whose text lies in fields that were not read."""
    if not fields and any(document.title or document.text for document in documents):
        return
    records = [item for item in items if isinstance(item, Mapping)]
    if not records:
        return
    for field in fields:
        if not any(_has(record, field) for record in records):
            raise InputError(
                f"Option 'fields' names {field!r}, which no document has. {_found(records)}"
            )
    if not fields and any(map(_hides_text, records)):
        raise InputError(
            f"No field with a known name, such as 'title' or 'text', holds text. {_found(records)} "
            "Name those that do with the option 'fields'."
        )


def _found(records: Sequence[Record]) -> str:
    names = list(dict.fromkeys(repr(name) for record in records for name in record))
    return f"The fields found are: {', '.join(names[:50])}."


def _has(record: Record, field: str) -> bool:
    layout = layout_of(tuple(record), (field,))
    (name,) = layout.title + layout.text
    return name in record or reach(record, name) is not None


def _hides_text(record: Record) -> bool:
    layout = layout_of(tuple(record))
    unread = record.keys() - {name for names in layout for name in names}
    if layout.title or layout.text:
        return any(isinstance(record[name], str) and record[name] for name in unread)
    return bool(record)


def _kind(value: object) -> str:
    """Names a wrong value without quoting it, since errors end up in logs."""
    kinds = {dict: "an object", list: "a list", bool: "true or false", int: "a number"}
    return kinds.get(type(value), f"a value of type {type(value).__name__}")


def _is_missing(value: object) -> bool:
    return value is None or (isinstance(value, float) and math.isnan(value))


def _first(record: Record, names: tuple[str, ...]) -> Any:
    for name in names:
        value = record[name]
        if value if type(value) is str else not _is_missing(value):
            return value
    return None


def _checked_id(value: Any, default_id: DocumentId) -> DocumentId:
    if value is None:
        return default_id
    if getattr(value, "ndim", None) == 0:
        value = value.item()
    if isinstance(value, dict) and value.keys() == {"$oid"}:  # as mongoexport writes an id
        value = value["$oid"]
    if isinstance(value, bool) or not isinstance(value, Hashable) or value in (math.inf, -math.inf):
        raise InputError(
            f"Document {default_id!r}: field 'id' takes text or a number, not {_kind(value)}."
        )
    return cast(DocumentId, value)


def _name(value: Any) -> str:
    """A link or a source, which some APIs wrap in a list or an object."""
    if type(value) is str:
        return value
    if isinstance(value, list):
        value = next(iter(value), None)
    if isinstance(value, Mapping):
        value = _first(value, tuple(n for n in ("name", "title", "href", "url") if n in value))
    return "" if value is None else str(value)


def _joined(record: Record, names: tuple[str, ...], own_id: DocumentId) -> str:
    if len(names) == 1 and type(only := record.get(names[0])) is str:
        return only
    parts = []
    pending = [(name, reach(record, name)) for name in reversed(names)]
    while pending:
        name, value = pending.pop()
        if getattr(value, "ndim", None) is not None:
            value = value.tolist()
        if isinstance(value, list | tuple):
            pending += [(name, part) for part in reversed(value)]
        elif _is_missing(value):
            continue
        elif isinstance(value, _PLAIN):
            parts.append(str(value))
        else:
            raise InputError(
                f"Document {own_id!r}: field {name!r} takes text, a number or a list of them, not "
                f"{_kind(value)}. The option 'fields' can reach inside, as '{name}.key'."
            )
    # A blank line keeps a phrase from running across two values.
    return "\n\n".join(dict.fromkeys(filter(None, parts)))
