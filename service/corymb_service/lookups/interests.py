"""A reader's interests, and the documents or stories of a collection that suit them."""

import reprlib
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

from corymb.documents import Document, DocumentId
from corymb.errors import InputError
from corymb.options.lookups import StoredInterestOptions
from corymb.readers.parsing import as_document, require_text
from corymb.tasks.interests import Interests, check_count, interests_in
from corymb_service.lookups.indexes import INDEXES
from corymb_service.store.collections import Store
from corymb_service.store.records import id_text
from corymb_service.store.stories.listing import catch_up
from corymb_service.store.stories.schema import articles
from corymb_service.store.view import View

_NO_ID = -0.5  # stands for a missing id, since a position could be a stored document's id


def interests(
    store: Store, name: str, read: Iterable[Any], options: StoredInterestOptions
) -> Interests:
    """`read` holds ids of stored documents, whole documents, or both."""
    if isinstance(read, str | bytes | Mapping) or not isinstance(read, Iterable):
        raise InputError(f"'read' takes a list of ids or documents, not {reprlib.repr(read)}.")
    items = [item.item() if getattr(item, "ndim", None) == 0 else item for item in read]
    check_count(items)
    fields = tuple(options.fields or ())
    sent = [_as_sent(item, position, fields) for position, item in enumerate(items)]
    whole = [at for at, item in enumerate(items) if _is_more_than_an_id(item, sent[at])]
    if options.suggest == "stories":
        catch_up(store, name)
    with INDEXES.reading(store, name) as (mirror, view):
        found = view.by_ids(document.id for document in sent if document.id is not _NO_ID)
        stored = {id_text(entry.id): entry.document for entry in found}
        documents = [stored.get(id_text(document.id), document) for document in sent]
        require_text([items[at] for at in whole], [documents[at] for at in whole], fields)
        missing = [d.id for d in documents if not (d.title or d.text) and d.id is not _NO_ID]
        documents = [
            document._replace(id=position) if _is_anonymous(document) else document
            for position, document in enumerate(documents)
        ]
        units = partial(_stories_of, view) if options.suggest == "stories" else None
        known = [entry.number for entry in found]
        answer = interests_in(mirror.index, documents, options, known, units)
    answer.meta["missing"] = missing
    return answer


def _as_sent(item: Any, position: int, fields: tuple[str, ...]) -> Document:
    """A string may be an id or a text. The collection decides, unless it is one plain word."""
    if type(item) in (int, float):
        return Document(item)
    if isinstance(item, str):
        return Document(item, "", "" if item.isascii() and " " not in item else item)
    as_document(item, position, fields)  # an error names the position
    return as_document(item, _NO_ID, fields)


def _is_more_than_an_id(item: Any, document: Document) -> bool:
    return isinstance(item, Mapping) and len(item) > (document.id is not _NO_ID)


def _is_anonymous(document: Document) -> bool:
    return document.id is _NO_ID or document.id is document.text


def _stories_of(view: View, numbers: list[int]) -> list[DocumentId | None]:
    rows = view.rows_with(articles.c.number, numbers, "number", "story")
    story_of = {row.number: str(row.story) for row in rows}
    return [story_of.get(number) for number in numbers]
