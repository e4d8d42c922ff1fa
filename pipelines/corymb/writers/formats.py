"""The formats that rows can be written in."""

import codecs
import csv
import json
import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date, datetime
from itertools import chain
from typing import IO, Any, TypeAlias

import orjson

from corymb.errors import LimitError

Rows: TypeAlias = Iterable[Mapping[Any, Any]]

SHEET_ROWS, SHEET_COLUMNS, CELL_CHARACTERS = 1_048_576, 16_384, 32_767  # Excel's limits
# A plain negative number can't run anything, and should stay a number.
_FORMULA = re.compile(r"(?!-[0-9]+(?:[.,][0-9]+)*+\Z)\s*[=+\-@＝＋－＠]")
_NOT_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
# JSON escapes the other control characters itself.
_UNESCAPED_CONTROL = re.compile(rb"\x7f|\xc2[\x80-\x9f]")


def as_json(value: Any, indent: bool = False) -> bytes:
    """One JSON value and a line end, with no raw control character in it."""
    flags = orjson.OPT_NON_STR_KEYS | orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_APPEND_NEWLINE
    try:
        encoded = orjson.dumps(value, str, flags | orjson.OPT_INDENT_2 * indent)
    except orjson.JSONEncodeError:  # an integer past 64 bits, half an emoji, or deep nesting
        try:
            return f"{json.dumps(value, default=str)}\n".encode()
        except RecursionError:
            raise LimitError("A record is nested past the limit of about 1,000 levels.") from None
    if b"\x7f" in encoded or b"\xc2" in encoded:
        return _UNESCAPED_CONTROL.sub(lambda found: b"\\u%04x" % found[0][-1], encoded)
    return encoded


def write_json_lines(names: Sequence[Any], rows: Rows, file: IO[bytes]) -> None:
    file.writelines(map(as_json, rows))


def write_csv(names: Sequence[Any], rows: Rows, file: IO[bytes], separator: str = ",") -> None:
    writer = csv.writer(codecs.getwriter("utf-8")(file, "replace"), delimiter=separator)
    writer.writerow(map(_csv_cell, names))
    writer.writerows([_csv_cell(row.get(name)) for name in names] for row in rows)


def write_tsv(names: Sequence[Any], rows: Rows, file: IO[bytes]) -> None:
    write_csv(names, rows, file, "\t")


def write_xlsx(names: Sequence[Any], rows: Rows, file: IO[bytes]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    table = [names, *([row.get(name) for name in names] for row in rows)]
    table = [list(map(_sheet_value, cells)) for cells in table]
    _check_fits(table)
    book = Workbook(write_only=True)
    sheet = book.create_sheet("Clusters")
    sheet.freeze_panes = "A2"

    def text_cell(text: str) -> Any:
        cell = WriteOnlyCell(sheet, text)
        cell.data_type = "s"
        cell.quotePrefix = True  # so that it stays text when it is edited, too
        return cell

    risky = ("=", "+", "-", "@", "#")
    for cells in table:
        sheet.append(
            [text_cell(c) if isinstance(c, str) and c.startswith(risky) else c for c in cells]
        )
    book.save(file)


def _check_fits(table: Sequence[Sequence[Any]]) -> None:
    if len(table) > SHEET_ROWS or len(table[0]) > SHEET_COLUMNS:
        limit = f"{SHEET_ROWS:,} rows of {SHEET_COLUMNS:,} columns"
    elif any(isinstance(c, str) and len(c) > CELL_CHARACTERS for c in chain.from_iterable(table)):
        limit = f"{CELL_CHARACTERS:,} characters in a cell"
    else:
        return
    raise LimitError(f"The rows are past Excel's limit of {limit}. Write CSV or JSON Lines.")


def _text(value: Any) -> str:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, list | tuple | dict):
        return as_json(value).decode().rstrip()
    return value.isoformat() if isinstance(value, date) else str(value)


def _csv_cell(value: Any) -> str:
    if type(value) is not str:
        if isinstance(value, int | float):
            return _text(value)
        value = _text(value)
    return f"'{value}" if _FORMULA.match(value) else value


def _sheet_value(value: Any) -> Any:
    # A sheet keeps 15 digits of a number, and no time zone.
    if isinstance(value, int | float) and abs(value) < 1e15:
        return value
    if isinstance(value, date) and not (isinstance(value, datetime) and value.tzinfo):
        return value
    text = _text(value).encode(errors="replace").decode()
    return _NOT_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", text) or None


ROW_FORMATS: dict[str, Callable[[Sequence[Any], Rows, IO[bytes]], None]] = {
    "csv": write_csv,
    "tsv": write_tsv,
    "jsonl": write_json_lines,
    "xlsx": write_xlsx,
}
