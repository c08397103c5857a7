import datetime

import pytest

from es_smoke.errors import InputError
from es_smoke.formats.dates import AmbiguousDateError, parse_date

DAY = datetime.date(2024, 3, 5)


@pytest.mark.parametrize(
    "value",
    [
        *("2024-03-05", " 2024-3-5 ", "2024/03/05", "2024.03.05", "20240305", "20240305143000", 20240305),
        *("2024-03-05T23:30:00-05:00", "2024-03-05 00:10:00.123+01", "2024/03/05 14:30"),
        *("5 March 2024", "March 5th, 2024", "Mar 5, 2024 at 2:30 PM", "05-MAR-24", "05MAR2024:14:30:00"),
        *("05-MAR-24 02.30.00.000000 PM", "Tue Mar 05 14:30:00 EST 2024", "Tue, 05 Mar 2024 14:30:00 +0000"),
        *("20240305101500.123", "20240305233000-0500", "20240305101500123", "Mar 5, 2024 @ 09:30:00.000"),
        *(1709649000000000, 1709649000000000000),
        *(45356, "45356.6", 1709649000, "1709649000000", datetime.datetime(2024, 3, 5, 23, 59), DAY),
    ],
)
def test_spellings_of_one_day(value):
    assert parse_date(value) == DAY
    assert parse_date(value, "day-first") == DAY


@pytest.mark.parametrize("value", [None, "", " ", "NULL", "NA", "NaT", "\\N", float("nan")])
def test_blanks(value):
    assert parse_date(value) is None


@pytest.mark.parametrize("value", ["2024", "2024-03", "March 2024", "5 March", "2024-02-30", "2024-03-051", "soon", []])
def test_nothing_is_filled_in_or_guessed(value):
    with pytest.raises(InputError):
        parse_date(value)


@pytest.mark.parametrize("value", ["05/03/2024", "5.3.24", "05-03-2024 14:30"])
def test_day_and_month_need_an_order(value):
    with pytest.raises(AmbiguousDateError, match="--date-order"):
        parse_date(value)
    assert parse_date(value, "day-first") == DAY
    assert parse_date(value, "month-first") == datetime.date(2024, 5, 3)


def test_a_date_against_the_order_is_refused():
    with pytest.raises(InputError, match="month-first"):
        parse_date("31/03/2024", "month-first")


def test_a_two_digit_year_is_not_in_the_future():
    assert parse_date("31/03/70") == datetime.date(1970, 3, 31)


def test_a_later_row_settles_a_files_order(read):
    rows = f"05/03/2024,{'word ' * 200}\n" * 1500
    assert read("a.csv", f"date,text\n{rows}31/03/2024,last\n").notes[0].date == DAY


def test_an_ambiguous_file_stops_with_the_row_and_the_option(read):
    with pytest.raises(InputError, match=r"a\.csv, row 2: .*--date-order"):
        read("a.csv", "date,text\n05/03/2024,a\n")
    assert read("a.csv", date_order="day-first").notes[0].date == DAY
