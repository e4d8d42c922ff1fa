"""Reads files, folders and standard input."""

import io
import os
import re
import sys
import warnings
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from itertools import islice
from pathlib import Path
from typing import IO, Any, TypeAlias

from corymb.collector import collector_paused
from corymb.errors import InputError, LimitError
from corymb.readers.formats import records_in
from corymb.readers.records import Part, Records
from corymb.readers.source import Numbered, Source, readable

PathName: TypeAlias = str | os.PathLike[str]
File: TypeAlias = tuple[str, str | None]  # a path, and its id if it is one page of a folder
Notify: TypeAlias = Callable[[str], object]


def read(
    paths: PathName | Iterable[PathName],
    *,
    encoding: str | None = None,
    fields: Sequence[str] | None = None,
    notify: Notify = warnings.warn,
) -> Records:
    """Reads files or folders of any known format into records for `corymb.cluster`.

    `-` is standard input. `fields` helps to find a header whose names are unusual. `notify` is
    told of whatever is left out, such as a title above a table's header.
    """
    return _collect(_opened(files_of(paths, notify), encoding, fields, notify))


def stream(
    paths: PathName | Iterable[PathName],
    *,
    encoding: str | None = None,
    fields: Sequence[str] | None = None,
    notify: Notify = warnings.warn,
) -> Iterator[Any]:
    """Gives the records of `read` one at a time, without holding them."""
    for _, numbered in _opened(files_of(paths, notify), encoding, fields, notify):
        for _, record in numbered:
            yield record


def files_of(paths: PathName | Iterable[PathName], notify: Notify) -> Iterator[File]:
    """The files that `read` would open, in its order."""
    given = [os.fspath(p) for p in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
    for path in given:
        if path != "-" and Path(path).is_dir():
            from corymb.readers.pages import files_in

            yield from files_in(Path(path), notify, qualified=len(given) > 1)
        else:
            yield path, None


def batches(
    file: File, size: int, encoding: str | None, fields: Sequence[str] | None, notify: Notify
) -> Iterator[Records]:
    """A file's records, `size` at a time. The last batch has the query, and may be empty."""
    for source, numbered in _opened([file], encoding, fields, notify):
        while len(records := _collect([(source, islice(numbered, size))])) == size:
            yield records
        yield records


def read_bytes(
    data: bytes,
    name: str = "upload",
    *,
    encoding: str | None = None,
    fields: Sequence[str] | None = None,
    notify: Notify = warnings.warn,
    max_bytes: int | None = None,
    max_records: int | None = None,
) -> Records:
    """Reads a file's content. `name` hints at the format; `max_bytes` holds after unpacking."""
    source = Source(name, io.BytesIO(data), notify, encoding, _named(fields), max_bytes)
    records = _collect(
        [(source, islice(_records_of(source), max_records + 1 if max_records else None))]
    )
    if max_records and len(records) > max_records:
        cause = f"it holds more than the limit of {max_records:,} documents."
        raise source.error(cause, kind=LimitError)
    return records


def example() -> Records:
    """Some 60 made-up search results for the query "jaguar"."""
    return read(Path(__file__).with_name("example.json"), encoding="utf-8")


def _named(fields: Sequence[str] | None) -> tuple[str, ...]:
    return (fields,) if isinstance(fields, str) else tuple(fields or ())


def _opened(
    files: Iterable[File],
    encoding: str | None,
    fields: Sequence[str] | None,
    notify: Notify,
) -> Iterator[tuple[Source, Numbered]]:
    feed_ids: set[str] = set()
    for path, page_id in files:
        file, sheet = _without_sheet(path)
        with nullcontext(sys.stdin.buffer) if file == "-" else _open(file) as data:
            name = "standard input" if file == "-" else readable(file)
            source = Source(name, data, notify, encoding, _named(fields))
            source.sheet, source.feed_ids = sheet, feed_ids
            yield source, _records_of(source, page_id)


def _without_sheet(path: str) -> tuple[str, str]:
    found = re.fullmatch(r"(.+?\.xls[xm])#(.+)", path, re.IGNORECASE)
    return (found[1], found[2]) if found and not Path(path).exists() else (path, "")


def _open(path: str) -> IO[bytes]:
    try:
        return Path(path).open("rb")
    except OSError as error:
        cause = "this reads files, so pipe it in: curl URL | corymb cluster -"
        raise InputError(f"{path}: {cause if '://' in path else f'{error.strerror}.'}") from None


def _records_of(source: Source, page_id: str | None = None) -> Numbered:
    with source.unpacked():
        numbered = records_in(source, page_id)
        if first := next(numbered, None):
            yield first
            yield from numbered
        else:
            source.note("it holds no documents.")


@collector_paused()
def _collect(inputs: Iterable[tuple[Source, Numbered]]) -> Records:
    records, queries = Records(), set()
    for source, numbered in inputs:
        start, numbers = len(records), array("q")
        for number, record in numbered:
            numbers.append(number)
            records.append(record)
            if not len(records) % 4096:
                source.report_progress()
        records.parts.append(Part(source.name, source.unit, start, numbers, source.untyped))
        queries.add(source.query)
    records.query = queries.pop() if len(queries) == 1 else None
    return records
