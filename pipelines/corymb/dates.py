"""Dates, as people, spreadsheets and feeds write them."""

import re
import reprlib
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from numbers import Real
from typing import Any

from corymb.errors import InputError

# How each month's name begins in English, German, Dutch, French, Spanish, Portuguese, Italian and
# the Scandinavian languages, without accents.
_MONTHS = {
    "Jan": "jan ene gen",
    "Feb": "feb fev",
    "Mar": "mar mrz mrt maa",
    "Apr": "apr abr avr",
    "May": "may mai mei mag maj",
    "Jun": "jun juin giu",
    "Jul": "jul juil lug",
    "Aug": "aug ago aou",
    "Sep": "sep set",
    "Oct": "oct okt out ott",
    "Nov": "nov",
    "Dec": "dec dez dic des",
}
_ZONE_HOURS = {
    **{"UT": 0, "EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8},
    **{"PDT": -7, "BST": 1, "CET": 1, "CEST": 2, "MEZ": 1, "MESZ": 2, "EET": 2, "EEST": 3},
    **{"MSK": 3, "IST": 5.5, "HKT": 8, "SGT": 8, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11},
    **{"WET": 0, "WEST": 1, "BRT": -3, "NZST": 12, "NZDT": 13, "UTC": 0, "GMT": 0, "Z": 0},
}
_NO_DATE = {"", "-", "n/a", "na", "nan", "nat", "none", "null", "<na>"}
_YEAR_LAST = re.compile(r"\b(?<![/.:-])(\d\d?)([/.-]) ?(\d\d?)\2 ?(?:\d{4}|\d\d)\b")
_RFC_822 = re.compile(
    rf"\w{{3}}, \d\d? ({'|'.join(_MONTHS)}) [12]\d{{3}} \d\d:\d\d:\d\d ([+-]\d{{4}}|GMT)"
)
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)


def parse_date(value: Any, day_first: bool | None = None) -> datetime | None:
    """The moment in UTC, or None for an empty value. A time with no zone is taken as UTC.

    01/02/2024 is an error unless `day_first` settles it; `day_comes_first` can tell.
    """
    if value is None or (text := str(value).strip()).lower() in _NO_DATE:
        return None
    if isinstance(value, list) and len(value) <= 1:  # a search engine's multi-valued field
        return parse_date(next(iter(value), None), day_first)
    try:
        if isinstance(value, datetime):
            moment = value
        elif isinstance(value, date):
            moment = datetime(value.year, value.month, value.day)
        elif isinstance(value, Real) or re.fullmatch(r"\d+(\.\d+)?", text):
            moment = _from_number(float(text))
        else:
            moment = _from_text(text, day_first)
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except InputError:
        raise
    except (ValueError, ArithmeticError, OSError):
        raise InputError(
            f"{reprlib.repr(value)} is not a date. Write it as 2024-01-31 or 2024-01-31T09:30:00Z."
        ) from None


def day_comes_first(values: Iterable[Any]) -> bool | None:
    """What dates such as 31/01/2024 show of a column's order. None if nothing, or both orders."""
    found = (_YEAR_LAST.search(value) for value in values if isinstance(value, str))
    orders = {_evident_order(match) for match in found if match} - {None}
    return orders.pop() if len(orders) == 1 else None


def _evident_order(match: re.Match[str]) -> bool | None:
    if int(match[3]) > 12:
        return False
    return True if int(match[1]) > 12 or match[2] == "." else None


def _from_number(number: float) -> datetime:
    if number.is_integer() and 1000 <= number <= 2999:
        return datetime(int(number), 1, 1)
    if 3000 <= number < 100_000:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86400))
    digits = f"{number:.0f}"
    if len(digits) in (8, 14) and digits.startswith(("19", "20")):
        return datetime.strptime(digits.ljust(14, "0"), "%Y%m%d%H%M%S")
    # Unix time, in seconds or in thousandths, millionths or billionths of one.
    unit = next((unit for unit in (1, 1e3, 1e6) if abs(number) < 1e11 * unit), 1e9)
    return datetime.fromtimestamp(number / unit, UTC)


def _from_text(text: str, day_first: bool | None) -> datetime:
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    if _RFC_822.fullmatch(text):  # as most feeds write; dateutil takes twenty times as long
        from email.utils import parsedate_to_datetime

        return parsedate_to_datetime(text)
    if len(text) > 100:
        raise ValueError(text)
    from dateutil import parser

    text = _in_english(text)
    order = False
    if match := _YEAR_LAST.search(text):
        evident = _evident_order(match)
        if evident is None and day_first is None and int(match[1]) != int(match[3]):
            raise InputError(
                f"The date {text!r} could have its day or its month first. "
                "Write it with the year first, as 2024-01-31."
            )
        order = bool(day_first if evident is None else evident)
    # What the text leaves out comes from `default`, so two defaults expose a missing year.
    one, other = (
        parser.parse(text, default=datetime(year, 1, 1), dayfirst=order, tzinfos=_zone_offset)
        for year in (2000, 2004)
    )
    if one != other:
        raise ValueError(text)
    return one


def _zone_offset(name: str | None, offset: int | None) -> int:
    if offset is None and name and name not in _ZONE_HOURS:
        raise InputError(f"The time zone {name!r} is unknown. Write its offset, as +02:00.")
    return int(_ZONE_HOURS.get(name or "UTC", 0) * 3600) if offset is None else offset


def _in_english(text: str) -> str:
    text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    text = re.sub(r"(\d+) ?[年년] ?(\d+) ?[月월] ?(\d+) ?[日일]", r"\1-\2-\3 ", text)
    # A weekday, in any language, stands before a comma or before a day and a month's name.
    text = re.sub(r"^[^\d\s,]+(,(?! *\d{4}$)| (?=\d\d?\.? (de )?[^\W\d]{3}))", "", text)
    # To dateutil, GMT+2 is two hours behind Greenwich; to everybody else it is ahead.
    text = re.sub(r"(GMT|UTC)(?=[+-]\d)|\(.*\)$|\b(de|del|um|Uhr)\b", " ", text)
    return re.sub(r"\b([A-Za-z]{3,})\.?", _english_month, text).strip()


def _english_month(word: re.Match[str]) -> str:
    spelt = word[1].lower()
    months = (name for name, starts in _MONTHS.items() if spelt.startswith(tuple(starts.split())))
    return next(months, word[0])
