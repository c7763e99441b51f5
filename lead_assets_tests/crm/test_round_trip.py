"""One simulated org gives the same people, conversions and events in every system's format."""

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from lead_assets.crm.staging import OPT_OUTS
from lead_assets.demo import simulate
from lead_assets.months import Month
from lead_assets_tests.crm.crm_formats import FORMATS, in_native_form, write_as
from lead_assets_tests.crm.reading import read_folder


@pytest.fixture(scope="module")
def org():
    return simulate(leads=600, months=12)


def _facts(reading, month):
    """People and their events, with each person known by their address and arrival."""
    tables, _ = reading.cut(month)
    people = reading.people(month)
    members = people.select("email", "created_at", lead_id="lead_ids").explode("lead_id")
    return (
        people.select("email", "created_at", "converted_at", "converted", "email_opt_out"),
        tables.activities.join(members, on="lead_id").select("email", "occurred_at"),
        tables.opportunities.join(members.drop("created_at"), on="lead_id").select(
            "email", "created_at", "won", "amount"
        ),
    )


@pytest.mark.parametrize("system", FORMATS)
def test_each_format_gives_what_the_native_one_does(system, org, tmp_path):
    in_native_form(system, org).write(tmp_path / "native")
    write_as(system, org, tmp_path / system)
    native, other = read_folder(tmp_path / "native"), read_folder(tmp_path / system)

    assert other.rejected_rows.is_empty()
    assert other.files["understood_as"].str.to_lowercase().str.starts_with(system).all()
    for month in ("2025-01", "2025-06"):
        for expected, found in zip(_facts(native, month), _facts(other, month), strict=True):
            assert expected.height > 10
            assert_frame_equal(found, expected, check_row_order=False)


def test_an_earlier_month_equals_the_export_taken_then(org, tmp_path):
    org.write(tmp_path / "now")
    org.through(Month(2025, 1)).write(tmp_path / "then")
    (now, now_summary), (then, then_summary) = (
        read_folder(tmp_path / name).cut("2025-01") for name in ("now", "then")
    )
    assert now_summary.as_of == then_summary.as_of
    for table in ("accounts", "activities", "opportunities", "messages"):
        assert_frame_equal(getattr(now, table), getattr(then, table))
    # No export says which of a converter's links were older than the conversion.
    unsure = ["lead_status", "account_id", "account_from_conversion"]
    # A later record's refusal holds for every month.
    unsure += OPT_OUTS
    assert all((now.leads[name] >= then.leads[name]).all() for name in OPT_OUTS)
    assert_frame_equal(now.leads.drop(unsure), then.leads.drop(unsure))
    assert now.leads.filter(pl.col("account_id") != then.leads["account_id"]).is_empty()
    assert not (now.leads["account_id"].is_not_null() & then.leads["account_id"].is_null()).any()
