"""What a worker makes of its files: shards of packed text, and a summary for the driver."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import repeat

import numpy as np
from xxhash import xxh3_64_intdigest

from corymb.arrays import Ints
from corymb.collector import collector_paused
from corymb.documents import Document, DocumentId
from corymb.errors import InputError
from corymb.readers.files import File, batches
from corymb.readers.parsing import as_document, require_text
from corymb.text.detection import detect_language
from corymb.text.site_names import split_titles

Absent = dict[str, str | None]  # named fields that no record has had yet, and the error for each

ALL = slice(None)
BATCH = 5000  # records parsed at a time
SHARD_DOCUMENTS = 100_000
SHARD_CHARACTERS = 16_000_000


def hash_of(text: str) -> int:
    return xxh3_64_intdigest(text.encode(errors="surrogatepass"))


class Shard:
    """Documents without their ids, in a third of the memory that objects would take."""

    def __init__(self, documents: Sequence[Document]) -> None:
        fields = [value for document in documents for value in document[1:5]]
        self._text = "".join(fields).encode(errors="surrogatepass")
        self._lengths = np.fromiter(map(len, fields), np.uint32, len(fields))
        self.digest = xxh3_64_intdigest(self._text) ^ xxh3_64_intdigest(self._lengths.tobytes())

    def __sizeof__(self) -> int:
        return len(self._text) + self._lengths.nbytes

    def documents(self, places: Ints | slice = ALL) -> list[Document]:
        """With their ids left at 0."""
        text, lengths = self._text.decode(errors="surrogatepass"), self._lengths.reshape(-1, 4)
        ends = self._lengths.cumsum().reshape(-1, 4)[places]
        bounds = zip((ends - lengths[places]).T.tolist(), ends.T.tolist(), strict=True)
        columns = [map(text.__getitem__, map(slice, starts, stops)) for starts, stops in bounds]
        return list(map(Document, repeat(0), *columns))


@dataclass(repr=False)
class Summary:
    ids: list[DocumentId | None] = field(default_factory=list)  # None stands for the position
    sizes: list[int] = field(default_factory=list)  # of each shard
    digests: list[int] = field(default_factory=list)
    characters: int = 0
    languages: Counter[str] = field(default_factory=Counter)  # documents in shards of each
    endings: list[Ints] = field(default_factory=list)  # hashes of a title's last part and whole
    queries: set[str | None] = field(default_factory=set)
    untyped: set[str] = field(default_factory=set)  # columns read as text, whatever they held
    notes: list[str] = field(default_factory=list)
    absent: Absent = field(default_factory=dict)


class Load:
    """Takes documents batch by batch, and never holds more than a shard of them as objects."""

    def __init__(self, detect: bool) -> None:
        self.shards: list[Shard] = []
        self.summary = Summary()
        self._detect = detect
        self._pending: list[Document] = []
        self._characters = 0

    def __sizeof__(self) -> int:
        return sum(shard.__sizeof__() for shard in self.shards) + 64 * len(self.summary.ids)

    def add(self, documents: list[Document], ids: Iterable[DocumentId | None]) -> None:
        self.summary.ids += ids
        self._pending += documents
        self._characters += sum([len(one.title) + len(one.text) for one in documents])
        if len(self._pending) >= SHARD_DOCUMENTS or self._characters >= SHARD_CHARACTERS:
            self.flush()

    def flush(self) -> None:
        if not (documents := self._pending):
            return
        self.shards.append(shard := Shard(documents))
        summary = self.summary
        summary.sizes.append(len(documents))
        summary.digests.append(shard.digest)
        summary.characters += self._characters
        if self._detect:
            summary.languages[detect_language(documents)] += len(documents) * bool(self._characters)
        titles = split_titles(documents).values()
        endings = [(hash_of(parts[-1]), hash_of("\0".join(parts))) for parts in titles]
        summary.endings.append(np.array(endings, np.uint64).reshape(-1, 2))
        self._pending, self._characters = [], 0


@collector_paused()
def load_files(
    files: Sequence[File], encoding: str | None, fields: tuple[str, ...], detect: bool
) -> Load:
    load = Load(detect)
    summary = load.summary
    summary.absent = dict.fromkeys(fields)
    for file in files:
        has_text, complaint = False, None
        for records in batches(file, BATCH, encoding, fields, summary.notes.append):
            documents = records.documents(fields, partial=True)
            load.add(documents, _given_ids(records, documents, fields))
            summary.untyped.update(*(part.untyped for part in records.parts))
            has_text = has_text or any(one.title or one.text for one in documents)
            if not has_text:
                complaint = complaint or _complaint(records, documents, fields)
            summary.absent = still_absent(summary.absent, records, documents)
        if complaint and not has_text:
            raise InputError(f"{records.parts[0].name}: {complaint}")
        summary.queries.add(records.query)
    load.flush()
    return load


def still_absent(
    absent: Absent, records: Sequence[object], documents: Sequence[Document]
) -> Absent:
    if not records:
        return absent
    errors = {name: _complaint(records, documents, (name,)) for name in absent}
    return {name: error for name, error in errors.items() if error}


def _given_ids(
    records: Sequence[object], documents: Sequence[Document], fields: tuple[str, ...]
) -> list[DocumentId | None]:
    """A document whose id is its place in the batch may have none of its own."""
    return [
        None if one.id == at and as_document(record, -1, fields).id == -1 else one.id
        for at, (record, one) in enumerate(zip(records, documents, strict=True))
    ]


def _complaint(
    records: Sequence[object], documents: Sequence[Document], fields: tuple[str, ...]
) -> str | None:
    try:
        require_text(records, documents, fields)
    except InputError as error:
        return str(error)
    return None
