"""One input being read: its bytes, its text, and what to say when it is wrong."""

import codecs
import gzip
import io
import os
import shutil
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import PurePath
from tempfile import SpooledTemporaryFile
from typing import IO, Any, TypeAlias

from corymb.errors import InputError, LimitError
from corymb.progress import report

# Each record with its line, row or item number; 0 if it has none.
Numbered: TypeAlias = Iterator[tuple[int, Any]]

MIB = 1 << 20
# Text packs about 4 to 1, and the most repetitive real exports about 50 to 1.
MAX_EXPANSION = 200
ALWAYS_ALLOWED_BYTES = 32 * MIB


def suffix_of(name: str) -> str:
    return PurePath(name.lower().removesuffix(".gz")).suffix


def readable(path: str | PurePath) -> str:
    """A name in another encoding than the system's holds characters that JSON can't."""
    return os.fsencode(path).decode(errors="replace")


@dataclass
class Source:
    name: str
    data: IO[bytes]
    notify: Callable[[str], object]
    encoding: str | None = None
    fields: tuple[str, ...] = ()
    max_bytes: int | None = None
    sheet: str = ""  # of a workbook, if one was asked for
    feed_ids: set[str] = field(default_factory=set)  # of the entries of feeds that came before
    # A reader sets these three.
    unit: str = "line"
    query: str | None = None
    untyped: Sequence[str] = ()  # as in `Part`
    _counted: int = 0
    _length: int = 0  # of `data`, once gzip is undone

    @property
    def suffix(self) -> str:
        return suffix_of(self.name)

    @cached_property
    def size(self) -> int:
        """Bytes as they were given, before any unpacking."""
        return self.data.seek(0, io.SEEK_END)

    def error(self, cause: str, number: int = 0, kind: type[InputError] = InputError) -> InputError:
        return kind(f"{self.name}{f', {self.unit} {number}' if number else ''}: {cause}")

    def note(self, remark: str) -> None:
        self.notify(f"{self.name}: {remark}")

    @contextmanager
    def blamed(self, number: int = 0) -> Iterator[None]:
        """Adds the file's name to the errors of code that does not know it."""
        try:
            yield
        except InputError as error:
            raise self.error(str(error), number, type(error)) from None

    def head(self, count: int) -> bytes:
        self.data.seek(0)
        found = self.data.read(count)
        self.data.seek(0)
        return found

    @property
    def allowance(self) -> int:
        """The most bytes that the input may unpack to."""
        allowed = max(ALWAYS_ALLOWED_BYTES, MAX_EXPANSION * self.size)
        return min(allowed, self.max_bytes or allowed)

    def report_progress(self) -> None:
        report("Reading", self.data.tell(), self._length)

    def count_unpacked(self, more: int) -> None:
        self._counted += more
        self.check_unpacked(self._counted)

    def check_unpacked(self, size: int) -> None:
        if size <= self.allowance:
            return
        if self.allowance == self.max_bytes:
            cause = f"it unpacks to more than the limit of {self.max_bytes:,} bytes."
        else:
            cause = (
                f"it unpacks to over {ALWAYS_ALLOWED_BYTES // MIB} MiB and over {MAX_EXPANSION} "
                "times its size, which is the limit."
            )
        raise self.error(cause, kind=LimitError)

    @contextmanager
    def unpacked(self) -> Iterator[None]:
        """Makes `data` seekable and free of gzip, since telling formats apart takes a few looks."""
        with SpooledTemporaryFile(16 * MIB) as piped, SpooledTemporaryFile(16 * MIB) as plain:
            if not self.data.seekable():
                shutil.copyfileobj(self.data, piped)
                self.data = piped
            if self.size and self.head(2) == b"\x1f\x8b":
                try:
                    with gzip.GzipFile(fileobj=self.data, mode="rb") as packed:
                        for block in iter(partial(packed.read, MIB), b""):
                            self.check_unpacked(plain.tell() + plain.write(block))
                except (gzip.BadGzipFile, EOFError, zlib.error) as error:
                    raise self.error(f"the gzip data is cut off or damaged ({error}).") from None
                self.data = plain
            self._length = self.data.seek(0, io.SEEK_END)
            yield

    @cached_property
    def _codec(self) -> str:
        name = self.encoding
        if not name:
            import chardet

            # Plain ASCII says nothing of the encoding, so the sample is the first stretch of more.
            self.data.seek(0)
            blocks = iter(lambda: self.data.read(MIB // 8) + self.data.readline(MIB // 16), b"")
            sample = next((b for b in blocks if not b.isascii() or b"\0" in b), b"")
            name = chardet.detect(sample, prefer_superset=True)["encoding"] or "utf-8"
        try:
            "".encode(name)  # refuses base64 and the like
            if codecs.lookup(name).name in ("idna", "punycode"):  # for host names, and slow
                raise LookupError(name)
        except (LookupError, ValueError):
            raise InputError(
                f"Option 'encoding' takes a name such as utf-8 or cp1252, not {name!r}."
            ) from None
        return "utf-8-sig" if codecs.lookup(name).name in ("utf-8", "ascii") else name

    @contextmanager
    def text(self, errors: str = "strict") -> Iterator[IO[str]]:
        """The text from its start, with every kind of line end as a newline."""
        codec = self._codec
        self.data.seek(0)
        text = io.TextIOWrapper(self.data, codec, errors)
        try:
            yield text
        except UnicodeError:
            raise self.error(
                f"this is not {codec.removesuffix('-sig')} text. If it is text, "
                "name its encoding with the option 'encoding'.",
                self._undecodable_line() if errors == "strict" else 0,
            ) from None
        finally:
            if not self.data.closed:
                text.detach()

    def _undecodable_line(self) -> int:
        with self.text("replace") as text:
            return next((n for n, line in enumerate(text, 1) if "\ufffd" in line), 0)
