import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats.contingency import association, crosstab

from lead_assets.models.result import Tournament
from lead_assets.models.scoring import explain
from lead_assets.report.attributes import cramers_v, profile_attributes
from lead_assets.report.charts import Axis, Chart
from lead_assets.report.drivers import break_down
from lead_assets.report.headline import likely_range
from lead_assets.report.ranking import Ranking
from lead_assets_tests.features.orgs import Funnel, training_set_of
from lead_assets_tests.running import partition


def test_the_likely_range_holds_what_happens_when_the_chances_are_right():
    dice = np.random.default_rng(0)
    chances = dice.beta(2, 8, 200)
    exact = {"precision": 0.2, "precision_low": 0.2, "precision_high": 0.2}
    low, high = likely_range(pl.Series(chances), exact)
    converted = (dice.random((4000, 200)) < chances).sum(axis=1)
    assert 0.94 < np.mean((low <= converted) & (converted <= high)) < 0.99
    wider = likely_range(pl.Series(chances), exact | {"precision_low": 0.1, "precision_high": 0.3})
    assert wider[0] < low < high < wider[1]


def test_a_single_accounts_effects_add_up_to_its_output(acme):
    store = partition(acme).store
    tournament = store.read("account_model_tournament", Tournament)
    present = store.read("account_present_features", pl.DataFrame)
    accounts = Ranking(store.read("ranked_accounts", pl.DataFrame), tournament)
    best = break_down(accounts, present)[0]
    whole = explain(tournament, present.filter(subject_id=accounts.ranked["account_key"][0]))
    total = sum(effect.size for effect in best.effects)
    assert whole.base[0] + total == pytest.approx(whole.output[0], abs=1e-3)


def test_attributes_show_true_rates_the_most_telling_first_and_nothing_left_out():
    size = 4000
    keen = np.arange(size) % 2 == 0
    funnel = Funnel(np.where(keen, 0.3, 0.1))
    timelines = funnel.timelines(
        source=np.where(keen, "event", "list"),
        budget=np.where(keen, 100, 0) + np.arange(size) % 7 * 20.0,
        renewal=pl.Series(np.arange(size) % 90).cast(pl.Date).cast(pl.Datetime("us")),
        secret=np.where(keen, "x", "y"),
    )
    found = profile_attributes(
        timelines, training_set_of(timelines, ignore_columns=["secret"]).plan
    )
    source, budget, *rest = found.profiles
    assert source.groups[0] == ("event", size // 2, pytest.approx(funnel.converted[keen].mean()))
    assert sum(group.leads for group in budget.groups) == size
    assert budget.groups[0].label.startswith("0 to ")
    assert "secret" not in [profile.column for profile in rest]
    assert found.pairs[0][:2] == ("Source", "Budget")


def test_on_many_rows_the_association_is_scipys():
    dice = np.random.default_rng(0)
    first = dice.integers(0, 4, 50_000)
    second = (first + dice.integers(0, 3, 50_000)) % 5
    expected = association(crosstab(first, second).count)
    assert cramers_v(first, second) == pytest.approx(expected, abs=1e-3)


@given(st.lists(st.floats(-float(2**60), float(2**60), width=32), min_size=1, max_size=3))
def test_any_feature_values_can_be_charted(values):
    axis = Axis(None, min(values), max(values))
    chart = Chart(axis, axis)
    chart.dots(zip(values, values, strict=True))
    assert chart.svg("Dots").count("<circle") == len(values)
