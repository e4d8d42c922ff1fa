"""The classes that documents are known to have, for measuring a result and for routing."""

import math
import reprlib
from collections.abc import Iterable, Mapping
from typing import Any

from corymb.documents import DocumentId, layout_of, plain_name, reach
from corymb.errors import InputError
from corymb.readers.records import Records


def known_labels(labels: Any, ids: list[DocumentId], records: Records | None) -> list[str | None]:
    """Each document's class as text, or None, from a field's name, a mapping or a list."""
    if isinstance(labels, str):
        values = _in_field(labels, records)
    elif isinstance(labels := keyed_by_id(labels), Mapping):
        values = [labels.get(one, labels.get(str(one))) for one in ids]
    else:
        values = one_label_each(labels, len(ids))
    known = list(map(_class_name, values, ids))
    if not any(known):
        raise InputError("'labels' gives none of the documents a label.")
    return known


def one_label_each(labels: Any, count: int) -> list[Any]:
    values = list(labels) if isinstance(labels, Iterable) else None
    if values is None or len(values) != count:
        raise InputError(
            f"'labels' takes a field's name, a mapping from ids, or one label for each of the "
            f"{count} documents, not {reprlib.repr(labels) if values is None else len(values)}."
        )
    return values


def keyed_by_id(labels: Any) -> Any:
    """A pandas index that is named as an id gives the ids, as it does in `cluster`."""
    is_keyed = hasattr(labels, "iloc") and labels.ndim == 1 and layout_of((labels.index.name,)).id
    return labels.to_dict() if is_keyed else labels


def _in_field(name: str, records: Records | None) -> list[Any]:
    if records is None:
        raise InputError(f"'labels' names the field {name!r}, so the 'documents' are needed too.")
    fields = list(dict.fromkeys(key for one in records if isinstance(one, Mapping) for key in one))
    if name not in fields:
        name = next((field for field in fields if plain_name(field) == plain_name(name)), name)
    values = [reach(record, name) for record in records]
    if name not in fields and all(value is None for value in values):
        raise InputError(
            f"'labels' names the field {name!r}, which no document has. "
            f"The fields found are: {', '.join(map(repr, fields[:50])) or 'none'}."
        )
    return values


def _class_name(value: Any, own_id: DocumentId) -> str | None:
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, list | tuple) and len(value) < 2:
        value = next(iter(value), None)
    if isinstance(value, list | tuple | Mapping):
        raise InputError(
            f"Document {own_id!r}: a label is one text or number, not {reprlib.repr(value)}."
        )
    if isinstance(value, float) and (value.is_integer() or math.isnan(value)):
        value = int(value) if value.is_integer() else None
    return None if value is None or str(value) == "<NA>" else str(value).strip() or None
