"""From a model's raw output to a probability, and to a score from 0 to 100."""

from typing import Any, Literal, Self

import numpy as np

from lead_assets.models.outcomes import Outcomes
from lead_assets.records import Record

# The slope never reaches zero, so that probabilities keep the order of the outputs.
MIN_SLOPE = 0.01
# The slope is held to 1 as by a normal prior of this deviation.
SLOPE_DEVIATION = 0.4
# Log-odds beyond this would round to a certainty.
MAX_LOG_ODDS = 30.0
_NEVER_SURE = 1e-3


def _sigmoid(log_odds: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-np.clip(log_odds, -MAX_LOG_ODDS, MAX_LOG_ODDS)))


def _logit(chance: Any) -> Any:
    return np.log(chance / (1 - chance))


class Calibration(Record):
    """Platt scaling, with the slope and the level learned from different rows."""

    slope: float = 1.0
    intercept: float = 0.0
    output_scale: Literal["linear", "long_tailed", "probability"] = "linear"
    output_unit: float = 1.0
    """Together, these bring an output to something like log-odds."""

    def probability(self, output: np.ndarray) -> np.ndarray:
        return _sigmoid(self.log_odds(output))

    def log_odds(self, output: np.ndarray) -> np.ndarray:
        return self.slope * self._scaled(output) + self.intercept

    def levelled(self, output: np.ndarray, outcomes: Outcomes) -> Self:
        """With the intercept at which these rows' mean probability is their conversion rate."""
        from scipy.optimize import brentq

        share = outcomes.true_weight / outcomes.true_weight.sum()
        rate = share[outcomes.label].sum()
        log_odds = self.slope * self._scaled(output)
        intercept = brentq(
            lambda shift: _sigmoid(log_odds + shift) @ share - rate,
            _logit(rate) - log_odds.max() - 1,
            _logit(rate) - log_odds.min() + 1,
            xtol=1e-4,
        )
        return self.model_copy(update={"intercept": float(intercept)})

    def sloped(self, output: np.ndarray, outcomes: Outcomes) -> "Calibration":
        """Fitted to held-out rows, which show how far the model overstates its differences."""
        from scipy.optimize import minimize

        scaled = self._scaled(output)
        centre = np.average(scaled, weights=outcomes.true_weight)

        def cost(line: np.ndarray) -> float:
            strayed = ((line[0] - 1) / SLOPE_DEVIATION) ** 2 / 2
            return outcomes.surprise(_sigmoid(line[0] * (scaled - centre) + line[1])) + strayed

        start = [1, _logit(np.average(outcomes.label, weights=outcomes.true_weight))]
        slope, level = minimize(cost, start, bounds=[(MIN_SLOPE, None), (None, None)], tol=1e-6).x
        line = {"slope": float(slope), "intercept": float(level - slope * centre)}
        return self.model_copy(update=line)

    def _scaled(self, output: np.ndarray) -> np.ndarray:
        if self.output_scale == "probability":
            return _logit(_NEVER_SURE + output * (1 - 2 * _NEVER_SURE))
        units = output / self.output_unit
        return np.arcsinh(units) if self.output_scale == "long_tailed" else units


class ScoreScale(Record):
    """A fixed, rising map from outputs to scores, so that one row scores alone as in a batch."""

    outputs: list[float]
    scores: list[float]

    @classmethod
    def of_percentiles(cls, output: np.ndarray, weight: np.ndarray) -> Self:
        """A score of 90 then beats 90% of these rows."""
        scores = np.linspace(0, 100, 201)
        knots = np.percentile(output, scores, weights=weight, method="inverted_cdf")
        distinct, tie = np.unique(knots, return_inverse=True)
        middle = np.bincount(tie, scores) / np.bincount(tie)
        return cls(outputs=distinct.tolist(), scores=middle.tolist())

    def score(self, output: np.ndarray) -> np.ndarray:
        return np.interp(output, self.outputs, self.scores)
