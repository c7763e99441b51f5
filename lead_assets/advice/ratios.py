"""A rate and its uncertainty, when the trials come in clusters that behave alike."""

from typing import NamedTuple

import numpy as np


class Ratio(NamedTuple):
    rate: float
    variance: float
    clusters: int


def clustered_ratio(successes: np.ndarray, trials: np.ndarray) -> Ratio | None:
    """From each cluster's totals. None unless two clusters have trials.

    The variance is the jackknife's, which stays honest when a few clusters are huge.

    >>> clustered_ratio(np.array([0, 10]), np.array([10, 10]))
    Ratio(rate=0.5, variance=0.25, clusters=2)
    """
    successes, trials = successes[trials > 0], trials[trials > 0]
    if len(trials) < 2:
        return None
    without_each = (successes.sum() - successes) / (trials.sum() - trials)
    variance = (len(trials) - 1) * without_each.var()
    return Ratio(float(successes.sum() / trials.sum()), float(variance), len(trials))
