"""Rows as an Excel workbook."""

import re
from collections.abc import Collection, Sequence
from datetime import date, datetime
from functools import cache
from typing import IO, Any, NamedTuple

from xlsxwriter import Workbook

from corymb.errors import LimitError
from corymb.writers.formats import Rows, cell_text

ROWS, COLUMNS, CELL_CHARACTERS, DIGITS = 1_048_576, 16_384, 32_767, 15  # Excel's limits
_NUMBER = re.compile(r"-?[0-9]+(?:(?P<mark>[.,])(?P<decimals>[0-9]+))?")
# A leading zero, or more digits than a sheet keeps. Only a small number's last ones are just noise.
_CODE = re.compile(r"-?(0[0-9]|[0-9]{16}|(?=[0-9]{8})[0-9.,]{17})")
_THOUSANDS = re.compile(r"-?[1-9][0-9]{0,2}[.,][0-9]{3}")
_FORMULA_STARTS = ("=", "+", "-", "@", "#")


class _Shown(NamedTuple):
    """A number or a date, and the format that shows it as it was written."""

    value: Any
    format: str


def write_xlsx(names: Sequence[Any], rows: Rows, file: IO[bytes], untyped: Collection[str]) -> None:
    """The `untyped` columns were read as text whatever they held, so their numbers are restored."""
    listed = list(rows)
    if len(listed) >= ROWS or len(names) > COLUMNS:
        raise _past(f"{ROWS:,} rows of {COLUMNS:,} columns")
    columns = []
    for name in names:
        cells = [_cell(row.get(name)) for row in listed]
        columns.append([_cell(name), *(_with_numbers(cells) if name in untyped else cells)])

    with Workbook(file, {"constant_memory": True}) as book:
        sheet = book.add_worksheet("Clusters")
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(listed), len(names) - 1)
        quoted = book.add_format({"quote_prefix": True})  # stays text when it is edited, too
        format_of = cache(lambda code: book.add_format({"num_format": code}))
        for row, values in enumerate(zip(*columns, strict=True)):
            for column, cell in enumerate(values):
                if type(cell) is _Shown:
                    sheet.write(row, column, cell.value, format_of(cell.format))
                elif type(cell) is not str:
                    sheet.write(row, column, cell)
                elif cell:
                    style = quoted if cell.startswith(_FORMULA_STARTS) else None
                    sheet.write_string(row, column, cell, style)


def _cell(value: Any) -> Any:
    """A sheet keeps 15 digits of a number, no time zone and no date before 1900."""
    if type(value) is not str:
        if isinstance(value, int | float) and abs(value) < 10**DIGITS:
            return value
        if isinstance(value, date) and value.year >= 1900 and not getattr(value, "tzinfo", None):
            return _Shown(value, "yyyy-mm-dd" + " hh:mm:ss" * isinstance(value, datetime))
        value = cell_text(value)
    if len(value) > CELL_CHARACTERS:
        raise _past(f"{CELL_CHARACTERS:,} characters in a cell")
    return value if value.isascii() else value.encode(errors="replace").decode()


def _with_numbers(cells: list[Any]) -> list[Any]:
    """A column that is mostly numbers, as numbers, unless that might change one of them."""
    found = [_NUMBER.fullmatch(cell) if type(cell) is str else None for cell in cells]
    numbers = [match for match in found if match]
    if 2 * len(numbers) <= len(cells) - cells.count("") or _are_doubtful(numbers):
        return cells
    return [_number(match) if match else cell for cell, match in zip(cells, found, strict=True)]


def _are_doubtful(numbers: list[re.Match[str]]) -> bool:
    """Codes such as 007, too many digits, or a mark that may set off thousands."""
    if any(_CODE.match(number[0]) for number in numbers):
        return True
    marked = [number for number in numbers if number["mark"]]
    if len({number["mark"] for number in marked}) > 1:
        return True
    return bool(marked) and all(_THOUSANDS.fullmatch(number[0]) for number in marked)


def _number(match: re.Match[str]) -> _Shown:
    decimals = "0" * min(len(match["decimals"] or ""), DIGITS)
    return _Shown(float(match[0].replace(",", ".")), f"0.{decimals}".rstrip("."))


def _past(limit: str) -> LimitError:
    return LimitError(f"The rows are past Excel's limit of {limit}. Write CSV or JSON Lines.")
