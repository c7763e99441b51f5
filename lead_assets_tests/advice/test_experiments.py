from datetime import date, datetime

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from lead_assets.advice.experiments import withhold, without_score_controls
from lead_assets.advice.experiments.results import find_small_samples
from lead_assets.advice.experiments.split import CONTROL_ACTION
from lead_assets.advice.experiments.statistics import POWER, accounts_needed, compare
from lead_assets.advice.ratios import clustered_ratio
from lead_assets.demo import simulate
from lead_assets.errors import InputError
from lead_assets.settings import load_settings
from lead_assets.settings.advice import Experiment
from lead_assets_tests.advice.orgs import inputs_of
from lead_assets_tests.benchmarks.experiments import false_alarms

FINISHED = {"name": "t", "treatment": "best_channel", "metric": "click_rate", "start": "2025-01-01"}
RUNNING = FINISHED | {"start": "2025-06-01"}


@pytest.fixture(scope="module")
def demo():
    return inputs_of(simulate(2000))


def result(demo, experiment):
    return demo.run_experiments(experiment).results.row(0, named=True)


def controls(demo, experiment):
    return set(demo.run_experiments(experiment).arms.filter("control")["person_id"])


@pytest.mark.parametrize("metric", ["click_rate", "conversion"])
def test_about_one_in_twenty_aa_experiments_is_significant(metric):
    assert 0.015 < false_alarms(simulate(2000), metric, splits=200).mean() < 0.09


def test_a_real_gain_is_found_and_its_interval_holds_it(demo):
    treated = ~pl.col("lead_id").is_in(controls(demo, FINISHED))
    lucky = treated & (pl.int_range(pl.len()) % 10 == 0)
    messages = demo.messages.with_columns(
        clicks=pl.when(lucky).then("impressions").otherwise("clicks")
    )
    found = result(demo._replace(messages=messages), FINISHED)
    assert found["verdict"] == "better"
    assert found["low"] < 0.1 * (1 - found["control_rate"]) < found["high"]


def test_the_planned_sample_finds_the_lift_four_times_in_five():
    dice = np.random.default_rng(0)

    def arm(accounts, lift=0.0):
        impressions = 1 + dice.geometric(0.1, accounts)
        rates = dice.beta(2, 25, accounts) * (1 + lift)
        return clustered_ratio(dice.binomial(impressions, rates), impressions)

    half = accounts_needed(arm(50_000), Experiment(**FINISHED)) // 2
    found = [compare(arm(half, 0.2), arm(half)).p_value < 0.05 for _ in range(500)]
    assert np.mean(found) == pytest.approx(POWER, abs=0.06)


def test_an_experiment_too_small_for_its_lift_gets_a_warning(demo):
    assert "may miss" in find_small_samples(demo.run_experiments(FINISHED | {"minimum_lift": 0.02}))
    assert find_small_samples(demo.run_experiments(FINISHED | {"minimum_lift": 2})) is None


def test_the_verdict_waits_for_the_end(demo):
    running, planned = result(demo, RUNNING), result(demo, FINISHED | {"start": "2026-01-01"})
    assert (running["verdict"], running["p_value"]) == ("running", None)
    assert running["low"] < running["difference"] < running["high"]
    assert (planned["verdict"], planned["difference"]) == ("planned", None)
    assert planned["accounts_needed"] > 0


@pytest.mark.parametrize("metric", ["click_rate", "conversion"])
def test_an_org_with_no_data_has_too_little(demo, metric):
    empty = demo._replace(
        messages=demo.messages.clear(), people=demo.people.clear(), groups=demo.groups.clear()
    )
    assert result(empty, FINISHED | {"metric": metric})["verdict"] == "too little data"


def test_colleagues_share_an_arm_that_new_accounts_and_conversions_leave_alone(demo):
    experiment = RUNNING | {"control_share": 0.2}
    arms = demo.run_experiments(experiment).arms
    accounts = arms.select("account_key", "control").unique()
    assert accounts["account_key"].is_unique().all()
    assert accounts["control"].mean() == pytest.approx(0.2, abs=0.07)

    earlier = demo.groups.head(500).with_columns(account_key=pl.lit("merged by a conversion"))
    kept = controls(demo._replace(groups=earlier.reverse()), experiment)
    assert kept == controls(demo, experiment) & set(earlier["person_id"])
    assert controls(demo, experiment | {"name": "another"}) != controls(demo, experiment)


def ranked_list(demo, grain):
    rows = demo.groups.select("person_id", "account_key")
    rows = rows if grain == "lead" else rows.select("account_key").unique(maintain_order=True)
    advice = ("tier", "reason_1", "next_action", "best_channel", "a_later_column")
    return rows.reverse().with_columns(
        *(pl.lit("advice").alias(name) for name in advice),
        status=pl.lit("scored"),
        score=pl.int_range(pl.len()).reverse(),
    )


@pytest.mark.parametrize("grain", ["lead", "account"])
@pytest.mark.parametrize(
    ("treatment", "instead"), [("best_channel", None), ("next_action", CONTROL_ACTION)]
)
def test_only_the_control_group_loses_only_the_treatment(demo, grain, treatment, instead):
    arms = demo.run_experiments(RUNNING | {"treatment": treatment}).arms
    rows = ranked_list(demo, grain)
    published = withhold(rows, arms, grain)
    in_control = set(arms.filter("control")["account_key"])
    expected = [instead if key in in_control else "advice" for key in rows["account_key"]]
    assert published[treatment].to_list() == expected
    assert_frame_equal(published.drop(treatment), rows.drop(treatment))


@pytest.mark.parametrize(("grain", "key"), [("lead", "person_id"), ("account", "account_key")])
def test_a_withheld_score_shows_in_no_column_nor_in_the_order(demo, grain, key):
    arms = demo.run_experiments(RUNNING | {"treatment": "score"}).arms
    rows = ranked_list(demo, grain)
    published = withhold(rows, arms, grain)
    hidden, shown = published.filter(status="control"), published.filter(status="scored")
    assert set(hidden[key]) == set(arms.filter("control")[key])
    assert set(hidden.drop(key, "account_key", "status").rows()) == {
        (None, None, CONTROL_ACTION, None, None, None)
    }
    assert hidden[key].is_sorted()
    assert_frame_equal(
        published.head(shown.height), rows.join(shown, on=key, how="semi", maintain_order="left")
    )
    tiered = without_score_controls(rows.select(subject_id=key), arms, grain)
    assert tiered["subject_id"].to_list() == shown[key].to_list()


@pytest.mark.parametrize(
    ("start", "withheld"), [("2025-01-01", False), ("2025-07-15", True), ("2025-10-01", False)]
)
def test_advice_is_withheld_only_from_lists_that_are_used_during_the_experiment(
    demo, start, withheld
):
    assert demo.summary.as_of == datetime(2025, 7, 1)
    arms = demo.run_experiments(FINISHED | {"start": start}).arms
    assert withhold(ranked_list(demo, "lead"), arms, "lead")["best_channel"].has_nulls() == withheld


def test_experiments_are_declared_in_org_yaml_under_distinct_names(tmp_path):
    entry = "- {name: q3, treatment: score, metric: conversion, start: 2025-07-01}\n"
    (tmp_path / "org.yaml").write_text("experiments:\n" + entry)
    assert load_settings(tmp_path).experiments[0].start == date(2025, 7, 1)
    (tmp_path / "org.yaml").write_text("experiments:\n" + entry * 2)
    with pytest.raises(InputError, match="two are called 'q3'"):
        load_settings(tmp_path)
