"""Whatever way a date or a number is written, it is read back."""

from datetime import UTC, datetime, timedelta, timezone

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lead_assets.crm.cells.numbers import parse_numbers, proven_decimal_mark
from lead_assets.crm.cells.times import parse_times, proven_orders

MOMENTS = st.datetimes(datetime(1975, 1, 1), datetime(2065, 1, 1)).map(
    lambda moment: moment.replace(second=0, microsecond=0)
)
YEAR_FIRST = ["%Y-%m-%dT%H:%M:%S.000Z", "%Y-%m-%d %H:%M", "%Y/%m/%d %H:%M:%S.%f UTC"]
NAMED = ["%b %d, %Y %I:%M %p", "%d-%b-%y %H:%M", "%A, %d %B %Y %H:%M:%S GMT"]
DAY_FIRST = ["%d/%m/%Y %H:%M", "%d.%m.%y %H:%M:%S", "%d-%m-%Y %H:%M"]
MONTH_FIRST = ["%m/%d/%Y, %I:%M\u202f%p", "%m/%d/%y %H:%M", "%m-%d-%y %H:%M:%S"]


@given(MOMENTS, st.booleans(), st.randoms())
def test_a_column_of_mixed_forms_gives_one_time(moment, day_first, random):
    forms = YEAR_FIRST + NAMED + (DAY_FIRST if day_first else MONTH_FIRST)
    cells = [moment.strftime(form) for form in forms]
    epoch = int(moment.replace(tzinfo=UTC).timestamp())
    cells += [str(epoch), str(epoch * 1000), str(25569 + epoch / 86400)] * (moment.hour > 0)
    random.shuffle(cells)
    assert set(parse_times(pl.Series(cells), day_first=day_first)) == {moment}
    assert proven_orders(pl.Series(cells)) <= {day_first}


@given(MOMENTS, st.integers(-48, 56))
def test_an_offset_outranks_the_timezone_setting(moment, quarters):
    local = moment.replace(tzinfo=UTC).astimezone(timezone(timedelta(minutes=15 * quarters)))
    cells = pl.Series([local.isoformat(), local.strftime("%Y-%m-%dT%H:%M:%S.000%z")])
    assert set(parse_times(cells, timezone="Asia/Tokyo")) == {moment}


@pytest.mark.parametrize(
    "text",
    ["Mon Jul 01 2024 14:00:00 GMT+0200 (Mitteleuropäische Sommerzeit)", "1 juil. 2024 12:00"],
)
def test_a_zones_name_and_a_month_in_another_language_are_read(text):
    assert parse_times(pl.Series([text]))[0] == datetime(2024, 7, 1, 12)


def test_the_hours_that_summer_time_skips_and_repeats_are_read():
    cells = pl.Series(["2024-03-31 02:30", "2024-10-27 02:30"])
    assert parse_times(cells, timezone="Europe/Berlin").dt.hour().to_list() == [1, 0]


@given(st.integers(-(10**12), 10**12), st.sampled_from([",.", ".,", " ,", "'.", "\u202f,"]))
def test_a_number_is_read_in_any_locale(cents, marks):
    text = f"{cents / 100:,.2f}".translate(str.maketrans(",.", marks))
    cells = pl.Series([text, f"{text} €", f"USD {text}"])
    assert proven_decimal_mark(cells) == marks[1]
    assert parse_numbers(cells, marks[1]).to_list() == [cents / 100] * 3


@given(st.lists(st.text("0123456789-+/.,:TeZ kMar٣", max_size=22), min_size=1))
def test_no_text_crashes_a_parser(texts):
    cells = pl.Series(texts)
    assert len(parse_times(cells)) == len(cells)
    assert parse_numbers(cells).is_finite().all()


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("$1.5B", 1.5e9),
        ("500-1K", 750),
        ("10,001+", 10001),
        ("1.5E7", 1.5e7),
        ("(20)", -20),
        ("17.5-", -17.5),
        ("１２", 12),
        ("1,00,000", 1e5),
        ("₹12,34,56,789.50", 123456789.5),
        ("1,5", None),
    ],
)
def test_sizes_and_amounts(text, value):
    assert parse_numbers(pl.Series([text]))[0] == value
