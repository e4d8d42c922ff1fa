"""CSV and its relatives, and one text per line."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import dropwhile, islice
from typing import IO, NamedTuple

from corymb.readers.source import Numbered, Source
from corymb.readers.tables import SAMPLE_ROWS, Header, Row, find_header, records_of

_SEPARATORS = "\t,;|"
_ONE_COLUMN = "\x1f"  # a separator that no text holds
_EXCEL_HINT = re.compile(r'"?sep=([^\w"\n])"?[^\w\n]*\n', re.IGNORECASE)
_NAME = re.compile(r"([^\W\d]\w*([ ./-]\w+){0,2})?")
_QUOTED = re.compile(r'"(?:[^"]|"")*+"')

# The module refuses cells over 128 KiB unless told otherwise, and has only this global switch.
csv.field_size_limit(max(csv.field_size_limit(), 2**31 - 1))


class Guess(NamedTuple):
    """How well a separator explains the first rows. Better guesses compare greater."""

    known: int
    splits: bool
    even: float  # the share of rows that are as wide as the header
    width: int
    separator: str
    header: Header
    names: list[str]


def read_delimited(source: Source, start: str, certain: bool) -> Numbered:
    """`start` is how the text begins. Unless it is `certain` to be a table, its header decides."""
    hint = _EXCEL_HINT.match(start)
    separators = hint[1] if hint else [one for one in _SEPARATORS if one in start or one == "\t"]
    guesses = [_guess(source, start, separator) for separator in separators]
    best = max(filter(None, guesses), key=lambda guess: guess[:4], default=None)
    if not (certain or hint or (best and _looks_like_table(best, source))):
        yield from _lines(source)
        return
    separator = best.separator if best and best.splits else _ONE_COLUMN
    with source.text() as text:
        unquoted = separator == "\t" and _has_one_row_a_line(text)
    with source.text() as text:
        rows = _split(text) if unquoted else _rows(source, text, separator)
        sample = list(islice(rows, bool(hint), SAMPLE_ROWS))
        if sample:
            yield from records_of(source, sample, rows)


def _guess(source: Source, start: str, separator: str) -> Guess | None:
    reader = csv.reader(io.StringIO(start), delimiter=separator, skipinitialspace=True)
    sample: list[Row] = []
    with suppress(csv.Error):
        rows = ((reader.line_num, [cell.strip() for cell in cells]) for cells in reader)
        sample.extend(islice((row for row in rows if any(row[1])), SAMPLE_ROWS))
    if not sample:
        return None
    header = find_header(sample, source.fields)
    names, below = sample[header.at][1], sample[header.at :]
    even = sum(len(cells) == len(names) for _, cells in below) / len(below)
    return Guess(header.known, len(names) > 1, even, len(names), separator, header, names)


def _looks_like_table(guess: Guess, source: Source) -> bool:
    if not guess.splits:
        return guess.header.names_text and guess.header.at == 0 and source.suffix != ".txt"
    if guess.known > 1 and guess.header.names_text and (guess.even > 0.5 or not guess.header.at):
        return True
    named = all(_NAME.fullmatch(name) for name in guess.names)
    if guess.separator == "\t":
        return named and (guess.header.names_text or guess.even > 0.9)
    return named and guess.header.names_text and guess.even > 0.9 and source.suffix != ".txt"


def _lines(source: Source) -> Numbered:
    with source.text() as text:
        for number, line in enumerate(text, 1):
            if line := line.strip():
                yield number, line


def _rows(source: Source, text: IO[str], separator: str) -> Iterator[Row]:
    # Strict, because otherwise a quote that never closes swallows the rows after it.
    # That also refuses spaces after a closing quote: the last of an odd number of quotes.
    padded = re.compile(rf'(?<!")("(?:"")*+) ++(?={re.escape(separator)}|$)')
    lines = (padded.sub(r"\1", line) if '" ' in line else line for line in text)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    number = 1
    try:
        for cells in reader:
            if any(cells := list(map(str.strip, cells))):
                yield number, cells
            number = reader.line_num + 1
    except csv.Error:
        raise source.error(
            "a cell opens with a double quote but does not end with one. "
            'Put quotes around the whole cell, and write those inside it twice ("").',
            number,
        ) from None


def _has_one_row_a_line(lines: Iterable[str]) -> bool:
    """Most programs that write tabs quote nothing, so a quote in their text is only a quote."""
    tabs = (line.count("\t") for line in lines if not line.isspace())
    # A title above the header has no tab. Lower down, such a line continues a quoted cell.
    return len(set(dropwhile(lambda count: not count, tabs))) == 1


def _split(lines: Iterable[str]) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        cells = list(map(str.strip, line.split("\t")))
        if '"' in line:
            cells = [
                c[1:-1].replace('""', '"').strip() if _QUOTED.fullmatch(c) else c for c in cells
            ]
        if any(cells):
            yield number, cells
