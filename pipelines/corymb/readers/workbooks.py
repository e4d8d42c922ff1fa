"""Excel workbooks.

openpyxl is slow, but it streams. calamine lays a whole sheet out in memory, and a file of a few
kilobytes can make it take gigabytes, or abort the process.
"""

import re
import warnings
import zipfile
from collections.abc import Iterator
from datetime import datetime, time
from itertools import islice
from typing import Any

import openpyxl

from corymb.errors import InputError, LimitError
from corymb.readers.source import Numbered, Source
from corymb.readers.tables import SAMPLE_ROWS, Row, filled, find_header, records_of

MAX_ROWS = 1_048_576  # Excel's own
_FEW_ROWS = 3  # as a cover sheet has
_ESCAPED = re.compile(r"_x(00[01][0-9A-F]|005F)_")

# These tell of styles and extensions that would be lost if the workbook were saved again.
warnings.filterwarnings("ignore", category=UserWarning, module=r"openpyxl\.")


def read_workbook(source: Source) -> Numbered:
    source.unit = "row"
    try:
        yield from _best_sheet(source)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # a damaged archive fails in zip, XML or any of openpyxl's classes
        cause = error.__cause__ or error
        if "Forbidden" in type(cause).__name__:
            raise source.error("XML entities are not allowed.", kind=LimitError) from None
        raise source.error(
            f"the workbook is cut off or damaged ({type(cause).__name__})."
        ) from None


def _best_sheet(source: Source) -> Numbered:
    with zipfile.ZipFile(source.data) as archive:
        if not any(name.startswith("xl/workbook.xml") for name in archive.namelist()):
            raise source.error("this is a zip archive but no .xlsx workbook. Save it as one.")
        # zipfile never unpacks a member past the size that it declares.
        source.check_unpacked(sum(member.file_size for member in archive.infolist()))
    book = openpyxl.load_workbook(source.data, read_only=True, data_only=True, keep_links=False)
    asked = [one for one in book.worksheets if one.title.casefold() == source.sheet.casefold()]
    if source.sheet and not asked:
        titles = ", ".join(repr(sheet.title) for sheet in book.worksheets)
        raise source.error(f"it has no sheet {source.sheet!r}, only {titles}.")
    sheets = []
    for sheet in asked or book.worksheets:
        rows = _rows(source, sheet)
        if sample := list(islice(rows, SAMPLE_ROWS)):
            header = find_header(sample, source.fields)
            is_table = len(sample) > header.at + _FEW_ROWS and filled(sample[header.at][1]) > 1
            merit = sheet.sheet_state == "visible", header.names_text, header.known > 1, is_table
            sheets.append((merit, sheet.title, sample, rows))
    if not sheets:
        return
    _, title, sample, rows = max(sheets, key=lambda sheet: sheet[0])
    if others := [repr(sheet[1]) for sheet in sheets if sheet[1] != title]:
        source.note(
            f"only the sheet {title!r} is read, not {', '.join(others)}. "
            "To choose, add #SHEET to the file's name."
        )
    for number, record in records_of(source, sample, rows):
        # A sheet turns any typed 7 into a number. In its CSV that id would be text.
        for name in source.untyped:
            record[name] = str(record.get(name, ""))
        yield number, record


def _rows(source: Source, sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # the declared size may be wrong, or vast
    for number, cells in enumerate(sheet.iter_rows(), 1):
        if number > MAX_ROWS:
            raise source.error(f"a sheet may have up to {MAX_ROWS:,} rows.", kind=LimitError)
        values = ["" if cell.value is None else _value(cell) for cell in cells]
        # One shared string, or one far column, can stand for a great deal in a few bytes.
        source.count_unpacked(8 * len(values) + sum(len(v) for v in values if type(v) is str))
        if filled(values):
            yield number, values


def _value(cell: Any) -> Any:
    value = cell.value
    if isinstance(value, str):
        if "_x" in value:
            value = _ESCAPED.sub(lambda code: chr(int(code[1], 16)), value)
        return value.strip()
    if type(value) is float and value.is_integer():
        value = int(value)
    if type(value) is int:  # the format 000 shows 7 as 007
        padded = re.fullmatch("0{2,40}", cell.number_format)
        return str(value).zfill(len(padded[0])) if padded else value
    if isinstance(value, datetime) and value.time() == time() and "h" not in cell.number_format:
        return value.date()
    return value if isinstance(value, float) or hasattr(value, "year") else str(value)
