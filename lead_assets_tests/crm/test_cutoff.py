# ruff: noqa: E501
"""What a month knows."""

from datetime import date, datetime, timedelta

import polars as pl
from polars.testing import assert_frame_equal

LEADS = """lead_id,created_at,converted_at,disqualified_at,account_id,seats
1,2024-01-05 10:00,2024-02-01 00:00,,A,5
2,2024-01-06 10:00,,2024-03-02,,7
3,2024-01-20 15:00,2024-01-20,,B,
4,2024-01-07 10:00,9999-12-31,,,NA
"""


def test_later_outcomes_and_the_accounts_they_made_are_unknown(read):
    tables, summary = read({"leads.csv": LEADS, "accounts.csv": "account_id\nA\nB\n"}).cut(
        "2024-01"
    )
    assert tables.leads["converted", "disqualified_at", "account_id"].rows() == [
        (False, None, None),
        (False, None, None),
        (True, None, "B"),
        (False, None, None),
    ]
    assert tables.accounts["account_id"].to_list() == ["B"]
    assert summary.as_of == datetime(2024, 1, 21)


def test_a_conversion_dated_the_day_of_creation_takes_no_time(read):
    lead = read({"a.csv": LEADS}).leads.row(2, named=True)
    assert lead["converted_at"] == lead["created_at"]


def test_later_rows_do_not_change_how_a_column_is_typed(read):
    later = LEADS + "5,2024-02-01 00:00,,,,many\n"
    before, after = (read({"a.csv": text}).cut("2024-01")[0].leads for text in (LEADS, later))
    assert_frame_equal(before, after)
    assert after["seats"].to_list() == [5, 7, None, None]


def test_later_text_does_not_stop_dates_being_dates_and_versions_never_are(read):
    rows = "1,2024-01-05,2024-01-06,1.2.10\n" + "".join(
        f"{n},2024-02-01,none yet,\n" for n in (2, 3)
    )
    leads = read({"a.csv": "lead_id,created_at,trial,app\n" + rows}).cut("2024-01")[0].leads
    assert leads["trial", "app"].rows() == [(datetime(2024, 1, 6), "1.2.10")]


def test_forecasts_and_placeholders_do_not_move_the_as_of_time(read):
    deals = "lead_id,created_at,closed_at,won\n1,2024-02-01,2024-09-30,\n3,2024-01-20,2024-02-02,false\n"
    events = "lead_id,occurred_at,type\n1,2099-01-01,call\n"
    reading = read({"a.csv": LEADS, "b.csv": deals, "c.csv": events})
    assert reading.newest_at == datetime(2024, 3, 2)
    assert reading.cut()[1].as_of == datetime(2024, 3, 3)
    assert reading.cut("2024-01")[0].opportunities["won", "closed_at"].rows() == [(None, None)]


def test_a_month_before_the_data_is_empty_and_an_undated_table_ignores_the_clock(read):
    assert read({"a.csv": LEADS}).people("2023-12").is_empty()
    tables, summary = read({"a.csv": "age,converted\n50,0\n20,\n"}).cut("2023-12")
    assert summary.as_of == datetime(2023, 12, 1)
    assert tables.leads["age", "converted"].rows() == [(50, False), (20, None)]


def test_a_source_that_stopped_is_told_from_one_that_is_only_sparse(read):
    days = pl.date_range(date(2024, 1, 1), date(2024, 12, 31), eager=True)
    leads = pl.DataFrame({"lead_id": range(len(days)), "created_at": days})
    leads = leads.with_columns(converted_at=pl.when(pl.col("lead_id") % 35 == 0).then("created_at"))
    events = pl.DataFrame({"lead_id": 0, "occurred_at": days[:100], "type": "visit"})
    _, summary = read({"a.csv": leads, "b.csv": events}).cut()
    assert summary.outcomes_until == summary.as_of
    assert summary.activities_until.date() == days[99] + timedelta(days=1)
    assert summary.notes[0].startswith("Activities stop on 2024-04-09")

    fresh = pl.DataFrame({"lead_id": 0, "occurred_at": days, "type": "visit"})
    _, summary = read({"a.csv": leads.head(300), "b.csv": fresh}).cut()
    assert summary.outcomes_until.date() == days[300]
