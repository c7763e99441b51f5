import polars as pl
import pytest
from polars.testing import assert_frame_equal
from sklearn.metrics import roc_auc_score

from lead_assets.demo import LAST_MONTH, simulate, simulate_cold_start
from lead_assets.demo.companies import invent_accounts
from lead_assets.demo.dice import Dice

TABLES = ("leads", "accounts", "activities", "opportunities", "messages")


@pytest.fixture(scope="module")
def org():
    return simulate()


def test_a_seed_settles_the_whole_org(org):
    again = simulate()
    for name in TABLES:
        assert_frame_equal(getattr(org, name), getattr(again, name))
    assert not simulate(seed=1).leads["company"].equals(org.leads["company"])


def test_the_drop_holds_the_native_tables_and_none_of_the_truth(org, tmp_path):
    org.write(tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == {f"{name}.csv" for name in TABLES}
    written = pl.read_csv(tmp_path / "leads.csv", try_parse_dates=True)
    assert written["created_at"].dt.replace_time_zone(None).equals(org.leads["created_at"])
    assert set(written.columns) & set(org.true_accounts.columns) == {"lead_id"}


def test_an_earlier_export_knows_nothing_of_what_came_later(org):
    month = LAST_MONTH.plus(-6)
    earlier = org.through(month)
    for name in TABLES:
        times = getattr(earlier, name).select(pl.col(pl.Datetime).max())
        assert max(times.row(0)) < month.cutoff
    still_open = earlier.leads.filter(pl.col("converted_at").is_null())
    assert "Qualified" not in still_open["lead_status"]
    assert (
        still_open["account_id"].drop_nulls().is_in(earlier.accounts["account_id"].implode()).all()
    )


def test_nothing_happens_to_a_lead_before_it_exists(org):
    for table, time in ((org.activities, "occurred_at"), (org.messages, "sent_at")):
        rows = table.join(org.leads, on="lead_id", how="left")
        assert (rows[time] >= rows["created_at"]).all(ignore_nulls=False)
    assert (org.leads["converted_at"] >= org.leads["created_at"]).all()


def test_each_conversion_opens_one_deal(org):
    converted = org.leads.select("lead_id", created_at="converted_at").drop_nulls()
    deals = org.opportunities
    assert_frame_equal(converted, deals.select("lead_id", "created_at").sort("lead_id"))
    assert set(deals["won"]) == {True, False, None}
    assert deals["won"].is_null().equals(deals["closed_at"].is_null())


def test_recent_activity_foretells_conversion_but_not_perfectly():
    org = simulate(leads=20_000)
    month = LAST_MONTH.plus(-3)
    earlier = org.through(month)
    recent = earlier.activities.filter(pl.col("occurred_at") >= month.plus(-1).start)
    rows = (
        earlier.leads.filter(pl.col("converted_at").is_null())
        .select("lead_id")
        .join(org.leads, on="lead_id")
        .join(recent.group_by("lead_id").len(), on="lead_id", how="left")
    )
    assert 0.6 < roc_auc_score(rows["converted_at"].is_not_null(), rows["len"].fill_null(0)) < 0.85


def test_a_name_in_a_country_is_one_account_even_in_a_huge_org():
    accounts = invent_accounts(Dice(0), 180_000)
    assert accounts.select("name", "country").is_unique().all()
    assert accounts["name"].n_unique() == accounts["domain"].n_unique()


def test_the_cold_start_has_activities_and_too_few_conversions():
    org = simulate_cold_start()
    assert org.activities.height > 50
    assert org.leads["converted_at"].count() < 10
