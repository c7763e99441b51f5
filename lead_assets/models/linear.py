"""Inputs and a solver for linear models."""

from typing import Self

import numpy as np
import polars as pl

from lead_assets.models.encoding import Encoding
from lead_assets.models.lessons import Lesson
from lead_assets.records import Record

# Outliers are capped at this share from either end, and no row is dropped.
CAPPED_SHARE = 0.001
# The caps then move out by this much of their range, so that a drifting value still counts.
REACH = 1.0
# A column more skewed than this (counts, amounts, days) is put on a logarithmic scale.
MAX_SKEW = 1.0
# Enough rows to find caps, means and spreads.
SUMMARY_ROWS = 10_000


class Scaling(Record):
    """How one number is capped, straightened and centred."""

    low: float = 0.0
    high: float = 0.0
    log_unit: float | None = None
    mean: float = 0.0
    spread: float = 1.0

    @classmethod
    def learn(cls, values: np.ndarray) -> Self:
        known = values[~np.isnan(values)].astype(float)
        if not len(known):
            return cls()
        low, high = np.quantile(known, [CAPPED_SHARE, 1 - CAPPED_SHARE])
        if low == high:  # All that varies is rare, so none of it is an outlier.
            low, high = known.min(), known.max()
        if low == high:
            return cls(low=low, high=high, mean=low)
        known = known.clip(low, high)
        unit = None
        if np.mean(((known - known.mean()) / known.std()) ** 3) > MAX_SKEW:
            above = known[known > low] - low
            unit = float(max(np.median(above), above.mean() / 10)) / 2
            known = np.log1p((known - low) / unit)
        # A rare flag keeps a short scale, so that the ridge restrains what few rows support.
        spread = max(known.std(), np.ptp(known) / 6)
        return cls(low=low, high=high, log_unit=unit, mean=known.mean(), spread=spread)

    def apply(self, values: np.ndarray) -> np.ndarray:
        reach = REACH * (self.high - self.low)
        values = values.astype(float).clip(self.low - reach, self.high + reach)
        if self.log_unit:
            values = np.log1p((values - self.low).clip(0) / self.log_unit)
        return np.where(np.isnan(values), 0, (values - self.mean) / self.spread)


class LinearInputs(Record):
    """Scaled numbers, categories, and a flag for each number that can be blank. All centred."""

    encoding: Encoding
    scalings: list[Scaling]
    with_blanks: list[int]
    flag_means: list[float]

    @classmethod
    def learn(cls, rows: pl.DataFrame, encoding: Encoding) -> Self:
        sample = encoding.matrix(rows.gather_every(rows.height // SUMMARY_ROWS + 1))
        numeric, categories = np.hsplit(sample, [len(encoding.numeric)])
        blank_share = np.isnan(numeric).mean(axis=0)
        with_blanks = np.flatnonzero(blank_share)
        return cls(
            encoding=encoding,
            scalings=[Scaling.learn(column) for column in numeric.T],
            with_blanks=with_blanks.tolist(),
            flag_means=[*categories.mean(axis=0).tolist(), *blank_share[with_blanks].tolist()],
        )

    @property
    def sources(self) -> list[str]:
        return self.encoding.sources + [self.encoding.numeric[i] for i in self.with_blanks]

    def matrix(self, rows: pl.DataFrame) -> np.ndarray:
        raw = self.encoding.matrix(rows)
        matrix = np.asfortranarray(np.hstack([raw, np.isnan(raw[:, self.with_blanks])]))
        for place, scaling in enumerate(self.scalings):
            matrix[:, place] = scaling.apply(raw[:, place])
        matrix[:, len(self.scalings) :] -= np.array(self.flag_means, np.float32)
        return matrix


def fit_logistic(matrix: np.ndarray, lesson: Lesson, ridge: float) -> tuple[np.ndarray, float]:
    """The coefficients and the intercept. The ridge is stiffer where subjects repeat."""
    from sklearn.linear_model import LogisticRegression

    solver = LogisticRegression(C=1 / (ridge * lesson.repeats), solver="newton-cholesky", tol=1e-4)
    solver.fit(matrix, lesson.label, sample_weight=lesson.weight)
    return solver.coef_[0].astype(float), float(solver.intercept_[0])
