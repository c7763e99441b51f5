import sys

import numpy as np
import polars as pl
import pytest

from lead_assets.errors import InputError
from lead_assets.models.entrants import entrants, model_class
from lead_assets.models.scoring import score
from lead_assets.models.tournament import NOT_USEFUL, run_tournament
from lead_assets.settings import Settings
from lead_assets_tests.models.simulated import START, snapshots, training_set


def entry(tournament, entrant):
    return tournament.leaderboard.row(by_predicate=pl.col("entrant") == entrant, named=True)


def predicted_over_true(tournament, present):
    return score(tournament, present)["probability"].sum() / present["chance"].sum()


def test_every_standard_entrant_is_ranked_and_the_blend_wins(funnel):
    assert set(funnel.leaderboard["entrant"]) == {"blend", *entrants(False, None)}
    assert set(funnel.leaderboard["status"]) == {"ranked"}
    assert (funnel.champion, funnel.useful, funnel.notes) == ("blend", True, [])
    for measure in ("auc", "average_precision", "brier", "top_decile_lift", "lift_index"):
        blend = entry(funnel, "blend")
        assert blend[f"{measure}_low"] < blend[measure] < blend[f"{measure}_high"]


def test_probabilities_follow_the_true_chances(funnel):
    present = snapshots(seed=1)
    assert (score(funnel, present)["probability"] - present["chance"]).abs().mean() < 0.04


def test_a_rerun_gives_identical_scores_and_writes_nothing(funnel, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    again = run_tournament(training_set(snapshots(3000)), Settings())
    assert again.leaderboard.equals(funnel.leaderboard)
    assert score(again, snapshots(seed=1)).equals(score(funnel, snapshots(seed=1)))
    assert not list(tmp_path.iterdir())
    assert capfd.readouterr() == ("", "")


def test_a_rate_of_three_in_a_thousand_is_restored_from_sampled_rows():
    rows = snapshots(60_000, level=-6.6)
    kept = rows.filter(pl.col("label") | (pl.int_range(pl.len()) % 31 == 0))
    kept = kept.with_columns(weight=pl.when("label").then(1.0).otherwise(31.0))
    tournament = run_tournament(training_set(kept), Settings())
    assert rows["label"].mean() == pytest.approx(0.003, abs=0.001)
    assert tournament.useful
    assert 0.8 < predicted_over_true(tournament, rows.head(5000)) < 1.25


def test_probabilities_match_the_recent_rate_and_not_the_old_one():
    old = snapshots(2000, months=8, level=-3)
    new = snapshots(1500, months=4, level=-1.5, seed=1)
    new = new.with_columns(pl.col("snapshot_at") + pl.duration(days=240))
    tournament = run_tournament(training_set(pl.concat([old, new])), Settings())
    assert 0.8 < predicted_over_true(tournament, snapshots(level=-1.5, seed=2)) < 1.25


@pytest.mark.parametrize("flat", [False, True])
def test_shuffled_outcomes_make_no_model_useful(flat):
    rows = snapshots(3000).with_columns(pl.col("label", "days_to_convert").shuffle(seed=1))
    tournament = run_tournament(training_set(rows, flat=flat), Settings())
    assert entry(tournament, tournament.champion)["auc"] == pytest.approx(0.5, abs=0.05)
    assert not tournament.useful
    assert NOT_USEFUL in tournament.notes
    assert score(tournament, snapshots(seed=1))["probability"].std() < 0.03


def test_the_crm_score_is_compared_with_and_never_learned_from(funnel):
    rows = snapshots(3000).with_columns(crm_score=pl.col("label") * 100.0)
    tournament = run_tournament(training_set(rows), Settings())
    assert entry(tournament, "crm_score")["auc"] == 1
    assert entry(tournament, "crm_score")["status"] == "comparison"
    assert entry(tournament, "blend") == entry(funnel, "blend")


@pytest.mark.parametrize("only_on_all_rows", [False, True])
def test_a_failing_entrant_is_listed_and_the_others_carry_on(only_on_all_rows, monkeypatch):
    rows, catboost = snapshots(), model_class("catboost")
    grow = catboost.grow

    def fail(matrix, *others):
        if len(matrix) == rows.height or not only_on_all_rows:
            raise MemoryError("no room")
        return grow(matrix, *others)

    monkeypatch.setattr(catboost, "grow", fail)
    tournament = run_tournament(training_set(rows), Settings(model="catboost"))
    assert entry(tournament, "catboost")["status"] == "failed"
    assert tournament.notes == ["`model: catboost` was not used. MemoryError: no room"]
    assert {part.entrant for part in tournament.parts} == {"logistic_regression", "lightgbm"}


@pytest.mark.parametrize("entrant", ["decayed_score", "scorecard"])
def test_a_pinned_entrant_scores_with_calibrated_probabilities(entrant):
    tournament = run_tournament(training_set(snapshots(3000)), Settings(model=entrant))
    present = snapshots(seed=1)
    assert set(score(tournament, present)["model"]) == {entrant}
    assert 0.8 < predicted_over_true(tournament, present) < 1.25


def test_an_unknown_model_is_refused_with_the_nearest_name():
    with pytest.raises(InputError, match="Did you mean 'catboost'"):
        run_tournament(training_set(snapshots(5)), Settings(model="CatBost"))


def test_a_flat_table_is_scored_out_of_fold():
    rows = snapshots(1000, signal=0).with_columns(snapshot_at=START, days_to_convert=None)
    tournament = run_tournament(training_set(rows, flat=True), Settings(model="lightgbm"))

    def recall_of_noise(taught):
        scores = score(tournament, rows.with_columns(taught=taught))["score"]
        return np.corrcoef(scores, rows["label"])[0, 1]

    assert recall_of_noise(taught=False) > 0.15 > 0.07 > recall_of_noise(taught=True)
    assert entry(tournament, "xgboost_ranker")["status"] == "unfit"


def test_a_flat_table_of_few_accounts_still_trains():
    rows = snapshots(600).with_columns(group_id=(pl.int_range(pl.len()) % 3).cast(pl.String))
    assert run_tournament(training_set(rows, flat=True), Settings()).useful


def test_the_others_run_where_lightgbm_cannot_be_loaded(monkeypatch):
    monkeypatch.setitem(sys.modules, "lightgbm", None)
    monkeypatch.setitem(sys.modules, "lead_assets.models.entrants.lightgbm_trees", None)
    tournament = run_tournament(training_set(snapshots(800)), Settings())
    assert entry(tournament, "lightgbm")["status"] == "failed"
    assert tournament.useful
