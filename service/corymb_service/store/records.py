"""How records and their ids become the bytes that are stored, and come back."""

import hashlib
import json
import reprlib
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, date, datetime, time
from decimal import Decimal
from pathlib import PurePath
from typing import Any, NamedTuple
from uuid import UUID

from corymb.documents import Document, DocumentId, as_document, layout_of, require_text
from corymb.errors import InputError

_LONGEST_KEY = 200


class Packed(NamedTuple):
    """A record that is checked and ready to store."""

    id: DocumentId
    record: bytes
    fields: bytes | None


def _plain(value: Any) -> Any:
    if isinstance(value, date | time):
        return value.isoformat() if value == value else None  # pandas' NaT is a date
    if isinstance(value, Decimal | PurePath | UUID):
        return str(value)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, set | frozenset):
        return sorted(value, key=str)
    if hasattr(value, "tolist"):
        return str(value) if value.dtype.kind == "M" else value.tolist()
    raise TypeError(f"{reprlib.repr(value)} has no JSON form")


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
            read_by_name = isinstance(item, Mapping)
            batch.append(Packed(own_id, encode(record), stored_fields if read_by_name else None))
        except (TypeError, ValueError, RecursionError) as error:
            raise InputError(f"Document {document.id!r} cannot be stored: {error}.") from None
    return batch


def _with_id(item: Any, document: Document) -> tuple[DocumentId, Mapping[str, Any]]:
    if isinstance(item, Document):
        return item.id, {name: value for name, value in item._asdict().items() if value != ""}
    record = item if isinstance(item, Mapping) else {"text": document.text}
    names = layout_of(tuple(record)).id
    if any(record[name] == document.id for name in names):
        return document.id, record
    own_id = document.url or digest(document.title, document.text, document.source, document.date)
    return own_id, {**record, names[0]: own_id} if names else {"id": own_id, **record}
