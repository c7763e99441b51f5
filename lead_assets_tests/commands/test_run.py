import shutil
from datetime import timedelta

import numpy as np
import polars as pl
import pytest

from lead_assets.demo import LAST_MONTH, simulate
from lead_assets.months import Month
from lead_assets.storage import ledger
from lead_assets_tests.running import (
    add_activity,
    cli,
    contents,
    drop,
    exported,
    partition,
    summary,
)

CONTRACT = [
    "lead_id", "account_key", "company", "status", "account_status", "probability", "score",
    "tier", "reason_1", "reason_2", "reason_3", "next_action", "best_channel", "model", "as_of",
]  # fmt: skip


def test_every_lead_is_exported_once_best_first(acme):
    leads = exported(acme)
    assert leads.columns[: len(CONTRACT)] == CONTRACT
    assert sorted(leads["lead_id"]) == sorted(simulate(leads=2000).leads["lead_id"])
    assert (leads["probability"].is_not_null() == (leads["status"] == "scored")).all()
    assert leads["probability"].cast(float).is_sorted(descending=True, nulls_last=True)
    assert set(leads["account_status"]) == {"prospect", "open_deal", "customer"}


def test_an_account_is_scored_until_its_first_member_converts(acme):
    leads, accounts = exported(acme), exported(acme, "accounts.csv")
    assert accounts.columns[: len(CONTRACT) - 1] == CONTRACT[1:]
    converted = set(leads.filter(status="converted")["account_key"])
    still_open = set(leads.filter(status="scored")["account_key"]) - converted
    assert set(accounts.filter(status="converted")["account_key"]) == converted
    assert set(accounts.drop_nulls("probability")["account_key"]) == still_open


def test_the_summary_says_what_the_scores_rest_on(acme):
    said = summary(acme)
    assert said["as_of"] == "2025-07-01T00:00:00Z"
    assert said["champion"] in {row["entrant"] for row in said["leaderboard"]}
    assert said["horizon_days"] in (30, 90, 180, 365)
    assert "lead_status" in said["dropped_columns"]
    assert said["rejected_rows"] == 0


def test_a_rerun_beside_another_org_with_the_same_ids_gives_identical_scores(acme, home):
    before = exported(acme), exported(acme, "accounts.csv")
    (home.drops / "rival").mkdir()
    simulate(leads=300, seed=1).write(home.drops / "rival")
    cli("run", "--org", "rival")
    rival = contents(home.org("rival").exports)
    shutil.rmtree(acme.assets)
    shutil.rmtree(acme.cache)

    cli("run", "--org", "acme")
    assert exported(acme).equals(before[0])
    assert exported(acme, "accounts.csv").equals(before[1])
    assert exported(home.org("rival")).height == 300
    assert contents(home.org("rival").exports) == rival
    assert len(ledger.publications(acme.ledger)) == 1


@pytest.mark.parametrize("seed", [0, 1])
def test_rows_dated_after_the_cutoff_change_nothing_in_the_month(acme, seed):
    before = exported(acme), exported(acme, "accounts.csv"), summary(acme)["leaderboard"]
    rng = np.random.default_rng(seed)

    def later(rows):
        seconds = rng.integers(0, 200 * 86400, rows) * (rng.random(rows) > 0.2)
        return pl.Series(
            [f"{LAST_MONTH.cutoff + timedelta(seconds=int(s)):%FT%TZ}" for s in seconds]
        )

    def extend(name, change):
        rows = pl.read_csv(acme.drops / name, infer_schema=False)
        new = rows.sample(60, seed=seed).with_columns(**change)
        pl.concat([rows, new]).write_csv(acme.drops / name)

    new_id = "new" + pl.int_range(pl.len()).cast(str)
    leads = pl.read_csv(acme.drops / "leads.csv", infer_schema=False)
    untouched = pl.all_horizontal(pl.col("converted_at", "disqualified_at", "account_id").is_null())
    fate = pl.when(untouched).then(pl.Series(rng.integers(0, 10, leads.height)))
    leads = leads.with_columns(
        pl.coalesce("converted_at", pl.when(fate == 0).then(later(leads.height))),
        pl.coalesce("account_id", pl.when(fate == 0).then(new_id)),
        pl.coalesce("disqualified_at", pl.when(fate == 1).then(later(leads.height))),
    )
    leads.write_csv(acme.drops / "leads.csv")
    never = pl.lit(None, pl.String)
    extend(
        "leads.csv",
        {
            "lead_id": new_id,
            "created_at": later(60),
            "company": pl.col("company") + " Holdings",
            "converted_at": never,
            "disqualified_at": never,
        },
    )
    extend("activities.csv", {"occurred_at": later(60), "type": pl.lit("a new type")})
    extend("messages.csv", {"sent_at": later(60), "channel": pl.lit("pigeon")})
    extend(
        "opportunities.csv",
        {"opportunity_id": new_id, "created_at": later(60), "closed_at": never, "won": never},
    )

    cli("run", "--org", "acme", "--month", LAST_MONTH)
    assert exported(acme).equals(before[0])
    assert exported(acme, "accounts.csv").equals(before[1])
    assert summary(acme)["leaderboard"] == before[2]


def test_a_rescore_sees_the_new_drop_and_trains_nothing(acme):
    coldest = exported(acme).filter(status="scored").row(-1, named=True)
    trained = partition(acme).store.stamp("lead_model_tournament")
    add_activity(acme, coldest["lead_id"], times=5)
    cli("run", "--org", "acme", "--rescore")
    now = exported(acme).row(by_predicate=pl.col("lead_id") == coldest["lead_id"], named=True)
    assert float(now["probability"]) > float(coldest["probability"])
    assert partition(acme).store.stamp("lead_model_tournament") == trained
    assert len(ledger.publications(acme.ledger)) == 2


def test_a_flat_table_scores_every_row_that_has_not_converted(home):
    rng = np.random.default_rng(0)
    visits = rng.poisson(3, 600)
    bought = np.where(rng.random(600) < visits / 10, "yes", "no")
    bought[-50:] = ""
    rows = "\n".join(f"{count};{outcome}" for count, outcome in zip(visits, bought, strict=True))
    drop(home, "shop", "table.csv", f"visits;y\n{rows}")
    drop(home, "shop", "org.yaml", "columns: {converted: y}")
    assert "always retrains" not in cli("run", "--org", "shop")
    leads = exported(home.org("shop"), month=Month.current())
    assert leads["probability"].count() == (bought != "yes").sum()
    assert "a flat table always retrains" in cli("run", "--org", "shop", "--rescore")


def test_a_backfill_makes_each_month_and_one_before_the_data_is_empty(home):
    drop(home, "new", "leads.csv", "lead_id,created_at\n1,2024-03-05\n2,2024-04-05\n")
    cli("run", "--org", "new", "--month", "2024-02..2024-04")
    months = Month(2024, 2).through(Month(2024, 4))
    assert [exported(home.org("new"), month=month).height for month in months] == [0, 1, 2]


def test_a_backfill_parses_the_drop_once(home):
    drop(home, "new", "leads.csv", "lead_id,created_at\n1,2024-03-05\n2,2024-04-05\n")
    cli("run", "--org", "new", "--month", "2024-02..2024-04")
    org = home.org("new")
    # A second parse would have replaced the stored one after some month had its tables.
    tables_made = [path.stat().st_mtime_ns for path in org.assets.glob("*/leads/stamp.json")]
    assert len(tables_made) == 3
    assert (org.cache / "parsed" / "key").stat().st_mtime_ns <= min(tables_made)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("org.yaml", "horizon_day: 30", "Did you mean 'horizon_days'"),
        ("org.yaml", "model: xgbost", "xgboost"),
        ("leads.csv", "", "leads.csv"),
    ],
)
def test_bad_input_is_named_and_the_last_good_scores_stay(acme, name, text, cause):
    before = contents(acme.exports)
    drop(acme.home, "acme", name, text)
    said = cli("run", "--org", "acme", "--month", LAST_MONTH, succeeds=False)
    assert name in said and cause in said and "Traceback" not in said
    assert contents(acme.exports) == before


@pytest.mark.parametrize(
    ("args", "cure"),
    [
        (["--org", "acne"], "Did you mean 'acme'"),
        (["--org", "../acme"], "cannot name an org"),
        (["--org", "acme", "--month", "March"], "YYYY-MM"),
        (["--org", "acme", "--month", "2024-05..2024-03"], "2024-03..2024-05"),
        (["--org", "acme", "--month", "2999-01"], "Months run from 2010-01"),
        (["--org", "acme"], "holds no exports"),
    ],
)
def test_a_mistake_in_usage_names_the_cure(home, args, cure):
    (home.drops / "acme").mkdir(parents=True)
    assert cure in cli("run", *args, succeeds=False)
