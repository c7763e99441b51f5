from datetime import timedelta

import numpy as np
import polars as pl
import pytest

from lead_assets.demo import LAST_MONTH
from lead_assets.features.plan import describe
from lead_assets.features.timelines import Timelines
from lead_assets.models.result import Tournament
from lead_assets.months import Month
from lead_assets.report.monitoring import find_warnings, monitor
from lead_assets.report.monitoring.drift import (
    FEATURE_PROFILE,
    find_shifted_features,
    find_shifted_scores,
    measure_drift,
    profile_features,
)
from lead_assets.report.monitoring.history import History
from lead_assets.report.monitoring.track_record import (
    TRACK_RECORD,
    find_missed_forecast,
    find_weak_top_tier,
    judge_publication,
)
from lead_assets.storage import ledger
from lead_assets.storage.values import read_value
from lead_assets_tests.features.orgs import day, timelines_of
from lead_assets_tests.running import cli, exported, partition, summary

THIRTY_DAYS = Tournament.model_construct(horizon_days=30)


def listing(**columns):
    return pl.DataFrame(columns).with_columns(score=50, probability=0.25, tier=pl.lit("call"))


def entry(month="2023-01", as_of=31, published=31, **fields):
    made = {
        "month": month,
        "as_of": day(as_of),
        "published_at": day(published),
        "horizon_days": 30,
        "version": str(published),
        "champion_version": "one",
        "row_counts": {},
        "leads": listing(lead_id=["a"], account_key=["A"]),
        "accounts": listing(account_key=["A"]),
        "feature_profile": FEATURE_PROFILE.empty(),
    }
    return ledger.LedgerEntry(**made | fields)


def judge(published, leads, people=None):
    """`leads` is today's table, and `people` gives the person of each extra record."""
    timelines = timelines_of(leads, day(100))
    ranked = timelines.people.select("person_id", "account_key", lead_id="person_id")
    extra = [
        ranked.filter(person_id=of).with_columns(lead_id=pl.lit(id)) for id, of in people or []
    ]
    return judge_publication(published, pl.concat([ranked, *extra]), timelines)


def test_a_conversion_counts_only_inside_the_half_open_horizon():
    converted_on = {"at once": 31, "in time": 60.9, "too late": 61, "never": None, "before": 30}
    ids = [*converted_on, "undated"]
    leads = {
        "lead_id": ids,
        "converted_at": [*map(day, converted_on.values()), None],
        "converted": [None] * 5 + [True],
    }
    published = entry(leads=listing(lead_id=[*ids, "deleted", "twin"], account_key="A"))
    row = judge(published, leads, [("twin", "at once")]).row(0, named=True)
    assert (row["subjects"], row["converted"], row["expected"], row["rate"]) == (4, 2, 1.0, 0.5)
    assert not row["hindsight"]


def test_an_account_converts_through_a_newcomer_or_a_member_who_changed_groups():
    leads = {
        "lead_id": ["old", "newcomer", "moved", "idle"],
        "company": ["A", "A", "elsewhere", "C"],
        "converted_at": [None, day(40), day(40), None],
    }
    published = entry(
        leads=listing(lead_id=["old", "moved", "idle"], account_key=["A", "B", "C"]),
        accounts=listing(account_key=["A", "B", "C"]),
    )
    assert judge(published, leads).select("grain", "subjects", "converted").rows() == [
        ("lead", 3, 1),
        ("account", 3, 2),
    ]


def test_a_month_is_judged_by_the_last_list_that_sales_had(tmp_path):
    publications = [
        entry("2023-01", as_of=20, published=20),
        entry("2023-01", as_of=31, published=31),
        entry("2023-02", as_of=59, published=59),
        entry("2023-01", as_of=31, published=70),  # a backfill, with hindsight
        entry("2022-12", as_of=0, published=71),  # a backfill of a month that had no list
        entry("2023-03", as_of=80, published=80),  # this month's earlier rescore
        entry("2023-04", as_of=120, published=120),
    ]
    for each in publications:
        ledger.append(tmp_path, each, each)
    history = History(tmp_path, Month(2023, 3), day(85))
    assert history.latest().month == "2023-02"
    assert [each.version for each in history.matured(day(85), 12)] == ["31", "71"]
    assert history.next_due(day(85)) == day(89)


def tiers(expected, converted):
    rows = {"tier": ["call", "email"], "subjects": [1000, 9000], "converted": converted}
    table = pl.DataFrame(rows | {"expected": expected, "month": "2023-01", "grain": "lead"})
    lift = pl.col("converted") / pl.col("subjects") * 10_000 / pl.sum("converted")
    return TRACK_RECORD.conform(table.with_columns(lift=lift))


@pytest.mark.parametrize(
    ("expected", "converted", "missed", "weak"),
    [
        ([60, 40], [55, 50], False, False),
        ([60, 40], [20, 20], True, False),
        ([60, 40], [150, 90], True, False),
        ([60, 40], [8, 95], False, True),
        ([2, 1], [0, 1], False, False),
        ([None, None], [50, 50], False, False),
    ],
)
def test_a_poor_result_warns_unless_luck_explains_it(expected, converted, missed, weak):
    record = tiers(expected, converted)
    assert (bool(find_missed_forecast(record)), bool(find_weak_top_tier(record))) == (missed, weak)


VISITS = describe("count", "visits", "Visits")
SOURCE = describe("attribute", "source", "Source", categorical=True)


def population(seed, size=2000, visits=3.0, blank=0.0, sources="abc"):
    dice = np.random.default_rng(seed)
    counts = np.where(dice.random(size) < blank, np.nan, dice.poisson(visits, size))
    columns = {VISITS.name: counts, SOURCE.name: dice.choice([*sources], size)}
    return pl.DataFrame(columns | {"probability": dice.beta(visits, 30, size)}, nan_to_null=True)


def drift_between(before, now):
    previous = entry(leads=before, feature_profile=profile_features(before, [VISITS, SOURCE]))
    return measure_drift(previous, now, now, THIRTY_DAYS)


@pytest.mark.parametrize("size", [100, 2000])
def test_sampling_alone_is_not_drift(size):
    for seed in range(10):
        drift = drift_between(population(seed, size), population(seed + 10, size))
        assert drift.height == 3
        assert not find_shifted_features(drift)
        assert not find_shifted_scores(drift)


@pytest.mark.parametrize(
    ("change", "named"),
    [({"visits": 5.0}, "Visits"), ({"blank": 0.5}, "Visits"), ({"sources": "abx"}, "Source")],
)
def test_a_shifted_blanked_or_recoded_feature_is_named(change, named):
    drift = drift_between(population(0), population(1, **change))
    assert f"last list: {named}." in find_shifted_features(drift)
    assert bool(find_shifted_scores(drift)) == ("visits" in change)


def test_a_rare_value_stays_out_of_the_ledger():
    present = pl.DataFrame({SOURCE.name: ["web"] * 200 + ["Ann's friend"]})
    assert profile_features(present, [SOURCE])["levels"].to_list() == [["web"]]


def publish_earlier(org, change_leads=lambda leads: leads, champion=None, days_ago=30):
    """Puts an altered copy of today's entry in the ledger, as an earlier month's."""
    today = read_value(ledger.LedgerEntry, ledger.entry_folders(org.ledger)[-1])
    then = today.as_of - timedelta(days=days_ago)
    earlier = {
        "month": str(Month.of(then).plus(-1)),
        "as_of": then,
        "published_at": then,
        "leads": change_leads(today.leads),
        "champion_version": "earlier" if champion else today.champion_version,
    }
    champion = champion or ledger.read_champion(org.ledger, today, Tournament)
    ledger.append(org.ledger, today.model_copy(update=earlier), champion)


def monitored(org):
    store = partition(org).store
    return monitor(
        org.ledger,
        LAST_MONTH,
        store.read("ranked_leads", pl.DataFrame),
        store.read("lead_present_features", pl.DataFrame),
        store.read("lead_model_tournament", Tournament),
        store.read("timelines", Timelines),
    )


def halved(leads):
    return leads.with_columns(pl.col("probability") / 2)


def test_under_one_champion_every_move_is_the_datas(acme):
    publish_earlier(acme, halved)
    movers = monitored(acme).movers
    assert movers["lead_id"][0] == exported(acme)["lead_id"][0]
    assert movers["by_data"].to_list() == pytest.approx(movers["now"] / 2, abs=1e-6)
    assert movers["by_model"].abs().max() < 1e-6


def test_on_the_same_data_every_move_is_the_models(acme):
    today = partition(acme).store.read("lead_model_tournament", Tournament)
    keener = today.calibration.model_copy(update={"intercept": today.calibration.intercept + 1})
    odds = pl.col("probability") / (1 - pl.col("probability")) * np.e
    publish_earlier(
        acme,
        lambda leads: leads.with_columns(probability=odds / (1 + odds)),
        today.model_copy(update={"calibration": keener}),
    )
    found = monitored(acme)
    assert found.movers["by_model"].max() < -0.01
    assert found.movers["by_data"].abs().max() < 1e-5
    assert find_warnings(found) == [find_shifted_scores(found.drift)]


def test_a_champion_that_no_longer_loads_leaves_the_moves_unexplained(acme):
    today = partition(acme).store.read("lead_model_tournament", Tournament)
    parts = [part.model_copy(update={"state": "{}"}) for part in today.parts]
    publish_earlier(acme, halved, today.model_copy(update={"parts": parts}))
    movers = monitored(acme).movers
    assert movers["by_data"].null_count() == movers.height > 0


@pytest.mark.parametrize("damaged", ["2025*/leads.parquet", "champions/*/record.json"])
def test_a_damaged_ledger_is_noted_and_stops_nothing(acme, damaged):
    publish_earlier(acme, halved)
    next(acme.ledger.glob(damaged)).write_text("torn")
    assert "is damaged" in monitored(acme).notes[0]


def test_a_rescore_reports_on_the_ledger_and_its_scores_ignore_it(acme):
    before = exported(acme)
    publish_earlier(acme, halved, days_ago=400)
    cli("run", "--org", "acme", "--rescore")
    assert exported(acme).equals(before)
    # The copied list holds only leads that are still open, so its forecast is far off.
    said = summary(acme)
    assert {row["month"] for row in said["track_record"]} == {"2024-04"}
    assert "scored for April 2024, 0 converted" in said["warnings"][0]
    page = (acme.exports / str(LAST_MONTH) / "report.html").read_text(encoding="utf-8")
    assert said["warnings"][0] in page
    assert "Rose most since April 2024" in page
