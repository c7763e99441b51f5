"""How well a ranking did, with intervals from resampling whole accounts."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from lead_assets.models.outcomes import Outcomes
from lead_assets.models.result import CALIBRATION_CURVE, CUTOFFS

RESAMPLES = 200
# Accounts are dealt into this many blocks, which are resampled. That bounds the cost.
MAX_BLOCKS = 1000
# Finer differences of rank move no figure by more than about a ten-thousandth.
MAX_RANKS = 2000
SHARES_CONTACTED = np.array([1, 2, *range(5, 101, 5)]) / 100
_DECILES = np.arange(1, 11) / 10


@dataclass(frozen=True)
class Gains:
    """A cumulative gains curve. Column 0 is the rows as they are, and the others resamples."""

    converters: np.ndarray
    others: np.ndarray

    def auc(self) -> np.ndarray:
        area = np.trapezoid(self.converters, self.others, axis=0)
        return area / (self.converters[-1] * self.others[-1])

    def average_precision(self) -> np.ndarray:
        precision = self.converters / np.maximum(self.converters + self.others, 1e-12)
        return (np.diff(self.converters, axis=0) * precision[1:]).sum(axis=0) / self.converters[-1]

    def rate(self) -> np.ndarray:
        return self.converters[-1] / (self.converters[-1] + self.others[-1])

    def recall(self, shares: np.ndarray) -> np.ndarray:
        """A row for each share contacted. Tied subjects count as if in random order."""
        curves = zip((self.converters + self.others).T, self.converters.T, strict=True)
        return np.array([np.interp(shares * n[-1], n, won / won[-1]) for n, won in curves]).T


class Judge:
    """Held-out rows. Every ranking meets the same resamples, so differences are paired."""

    def __init__(self, outcomes: Outcomes) -> None:
        rows, self.label, self.weight = outcomes.rows, outcomes.label, outcomes.true_weight
        accounts = rows["group_id"].fill_null(rows["subject_id"]).rank("dense").to_numpy()
        self._block = accounts % MAX_BLOCKS
        # The Bayesian bootstrap: no resample loses all of a few converters.
        self._draws = np.random.default_rng(0).exponential(size=(MAX_BLOCKS, 1 + RESAMPLES))
        self._draws[:, 0] = 1

    def gains(self, output: np.ndarray) -> Gains:
        distinct, rank = np.unique(-output, return_inverse=True)
        if len(distinct) > MAX_RANKS:
            # Square roots keep the top of the list fine, where precision is decided.
            rank = (np.sqrt(rank / len(distinct)) * MAX_RANKS).astype(int)
        won, lost = (
            self._sums(rank + 1, side).cumsum(axis=0) for side in (self.label, ~self.label)
        )
        return Gains(won, lost)

    def figures(self, gains: Gains, probability: np.ndarray | None) -> dict[str, float]:
        """The leaderboard's measures, each with its interval."""
        by_decile = gains.recall(_DECILES)
        measures = {
            "auc": gains.auc(),
            "average_precision": gains.average_precision(),
            "top_decile_lift": by_decile[0] * 10,
            "lift_index": by_decile.mean(axis=0),
        }
        if probability is not None:
            together = np.zeros(len(probability), int)
            errors = self._sums(together, (probability - self.label) ** 2)
            measures["brier"] = (errors / self._sums(together, np.ones(len(together))))[0]
        return {name: float(value) for name, value in _with_intervals(measures).items()}

    def calibration_curve(self, probability: np.ndarray) -> pl.DataFrame:
        edges = np.quantile(probability, _DECILES, weights=self.weight, method="inverted_cdf")
        _, tenth = np.unique(np.searchsorted(edges, probability), return_inverse=True)
        total = np.bincount(tenth, self.weight)
        curve = {
            "predicted": np.bincount(tenth, self.weight * probability) / total,
            "actual": np.bincount(tenth, self.weight * self.label) / total,
            "rows": np.bincount(tenth),
        }
        return CALIBRATION_CURVE.conform(pl.DataFrame(curve))

    def _sums(self, bucket: np.ndarray, values: np.ndarray) -> np.ndarray:
        """The weighted sum of the values in each bucket, in each resample."""
        from scipy import sparse

        shape = (bucket.max() + 1, MAX_BLOCKS)
        return sparse.csr_array((values * self.weight, (bucket, self._block)), shape) @ self._draws


def cutoff_table(entrant: str, gains: Gains) -> pl.DataFrame:
    recall = gains.recall(SHARES_CONTACTED)
    lift = recall / SHARES_CONTACTED[:, None]
    columns = _with_intervals({"precision": lift * gains.rate(), "recall": recall})
    table = {"entrant": entrant, "share_contacted": SHARES_CONTACTED, "lift": lift[:, 0]}
    return CUTOFFS.conform(pl.DataFrame(table | columns))


def _with_intervals(measures: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    columns: dict[str, np.ndarray] = {}
    for name, values in measures.items():
        low, high = np.quantile(values[..., 1:], [0.025, 0.975], axis=-1)
        columns |= {name: values[..., 0], f"{name}_low": low, f"{name}_high": high}
    return columns
