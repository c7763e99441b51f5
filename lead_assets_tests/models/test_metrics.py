import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics

from lead_assets.models.choice import blend_weights, choose_champion
from lead_assets.models.metrics import Judge, cutoff_table
from lead_assets.models.outcomes import Outcomes
from lead_assets_tests.models.simulated import snapshots


def figures_of(rows, probability):
    judge = Judge(Outcomes(rows))
    return judge.figures(judge.gains(probability), probability)


@settings(max_examples=12)
@given(count=st.sampled_from([100, 5000]), digits=st.integers(0, 6), seed=st.integers(0, 99))
def test_figures_equal_scikit_learn_s_with_ties_and_weights(count, digits, seed):
    weight = np.random.default_rng(seed).uniform(1, 9, count)
    rows = snapshots(count, seed=seed).with_columns(weight=weight)
    chance = rows["chance"].round(digits).to_numpy()
    figures = figures_of(rows, chance)
    for name, reference in {
        "auc": metrics.roc_auc_score,
        "average_precision": metrics.average_precision_score,
        "brier": metrics.brier_score_loss,
    }.items():
        expected = reference(rows["label"], chance, sample_weight=weight)
        assert figures[name] == pytest.approx(expected, abs=1e-3)


def test_lift_and_cutoffs_of_a_list_worked_by_hand():
    place = np.arange(100)
    rows = snapshots(100).with_columns(label=np.isin(place, [0, 1, 2, 15, 95]))
    figures = figures_of(rows, 1 - place / 100)
    assert figures["top_decile_lift"] == pytest.approx(6)
    assert figures["lift_index"] == pytest.approx((3 * 1.0 + 0.9 + 0.1) / 5)
    cutoffs = cutoff_table("any", Judge(Outcomes(rows)).gains(-place))
    at_a_fifth = cutoffs.filter(share_contacted=0.2).select("precision", "recall", "lift").row(0)
    assert at_a_fifth == pytest.approx((0.2, 0.8, 4))


def test_repeated_snapshots_do_not_narrow_an_interval():
    once, often = snapshots(300), pl.concat([snapshots(300)] * 10)
    lows = [figures_of(rows, rows["chance"].to_numpy())["auc_low"] for rows in (once, often)]
    assert lows[0] == pytest.approx(lows[1])


@pytest.mark.parametrize(("noise", "champion"), [(0.15, "blend"), (2, "challenger")])
def test_only_a_lead_that_survives_resampling_replaces_the_blend(noise, champion):
    rows = snapshots(600)
    truth = np.log(rows["chance"].to_numpy())
    outputs = {"blend": truth + np.random.default_rng(1).normal(0, noise, 600), "challenger": truth}
    aucs = [metrics.roc_auc_score(rows["label"], output) for output in outputs.values()]
    assert aucs[0] < aucs[1]
    assert choose_champion(outputs, Outcomes(rows))[0] == champion


def test_the_blend_s_weights_move_as_far_as_the_evidence_goes():
    def weight_of_noise(count):
        rows = snapshots(count)
        truth = np.log(rows["chance"] / (1 - rows["chance"])).to_numpy()
        noise = np.random.default_rng(0).normal(0, 0.5, count)
        return blend_weights({"catboost": noise, "lightgbm": truth}, Outcomes(rows), 1)["catboost"]

    assert weight_of_noise(5000) < 0.1 < 0.25 < weight_of_noise(60)
