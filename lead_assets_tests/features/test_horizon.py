import numpy as np
import pytest
from scipy import stats

from lead_assets.features.horizon import find_horizon
from lead_assets.settings import Settings
from lead_assets_tests.features.orgs import Funnel, day, days, timelines_of


def horizon_of(timelines, **settings):
    return find_horizon(timelines, Settings(**settings))


@pytest.mark.parametrize(("mean_delay", "expected"), [(3, 30), (25, 30), (55, 90), (110, 180)])
def test_the_horizon_holds_nine_in_ten_conversions_rounded_down(mean_delay, expected):
    funnel = Funnel(np.full(5000, 0.2), mean_delay=mean_delay)
    assert horizon_of(funnel.timelines()).days == expected


def test_the_curve_is_kaplan_meier():
    funnel = Funnel(np.full(2000, 0.2))
    lives = np.floor(np.where(funnel.converted, funnel.due, funnel.DAYS - 1)) - np.floor(
        funnel.created
    )
    reference = stats.ecdf(stats.CensoredData.right_censored(lives, ~funnel.converted)).cdf
    curve = horizon_of(funnel.timelines()).curve
    np.testing.assert_allclose(curve["converted_share"], reference.evaluate(curve["day"]))


def test_a_short_history_steps_the_horizon_down_unless_the_user_set_it():
    leads = {
        "lead_id": np.arange(100).astype(str),
        "created_at": day(0),
        "converted_at": days([100] * 30 + [np.nan] * 70),
    }
    timelines = timelines_of(leads, day(150))
    assert horizon_of(timelines).days == 30
    assert "too few to learn a 90-day" in horizon_of(timelines).reason
    assert horizon_of(timelines, horizon_days=120).days == 120


def test_a_same_day_conversion_takes_no_days_and_an_earlier_one_is_reported():
    leads = {
        "lead_id": np.arange(41).astype(str),
        "created_at": day(5.5),
        "converted_at": days([1] + [5] * 10 + [np.nan] * 30),
    }
    horizon = horizon_of(timelines_of(leads, day(50)))
    assert horizon.curve.row(0) == (0, 0.25, 40)
    assert "1 converted before they were created" in horizon.reason
