"""Seeded random columns."""

from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl


class Dice(np.random.Generator):
    def __init__(self, seed: int) -> None:
        super().__init__(np.random.PCG64(seed))

    def pick(self, options: Sequence[str] | Mapping[str, float], size: int) -> pl.Series:
        """Equally likely options, or options with their weights."""
        weights = options.values() if isinstance(options, Mapping) else [1.0] * len(options)
        return pl.Series(list(options)).gather(self.positions(np.fromiter(weights, float), size))

    def pick_by(self, keys: pl.Series, options: Mapping[str, Sequence[str]]) -> pl.Series:
        """One of each key's own options. The earlier in the list, the commoner."""
        lengths = np.array([len(listed) for listed in options.values()])
        row = keys.replace_strict(list(options), range(len(options))).to_numpy()
        within = (self.random(len(keys)) ** 2 * lengths[row]).astype(int)
        flat = pl.Series([option for listed in options.values() for option in listed])
        return flat.gather((lengths.cumsum() - lengths)[row] + within)

    def positions(self, weights: np.ndarray, size: int) -> np.ndarray:
        return self.choice(len(weights), size, p=weights / weights.sum())

    def chance(self, probability: float | np.ndarray, size: int) -> pl.Series:
        return pl.Series(self.random(size) < probability)

    def repeat_rows(self, rows: pl.DataFrame, mean: float | np.ndarray) -> pl.DataFrame:
        """Each row a Poisson number of times."""
        return rows[np.repeat(np.arange(rows.height), self.poisson(mean, rows.height))]


def logistic(log_odds: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-log_odds))
