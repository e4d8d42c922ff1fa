from datetime import UTC, date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corymb.dates import day_comes_first, parse_date
from corymb.errors import InputError


@pytest.mark.parametrize(
    "value",
    [
        *("2024-03-15", "2024/3/15", "15/03/2024", "3/15/2024", "15.03.2024", "15.3.24"),
        *("15 Mar 2024", "March 15, 2024", "Friday, March 15th, 2024", "15-Mar-24", "20240315"),
        *("15. März 2024", "15 de marzo de 2024", "15 mars 2024", "2024年3月15日", " 2024-03-15 "),
        *("Fri, 15 Mar 2024 00:00:00 GMT", "Thu, 14 Mar 2024 19:00:00 EST", "Fri Mar 15 2024"),
        *("Sex, 15 Mar 2024 03:00:00 +0300", "mar, 15 mar 2024 01:00 +0100", "3/15/2024 12:00 AM"),
        *("Fri Mar 15 2024 02:00:00 GMT+0200 (Eastern European Time)", "2024-03-15T01:00:00+01:00"),
        *(45366, "45366", 1710460800, 1710460800000, date(2024, 3, 15), ["2024-03-15T00:00:00Z"]),
    ],
)
def test_spellings_of_one_moment(value):
    assert parse_date(value) == datetime(2024, 3, 15, tzinfo=UTC)


@pytest.mark.parametrize("value", [None, "", " ", float("nan"), "n/a", []])
def test_no_date(value):
    assert parse_date(value) is None


@pytest.mark.parametrize("value", ["soon", "15 March", "10:30", "2024-13-45", True, {}, 1e400])
def test_not_a_date(value):
    with pytest.raises(InputError, match="not a date"):
        parse_date(value)


def test_an_ambiguous_date_needs_its_column():
    with pytest.raises(InputError, match="day or its month first"):
        parse_date("01/02/2024")
    assert parse_date("01/02/2024", day_comes_first(["01/02/2024", "31/01/2024", None])).month == 2
    assert parse_date("01/02/2024", day_comes_first(["1/31/2024"])).month == 1
    assert day_comes_first(["31/01/2024", "1/31/2024"]) is None
    assert parse_date("2024/01/02", day_first=True).month == 1


@settings(derandomize=True, deadline=None, max_examples=300, database=None)
@given(st.text("0123456789 /.-:,+TZMarUC") | st.text() | st.floats() | st.integers())
def test_any_value_is_a_date_or_a_clear_error(value):
    try:
        moment = parse_date(value)
    except InputError:
        return
    assert moment is None or moment.tzinfo is UTC
