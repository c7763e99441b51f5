import subprocess
import sys

import numpy as np
import polars as pl
import pytest

from lead_assets.models import scoring
from lead_assets.models.entrants import model_class
from lead_assets.models.result import Tournament
from lead_assets.models.scoring import Champion, explain, score
from lead_assets.models.tournament import run_tournament
from lead_assets.settings import Settings
from lead_assets.storage.store import Store
from lead_assets_tests.models.simulated import snapshots, training_set


def test_contributions_add_up_and_name_the_features_that_matter(funnel):
    present = snapshots(seed=1)
    explanation = explain(funnel, present)
    total = explanation.base + explanation.contributions.sum_horizontal().to_numpy()
    assert total == pytest.approx(Champion(funnel).predict(present), abs=1e-4)
    strength = explanation.contributions.select(pl.all().abs().mean()).row(0, named=True)
    assert set(sorted(strength, key=strength.get)[-3:]) == {"size", "source", "visits"}


def test_an_explanation_is_the_same_however_the_rows_are_batched(funnel, monkeypatch):
    present = snapshots(3000, seed=1)
    at_once = explain(funnel, present).contributions.to_numpy()
    monkeypatch.setattr(scoring, "BATCH_ROWS", 500)
    np.testing.assert_allclose(
        explain(funnel, present).contributions.to_numpy(), at_once, atol=1e-5
    )


def test_contributions_that_do_not_add_up_stop_the_run(funnel, monkeypatch):
    kind = model_class("catboost")
    shap = kind.shap
    monkeypatch.setattr(kind, "shap", lambda self, matrix: shap(self, matrix) * 1.1)
    with pytest.raises(ArithmeticError):
        explain(funnel, snapshots(20))


def test_a_row_scores_alone_as_it_does_in_a_batch(funnel):
    champion, present = Champion(funnel), snapshots(5, seed=1)
    alone = pl.concat(champion.score(row) for row in present.iter_slices(1))
    assert alone.equals(champion.score(present))


def test_scores_are_percentiles_in_the_order_of_the_probabilities(funnel):
    scores = score(funnel, snapshots(seed=1)).sort("probability")["score"]
    assert scores.is_sorted()
    assert scores.quantile(0.8) == pytest.approx(80, abs=4)


def test_no_rows_give_no_scores(funnel):
    assert score(funnel, snapshots().clear()).is_empty()
    assert explain(funnel, snapshots().clear()).contributions.is_empty()


def test_a_trend_is_followed_past_the_values_that_taught(funnel):
    present = snapshots(200, seed=1)
    far, further = (
        Champion(funnel).predict(present.with_columns(size=size)) for size in (5.0, 7.0)
    )
    assert np.mean(further - far) > 1.4  # The simulation's own slope gives 2, and trees alone 0.


def test_a_stored_champion_scores_the_same(funnel, tmp_path):
    store = Store(tmp_path, {})
    store.write("tournament", funnel, [])
    stored = store.read("tournament", Tournament)
    assert score(stored, snapshots(50)).equals(score(funnel, snapshots(50)))


def test_no_model_library_is_imported_until_a_model_needs_it():
    code = (
        "import sys, lead_assets.models.scoring, lead_assets.models.tournament;"
        "print({'sklearn', 'scipy', 'xgboost', 'catboost', 'lightgbm'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_new_rows_of_a_flat_table_get_the_points_that_are_printed():
    tournament = run_tournament(training_set(snapshots(), flat=True), Settings(model="scorecard"))
    blank = snapshots(1).clear(1).with_columns(taught=False)
    printed = tournament.points_table.filter(bin="blank")["points"].sum()
    assert Champion(tournament).predict(blank).tolist() == [printed]
