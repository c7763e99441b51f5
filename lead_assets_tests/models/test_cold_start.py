import polars as pl
import pytest

from lead_assets.features.build import present_features
from lead_assets.features.training_set import TRAINING_ROWS
from lead_assets.models.scoring import explain, score
from lead_assets.models.tournament import run_tournament
from lead_assets.settings import Settings
from lead_assets_tests.features.orgs import day, timelines_of, training_set_of
from lead_assets_tests.models.simulated import FEATURES, snapshots, training_set


def cold(*without, **settings):
    features = [feature for feature in FEATURES if feature.family not in without]
    return run_tournament(training_set(snapshots().clear(), features), Settings(**settings))


@pytest.mark.parametrize(
    ("label", "lack"),
    [(False, "20 leads that converted within 30 days"), (True, "20 leads that did not convert")],
)
def test_a_rate_of_none_or_all_is_a_cold_start_that_says_why(label, lack):
    tournament = run_tournament(training_set(snapshots().with_columns(label=label)), Settings())
    assert tournament.cold_start
    assert lack in tournament.notes[0]
    assert score(tournament, snapshots(5))["probability"].null_count() == 5


def test_many_snapshots_of_a_few_converters_are_still_too_few():
    few = pl.when("label").then(pl.int_range(pl.len()) % 19).cast(pl.String)
    rows = snapshots().with_columns(subject_id=pl.coalesce(few, "subject_id"))
    assert "the data has 19" in run_tournament(training_set(rows), Settings()).notes[0]


def test_outcomes_of_a_single_account_are_too_few():
    rows = snapshots().with_columns(group_id=pl.lit("one"))
    assert "more accounts" in run_tournament(training_set(rows, flat=True), Settings()).notes[0]


def test_hand_set_points_come_first_and_span_the_scale():
    present = snapshots(50)
    assert score(cold(), present)["score"].to_list() == (present["director"] * 100).to_list()


def test_the_decayed_score_follows_activity_and_gives_percentiles():
    present = snapshots(4).with_columns(clicks=pl.Series([None, 1.0, 3.0, 9.0]))
    tournament = cold("rule")
    assert score(tournament, present)["score"].round().to_list() == [0, 50, 75, 90]
    assert explain(tournament, present).percentiles["clicks"].to_list() == [0, 25, 50, 75]


def test_without_rules_or_activities_newer_and_fuller_records_come_first():
    present = snapshots(3).with_columns(
        age=pl.Series([1.0, 1.0, 300.0]), size=pl.Series([1.0, None, 1.0]), source=pl.lit("web")
    )
    first, second, third = score(cold("rule", "decay"), present)["score"]
    assert first > second > third


@pytest.mark.parametrize("kind", ["Campaign invitation", "unsubscribe"])
def test_a_log_of_nothing_that_earns_points_does_not_leave_every_score_at_zero(kind):
    leads = {"lead_id": ["old", "new"], "created_at": [day(0), day(90)]}
    log = {"lead_id": ["old"], "occurred_at": [day(95)], "type": [kind]}
    timelines = timelines_of(leads, day(100), activities=log)
    tournament = run_tournament(training_set_of(timelines), Settings())
    old, new = score(tournament, present_features(timelines, tournament.plan))["score"]
    assert new > old


def test_a_pinned_model_that_needs_outcomes_waits_for_them():
    assert cold(model="decayed_score").champion == "decayed_score"
    assert "`model: catboost` cannot be used yet" in cold(model="catboost").notes[-1]


def test_an_org_with_no_data_succeeds_empty():
    tournament = run_tournament(training_set(TRAINING_ROWS.empty(), []), Settings())
    assert score(tournament, snapshots().clear()).is_empty()
    assert explain(tournament, snapshots(2)).output.tolist() == [0, 0]
