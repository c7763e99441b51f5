"""Sample sizes and comparisons of rates, where whole accounts were randomized."""

import math
from typing import NamedTuple

from lead_assets.advice.ratios import Ratio
from lead_assets.settings.advice import Experiment

SIGNIFICANCE = 0.05
POWER = 0.8


class Comparison(NamedTuple):
    difference: float
    low: float
    high: float
    p_value: float


def accounts_needed(baseline: Ratio, experiment: Experiment) -> int | None:
    """Both arms together, for a two-sided test. None if the baseline does not vary."""
    from scipy.special import ndtri

    if not (baseline.rate and baseline.variance):
        return None
    z = ndtri(1 - SIGNIFICANCE / 2) + ndtri(POWER)
    gain, control = baseline.rate * experiment.minimum_lift, experiment.control_share
    # A count's variance grows with its rate, so the treated arm is the noisier.
    arms = 1 / control + (1 + experiment.minimum_lift) / (1 - control)
    return math.ceil(z**2 * baseline.variance * baseline.clusters * arms / gain**2)


def compare(treatment: Ratio, control: Ratio) -> Comparison | None:
    """Welch's t-test on the two rates. None if neither varies."""
    from scipy.special import stdtr, stdtrit

    variance = treatment.variance + control.variance
    if not variance:
        return None
    freedom = variance**2 / sum(
        arm.variance**2 / (arm.clusters - 1) for arm in (treatment, control)
    )
    difference, error = treatment.rate - control.rate, math.sqrt(variance)
    margin = float(stdtrit(freedom, 1 - SIGNIFICANCE / 2)) * error
    p_value = 2 * float(stdtr(freedom, -abs(difference) / error))
    return Comparison(difference, difference - margin, difference + margin, p_value)
