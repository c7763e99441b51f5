"""From a model's raw output to a probability, and to a score from 0 to 100."""

from typing import Self

import numpy as np

from lead_assets.records import Record

# The slope never reaches zero, so that probabilities keep the order of the outputs.
MIN_SLOPE = 0.01
# A ridge that pulls the slope toward its expected value, as a normal prior of deviation 0.3 does.
SLOPE_PRIOR_PRECISION = 1 / 0.3**2
# Log-odds beyond this would round to a certainty.
MAX_LOG_ODDS = 30.0


def _sigmoid(log_odds: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-np.clip(log_odds, -MAX_LOG_ODDS, MAX_LOG_ODDS)))


class Calibration(Record):
    """Platt scaling, with the slope and the level learned from different rows."""

    slope: float = 1.0
    intercept: float = 0.0
    compress: bool = False
    """Sums of points have long tails, so they are put on a logarithmic scale first."""

    def probability(self, output: np.ndarray) -> np.ndarray:
        return _sigmoid(self.slope * self._scaled(output) + self.intercept)

    def log_loss(self, output: np.ndarray, label: np.ndarray, weight: np.ndarray) -> float:
        chance = self.probability(output)
        return float(np.average(-np.log(np.where(label, chance, 1 - chance)), weights=weight))

    def levelled(self, output: np.ndarray, label: np.ndarray, weight: np.ndarray) -> Self:
        """With the intercept at which these rows' mean probability is their conversion rate."""
        from scipy.optimize import brentq

        log_odds = self.slope * self._scaled(output)
        # Half a conversion either way keeps the rate off 0 and 1.
        rate = (weight[label].sum() + 0.5) / (weight.sum() + 1)
        reach = MAX_LOG_ODDS + np.abs(log_odds).max()
        intercept = brentq(
            lambda shift: np.average(_sigmoid(log_odds + shift), weights=weight) - rate,
            -reach,
            reach,
            xtol=1e-6,
        )
        return self.model_copy(update={"intercept": float(intercept)})

    def sloped(self, output: np.ndarray, label: np.ndarray, weight: np.ndarray) -> "Calibration":
        """Fitted to held-out rows, which show how far the model overstates its differences."""
        from scipy.optimize import minimize_scalar

        def at(slope: float) -> Calibration:
            return self.model_copy(update={"slope": float(slope)}).levelled(output, label, weight)

        def cost(slope: float) -> float:
            loss = at(slope).log_loss(output, label, weight) * weight.sum()
            return loss + SLOPE_PRIOR_PRECISION * (slope - 1) ** 2 / 2

        best = minimize_scalar(cost, bounds=(MIN_SLOPE, 5), options={"xatol": 0.01})
        return at(best.x)

    def _scaled(self, output: np.ndarray) -> np.ndarray:
        return np.arcsinh(output) if self.compress else output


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
