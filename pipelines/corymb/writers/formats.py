"""JSON and CSV in which no value can act as anything but data."""

import codecs
import csv
import json
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from typing import IO, Any, TypeAlias

import orjson

from corymb.errors import LimitError

Rows: TypeAlias = Iterable[Mapping[Any, Any]]

# A plain negative number can't run anything, and should stay a number.
_FORMULA = re.compile(r"(?!-[0-9]+(?:[.,][0-9]+)*+\Z)\s*[=+\-@＝＋－＠]")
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


def write_csv(names: Sequence[Any], rows: Rows, file: IO[bytes], separator: str) -> None:
    writer = csv.writer(codecs.getwriter("utf-8")(file, "replace"), delimiter=separator)
    writer.writerow(map(_csv_cell, names))
    writer.writerows([_csv_cell(row.get(name)) for name in names] for row in rows)


def cell_text(value: Any) -> str:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, list | tuple | dict):
        return as_json(value).decode().rstrip()
    return value.isoformat() if isinstance(value, date) else str(value)


def _csv_cell(value: Any) -> str:
    if type(value) is not str:
        if isinstance(value, int | float):
            return cell_text(value)
        value = cell_text(value)
    return f"'{value}" if _FORMULA.match(value) else value
