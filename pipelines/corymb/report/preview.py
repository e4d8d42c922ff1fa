"""Documents as a reader should see them."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from corymb.dates import day_comes_first, parse_date
from corymb.documents import Document
from corymb.text.markup import excerpt

TITLE_CHARACTERS = 300
TEXT_CHARACTERS = 1000


def previews(documents: Sequence[Document]) -> list[dict[str, Any]]:
    """Each document's id, and those it has of a plain title and text, a URL, source and date."""
    day_first = day_comes_first(document.date for document in documents)
    return [_preview(document, day_first) for document in documents]


def _preview(document: Document, day_first: bool | None) -> dict[str, Any]:
    shown = {
        "title": excerpt(document.title, TITLE_CHARACTERS),
        "text": excerpt(document.text, TEXT_CHARACTERS),
        "url": document.url,
        "source": document.source,
    }
    with suppress(ValueError):
        if moment := parse_date(document.date, day_first):
            shown["date"] = moment.isoformat()
    return {"id": document.id} | {name: value for name, value in shown.items() if value}
