"""A ridge logistic regression: the entrant that best survives drift."""

from collections.abc import Iterator
from typing import Self

import numpy as np
import polars as pl

from lead_assets.models.encoding import numbers
from lead_assets.models.lessons import Lesson
from lead_assets.models.linear import LinearInputs, fit_logistic
from lead_assets.models.model import Model, Params, Terms, encode

# An attribute has a trend worth following if one deviation of it moves the log-odds this far.
MIN_TREND = 0.1
# Even a handful of columns is restrained as if there were this many.
MIN_SHARES = 20


class LogisticRegression(Model):
    explained_by = "linear terms"
    grid = [{"variance": 6.0}, {"variance": 1.0}]
    wider_grid = [{"variance": 0.2}, {"variance": 30.0}]

    inputs: LinearInputs
    coefficients: list[float]
    intercept: float
    taught_ranges: dict[str, tuple[float, float]]
    """The least and greatest value of each attribute that has a trend."""

    @classmethod
    def fit(cls, lesson: Lesson, params: Params) -> Self:
        return next(cls.candidates(lesson, [params]))[1]

    @classmethod
    def candidates(cls, lesson: Lesson, grid: list[Params]) -> Iterator[tuple[Params, Self]]:
        inputs = LinearInputs.learn(lesson.rows, encode(lesson, lesson.selected))
        matrix = inputs.matrix(lesson.rows)
        # Ages and counts outgrow their ranges as a matter of course, so only attributes count.
        attributes = {f.name for f in lesson.selected if f.family == "attribute"}
        for params in grid:
            # The columns share one prior variance, so each gets less as their number grows.
            ridge = max(matrix.shape[1], MIN_SHARES) / params["variance"]
            coefficients, intercept = fit_logistic(matrix, lesson, ridge)
            trending = [
                name
                for name, coefficient in zip(inputs.encoding.numeric, coefficients, strict=False)
                if name in attributes and abs(coefficient) >= MIN_TREND
            ]
            columns = zip(trending, numbers(lesson.rows, trending).T, strict=True)
            ranges = {name: (np.nanmin(values), np.nanmax(values)) for name, values in columns}
            model = cls(
                inputs=inputs,
                coefficients=coefficients.tolist(),
                intercept=intercept,
                taught_ranges=ranges,
            )
            yield params, model

    def predict(self, rows: pl.DataFrame) -> np.ndarray:
        return self.intercept + self.terms(rows).values.sum(axis=1, dtype=float)

    def terms(self, rows: pl.DataFrame) -> Terms:
        values = self.inputs.matrix(rows)
        values *= np.array(self.coefficients, np.float32)
        return Terms(self.intercept, values, self.inputs.sources)

    def extrapolates(self, rows: pl.DataFrame) -> np.ndarray:
        values = numbers(rows, list(self.taught_ranges))
        low, high = np.reshape(list(self.taught_ranges.values()), (-1, 2)).T
        return ((values < low) | (values > high)).any(axis=1)
