"""Cutting a feature into the few bins of a scorecard."""

from typing import Self

import numpy as np
import polars as pl

from lead_assets.features.plan import Feature
from lead_assets.models.encoding import category_places, common_categories, numbers
from lead_assets.models.lessons import Lesson
from lead_assets.records import Record

# Someone has to type the bins in.
MAX_RANGES = 5
MAX_NAMED_CATEGORIES = 12
SIGNIFICANT_DIGITS = 4
# A range holds at least this share of the values that are neither blank nor zero.
MIN_RANGE_SHARE = 0.05
CANDIDATE_CUTS = 32


class NumberBins(Record):
    """Blank, zero, and then the ranges between the cuts. A range includes its upper end."""

    cuts: list[float]

    @classmethod
    def learn(cls, values: np.ndarray, label: np.ndarray, weight: np.ndarray) -> Self:
        from sklearn.tree import DecisionTreeRegressor

        ranged = np.nan_to_num(values) != 0
        if not ranged.any():
            return cls(cuts=[])
        values, label, weight = values[ranged], label[ranged], weight[ranged]
        ordered = np.sort(values)
        quantiles = ordered[np.arange(1, CANDIDATE_CUTS) * len(ordered) // CANDIDATE_CUTS]
        cuts = np.unique([float(f"{value:.{SIGNIFICANT_DIGITS}g}") for value in quantiles])
        # The tree joins neighbouring narrow ranges, so it sees a few dozen rows and not them all.
        narrow = np.searchsorted(cuts.astype(np.float32), values)
        total = np.bincount(narrow, weight)
        filled = np.flatnonzero(total)
        rate = np.bincount(narrow, weight * label)[filled] / total[filled]
        tree = DecisionTreeRegressor(
            max_leaf_nodes=MAX_RANGES, min_weight_fraction_leaf=MIN_RANGE_SHARE, random_state=0
        ).fit(filled[:, None], rate, total[filled])
        chosen = tree.tree_.threshold[tree.tree_.feature == 0].astype(int)
        return cls(cuts=np.sort(cuts[chosen]).tolist())

    def places(self, column: pl.Series) -> np.ndarray:
        values = numbers(column.to_frame(), [column.name])[:, 0]
        ranges = 2 + np.searchsorted(np.array(self.cuts, np.float32), values)
        return np.select([np.isnan(values), values == 0], [0, 1], ranges)

    def names(self) -> list[str]:
        ranges = []
        for low, high in zip([-np.inf, *self.cuts], [*self.cuts, np.inf], strict=True):
            ends = [
                f"{word} {np.format_float_positional(end, trim='-')}"
                for word, end in (("above", low), ("up to", high))
                if np.isfinite(end)
            ]
            ranges.append(", ".join(ends or ["any number"]) + ", except 0" * (low < 0 <= high))
        return ["blank", "exactly 0", *ranges]


class CategoryBins(Record):
    """Blank, each common category, and then all the others."""

    categories: list[str]

    def places(self, column: pl.Series) -> np.ndarray:
        return category_places(column.to_frame(), {column.name: ["", *self.categories]})[0]

    def names(self) -> list[str]:
        return ["blank", *(f"is {category}" for category in self.categories), "anything else"]


def learn_bins(feature: Feature, lesson: Lesson) -> NumberBins | CategoryBins:
    if feature.categorical:
        named = [category for category in common_categories(lesson.rows[feature.name]) if category]
        return CategoryBins(categories=named[:MAX_NAMED_CATEGORIES])
    return NumberBins.learn(numbers(lesson.rows, [feature.name])[:, 0], lesson.label, lesson.weight)
