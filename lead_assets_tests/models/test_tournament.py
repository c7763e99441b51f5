import numpy as np
import polars as pl
import pytest

from lead_assets.features.training_set import TRAINING_ROWS
from lead_assets.models.scoring import explain, score
from lead_assets.models.tournament import run_tournament
from lead_assets.settings import Settings
from lead_assets_tests.models.simulated import snapshots, training_set


@pytest.mark.parametrize("flat", [False, True])
def test_probabilities_follow_the_true_chances(flat):
    tournament = run_tournament(training_set(snapshots(), flat=flat), Settings())
    assert "failed" not in tournament.leaderboard["status"]
    present = snapshots(seed=1).with_columns(taught=pl.col("label") & flat)
    probability = score(tournament, present)["probability"]
    assert np.corrcoef(probability, present["chance"])[0, 1] > 0.9
    assert explain(tournament, present).contributions["size"].abs().mean() > 0.3
    assert score(tournament, present.clear()).is_empty()
    assert explain(tournament, present.clear()).contributions.is_empty()


def test_an_empty_training_set_is_a_cold_start():
    tournament = run_tournament(training_set(TRAINING_ROWS.empty(), []), Settings())
    assert tournament.cold_start
    assert score(tournament, snapshots(5))["probability"].null_count() == 5
    assert explain(tournament, snapshots(5)).output.tolist() == [0] * 5
