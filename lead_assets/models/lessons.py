"""The rows that a model learns from."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl

from lead_assets.features.plan import Feature
from lead_assets.features.selection import select_columns
from lead_assets.models.encoding import numbers
from lead_assets.models.outcomes import Outcomes

# Enough to tell which features matter.
SELECTION_ROWS = 12_000
# Less important numeric features than these cost time and add only noise.
MAX_SELECTED = 70
# Funnels drift, so the oldest snapshot counts this much beside the newest.
OLDEST_WEIGHT = 0.35
# A snapshot shows fewer signs of a distant conversion, so the slowest counts this much.
SLOWEST_WEIGHT = 0.4


@dataclass(frozen=True)
class Lesson(Outcomes):
    features: list[Feature]
    selected: list[Feature]
    """The numeric features that passed selection, most important first, then the categorical."""

    @classmethod
    def prepare(cls, rows: pl.DataFrame, features: list[Feature]) -> Self:
        sample = cls(rows, features, features).thinned(SELECTION_ROWS)
        numeric = [f for f in features if not f.categorical]
        matrix = numbers(sample.rows, [f.name for f in numeric])
        ranked = select_columns(matrix, sample.label, sample.weight)
        kept = [numeric[column] for column in ranked[:MAX_SELECTED]]
        varied = [f for f in features if f.categorical and rows[f.name].n_unique() > 1]
        return cls(rows, features, kept + varied)

    @cached_property
    def weight(self) -> np.ndarray:
        """Averages 1 for each outcome, as suits the libraries. Calibration restores the rate."""
        time, days = pl.col("snapshot_at").dt.epoch("d"), pl.col("days_to_convert")
        age = ((time.max() - time) / (time.max() - time.min())).fill_nan(0)
        wait = (days / days.max()).fill_nan(0).fill_null(0)
        weight = pl.col("weight") * OLDEST_WEIGHT**age * SLOWEST_WEIGHT**wait
        return self.rows.select(weight / weight.mean().over("label")).to_series().to_numpy()

    @property
    def seed(self) -> int:
        """Differs from fold to fold, so that a bag's models make different errors."""
        return self.rows.height

    def thinned(self, most: int) -> Self:
        return replace(self, rows=thin(self.rows, most))


def thin(rows: pl.DataFrame, most: int, seed: int = 0) -> pl.DataFrame:
    """A weighted sample of about this many rows, which spares the rarer outcome."""
    if rows.height <= most:
        return rows
    label, weight = rows["label"].to_numpy(), rows["weight"].to_numpy()
    rare = label if label.mean() < 0.5 else ~label
    rare_rows = min(rare.sum(), most // 2)
    chance = np.ones(rows.height)
    for side, wanted in ((rare, rare_rows), (~rare, most - rare_rows)):
        if side.sum() > wanted:
            chance[side] = np.minimum(1, wanted * weight[side] / weight[side].sum())
    kept = np.random.default_rng(seed).random(rows.height) < chance
    return rows.with_columns(weight=weight / chance).filter(kept)
