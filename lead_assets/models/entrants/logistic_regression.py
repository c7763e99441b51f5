"""A ridge logistic regression: the entrant that best survives drift."""

from typing import Self

import numpy as np
import polars as pl

from lead_assets.models.encoding import Encoding
from lead_assets.models.linear import LinearInputs, fit_logistic
from lead_assets.models.model import Lesson, Model, Params, Terms


class LogisticRegression(Model):
    explained_by = "linear terms"
    grid = [{"ridge": 30.0}]
    wider_grid = [{"ridge": 3.0}, {"ridge": 300.0}]

    inputs: LinearInputs
    coefficients: list[float]
    intercept: float

    @classmethod
    def fit(cls, lesson: Lesson, params: Params) -> Self:
        inputs = LinearInputs.learn(lesson.rows, Encoding.learn(lesson.rows, lesson.selected))
        coefficients, intercept = fit_logistic(inputs.matrix(lesson.rows), lesson, params["ridge"])
        return cls(inputs=inputs, coefficients=coefficients.tolist(), intercept=intercept)

    def predict(self, rows: pl.DataFrame) -> np.ndarray:
        return self.intercept + self.terms(rows).values.sum(axis=1, dtype=float)

    def terms(self, rows: pl.DataFrame) -> Terms:
        values = self.inputs.matrix(rows)
        values *= np.array(self.coefficients, np.float32)
        return Terms(self.intercept, values, self.inputs.sources)
