"""What every reader gives."""

from array import array
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from corymb.documents import Document, DocumentId
from corymb.errors import InputError
from corymb.readers.parsing import as_document, as_documents, require_text


class Part(NamedTuple):
    """The records that came from one file."""

    name: str
    unit: str  # what `numbers` count: a line, a row or an item
    start: int
    numbers: "array[int]"
    untyped: Sequence[str] = ()  # columns that were read as text, whatever they held


class Records(list[Any]):
    """A list of dictionaries or strings, and the query that found them if the input names one."""

    def __init__(self, records: Iterable[Any] = (), query: str | None = None) -> None:
        super().__init__(records)
        self.query = query
        self.parts: list[Part] = []
        self.frame: Any = None  # the pandas or Polars frame that they came from

    def documents(
        self, fields: Sequence[str] | None = None, partial: bool = False
    ) -> list[Document]:
        """The records as documents. An error names the file and the line."""
        try:
            documents = as_documents(self, fields, partial)
        except InputError as error:
            raise self._located(error, tuple(fields or ())) from None
        for part in self.parts if len(self.parts) > 1 else ():
            span = slice(part.start, part.start + len(part.numbers))
            if not any(document.title or document.text for document in documents[span]):
                try:
                    require_text(self[span], documents[span], fields or ())
                except InputError as error:
                    raise InputError(f"{part.name}: {error}") from None
        return documents

    def _located(self, error: InputError, fields: tuple[str, ...]) -> InputError:
        if not self.parts or len(self) != sum(len(part.numbers) for part in self.parts):
            return error
        seen: dict[DocumentId, str] = {}
        for part in self.parts:
            for position, number in enumerate(part.numbers, part.start):
                place = f"{part.name}, {part.unit} {number}" if number else part.name
                try:
                    own_id = as_document(self[position], position, fields).id
                except InputError as cause:
                    return type(cause)(f"{place}: {cause}")
                if own_id in seen:
                    return InputError(
                        f"{place}: the id {own_id!r} is already used in {seen[own_id]}. "
                        "Ids must differ: rename the field if it is not the documents' own id."
                    )
                seen[own_id] = place
        return type(error)(f"{self.parts[0].name}: {error}") if len(self.parts) == 1 else error
