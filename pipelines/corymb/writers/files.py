"""Writes a result to a file, whole or not at all."""

import codecs
import gzip
import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, cast

from corymb.errors import InputError
from corymb.readers.records import Part
from corymb.readers.source import suffix_of
from corymb.results import Result
from corymb.writers.formats import as_json, write_csv
from corymb.writers.rows import labelled_rows

FORMATS = ("table", "json", "html", "csv", "tsv", "jsonl", "xlsx")
_SUFFIXES = {f".{name}": name for name in FORMATS[1:]} | {".ndjson": "jsonl", ".txt": "table"}


def write(result: Result, path: str | os.PathLike[str], format: str | None = None) -> None:
    """Saves a result in the format that the name's ending stands for, gzipped if it ends in .gz.

    `json` is the result itself, `table` its summary, and `html` a report. `csv`, `tsv`, `jsonl` and
    `xlsx` are the input's rows, with `cluster` and `label` added.
    """
    format = format or format_of(path)
    check_target(path, [part.name for part in _parts(result)])
    with replacing(path) as file:
        write_file(result, file, format)


def write_file(result: Result, file: IO[bytes], format: str) -> None:
    """`write_to`, for what will be opened as a file and not read from a pipe."""
    if format in ("csv", "tsv") and not _is_ascii(result):
        file.write(codecs.BOM_UTF8)  # without it, Excel reads a legacy code page
    write_to(result, file, format)


def write_to(result: Result, file: IO[bytes], format: str) -> None:
    if format == "json":
        file.write(as_json(result.to_dict()))
    elif format == "table":
        from corymb.writers.terminal import as_text, cluster_table

        file.write(as_text(cluster_table(result)).encode(errors="replace"))
    elif format == "html":
        from corymb.report.page import page

        file.write(page(result.to_dict(), result.documents, _title(result), repr(result)).encode())
    elif format in ("csv", "tsv"):
        write_csv(*labelled_rows(result), file, "," if format == "csv" else "\t")
    elif format == "jsonl":
        file.writelines(map(as_json, labelled_rows(result)[1]))
    elif format == "xlsx":
        from corymb.writers.workbooks import write_xlsx

        untyped = {name for part in _parts(result) for name in part.untyped}
        write_xlsx(*labelled_rows(result), file, untyped)
    else:
        raise InputError(f"Option 'format' takes one of {', '.join(FORMATS)}, not {format!r}.")


def _parts(result: Result) -> Sequence[Part]:
    """The files that the input came from, if any."""
    return getattr(result.records, "parts", ())


def _title(result: Result) -> str:
    """Names the input, but not its folder: a report is sent to other people."""
    if query := getattr(result.records, "query", None):
        return f"Topics in the results for “{query}”"
    names = [Path(part.name).name for part in _parts(result)]
    return f"Topics in {names[0]}" if len(names) == 1 else "Topics"


def _is_ascii(result: Result) -> bool:
    return all(str(record).isascii() for record in result.records)


def format_of(path: str | os.PathLike[str]) -> str:
    if found := _SUFFIXES.get(suffix_of(os.fspath(path))):
        return found
    raise InputError(
        f"The name {os.fspath(path)!r} does not tell a format. "
        f"End it with {', '.join(_SUFFIXES)}, or give the option 'format'."
    )


def check_target(path: str | os.PathLike[str], inputs: Iterable[str | int]) -> None:
    """Refuses a place that can't take a file, or that is one of `inputs`: paths or descriptors."""
    target = Path(path)
    if target.is_dir():
        raise InputError(f"{target}: this is a folder. Name a file to write.")
    if not target.parent.is_dir():
        raise InputError(f"{target}: the folder {target.parent} does not exist.")
    for source in inputs if target.is_file() else ():
        with suppress(OSError):
            if os.path.samestat(os.stat(source), target.stat()):  # noqa: PTH116
                raise InputError(f"{target}: this is the input. Write the result to another file.")


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` only once it is whole and on the disk."""
    given = Path(path)
    if given.exists() and not given.is_file():  # a pipe or a device
        with given.open("wb") as file:
            yield file
        return
    target = given.resolve()
    draft = target.with_name(f".corymb-{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            if given.suffix.lower() == ".gz":
                with gzip.GzipFile("", "wb", 6, file, mtime=0) as packed:
                    yield cast("IO[bytes]", packed)
            else:
                yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        draft.unlink(missing_ok=True)
