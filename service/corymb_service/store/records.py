"""How records and their ids become the bytes that are stored, and come back."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from pathlib import PurePath
from typing import Any, NamedTuple
from uuid import UUID

from corymb.documents import Document, DocumentId, layout_of
from corymb.errors import InputError, LimitError
from corymb.readers.parsing import as_document, require_text

MAX_NESTING = 200
_LONGEST_KEY = 200


class Packed(NamedTuple):
    """A record that is checked and ready to store."""

    id: DocumentId
    record: bytes
    fields: bytes | None


def _plain(value: Any) -> Any:
    if isinstance(value, date | time):
        return value.isoformat() if value == value else None  # pandas' NaT is a date
    if isinstance(value, Decimal | PurePath | UUID | timedelta):
        return str(value)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, set | frozenset):
        return sorted(value, key=str)
    if hasattr(value, "tolist"):
        return str(value) if type(value).__name__ == "datetime64" else value.tolist()
    raise TypeError(f"a value of type {type(value).__name__} has no JSON form")


# The standard library's JSON, since it alone keeps lone surrogates and very large integers.
_encoder = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=_plain)
_decoder = json.JSONDecoder(parse_constant=lambda _: None)


def encode(value: Any) -> bytes:
    """JSON for a binary column, whatever characters the value holds."""
    return _encoder.encode(value).encode(errors="surrogatepass")


def decode(stored: bytes) -> Any:
    return _decoder.decode(stored.decode(errors="surrogatepass"))


def decode_all(stored: Iterable[bytes | None]) -> list[Any]:
    """Many values in one pass of the parser."""
    return list(decode(b"[%b]" % b",".join(value or b"null" for value in stored)))


def iso_time(seconds: float | None) -> str | None:
    """A stored time as users see it."""
    return None if seconds is None else f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%dT%H:%M:%SZ}"


def id_text(document_id: DocumentId) -> str:
    """The form in which ids are compared: `1`, `1.0` and `"1"` are one id."""
    whole = isinstance(document_id, float) and document_id.is_integer()
    return str(int(document_id) if whole else document_id)


def key_of(collection_id: int, document_id: DocumentId) -> bytes:
    """The id in an index. Short ones stay as they are, so that neighbours share its pages."""
    text = id_text(document_id).encode(errors="surrogatepass")
    if len(text) > _LONGEST_KEY:
        text = b"\xff" + hashlib.sha256(text).digest()  # no text starts with that byte
    return b"%d:%b" % (collection_id, text)


def digest(*parts: Any) -> str:
    """A short id made from content."""
    return hashlib.blake2b(encode(parts), digest_size=12).hexdigest()


def same_record(stored: bytes, sent: bytes) -> bool:
    """Whether two records differ by no more than the order of their fields."""
    return stored == sent or (
        len(stored) == len(sent)
        and json.dumps(decode(stored), sort_keys=True) == json.dumps(decode(sent), sort_keys=True)
    )


def pack(items: Iterable[Any], fields: Sequence[str] | None = None) -> list[Packed]:
    """Checks a batch, and writes an id into each record that has none."""
    given, named = list(items), tuple(fields or ())
    documents = [as_document(item, at, named) for at, item in enumerate(given)]
    require_text(given, documents, named)
    stored_fields = encode(named) if named else None
    batch = []
    for item, document in zip(given, documents, strict=True):
        try:
            own_id, record = _with_id(item, document)
            stored = encode(record)
            if type(own_id) not in (str, int):
                own_id = _scalar(own_id)
        except (TypeError, ValueError, RecursionError) as error:
            raise InputError(f"Document {document.id!r} cannot be stored: {error}.") from None
        # What is stored must be readable later, from however deep a stack.
        if stored.count(b"[") + stored.count(b"{") > MAX_NESTING and _is_too_deep(record):
            raise LimitError(
                f"Document {document.id!r} is nested past the limit of {MAX_NESTING} levels."
            )
        batch.append(Packed(own_id, stored, stored_fields if isinstance(item, Mapping) else None))
    return batch


def _scalar(own_id: Any) -> DocumentId:
    if isinstance(plain := decode(encode(own_id)), str | int | float):
        return plain
    raise TypeError("field 'id' takes text or a number")


def _is_too_deep(record: Mapping[str, Any]) -> bool:
    level: list[Any] = [record]
    for _ in range(MAX_NESTING):
        inside = (one.values() if isinstance(one, Mapping) else one for one in level)
        level = [v for values in inside for v in values if isinstance(v, Mapping | list | tuple)]
    return bool(level)


def _with_id(item: Any, document: Document) -> tuple[DocumentId, Mapping[str, Any]]:
    if isinstance(item, Document):
        return item.id, {name: value for name, value in item._asdict().items() if value != ""}
    record = item if isinstance(item, Mapping) else {"text": document.text}
    names = layout_of(tuple(record)).id
    if any(record[name] in (document.id, {"$oid": document.id}) for name in names):
        return document.id, record
    own_id = document.url or digest(document.title, document.text, document.source, document.date)
    return own_id, {**record, names[0]: own_id} if names else {"id": own_id, **record}
