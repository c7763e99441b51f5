"""The last resort of a cold start: newer and more completely filled records come first."""

from typing import Self

import numpy as np
import polars as pl

from lead_assets.models.calibration import ScoreScale
from lead_assets.models.encoding import numbers
from lead_assets.models.entrants.points import PointsModel
from lead_assets.models.lessons import Lesson
from lead_assets.models.model import Params

# Interest cools within weeks, so age outweighs a well-filled form.
AGE_POINTS = 70.0
FILLED_POINTS = 30.0
HALF_POINTS_AT_DAYS = 30.0


class Freshness(PointsModel):
    age: str | None

    @classmethod
    def fit(cls, lesson: Lesson, params: Params) -> Self:
        age = next((f.name for f in lesson.features if f.family == "age"), None)
        attributes = [f.name for f in lesson.features if f.family == "attribute"]
        points = {name: FILLED_POINTS / len(attributes) for name in attributes}
        return cls(age=age, points=points | ({age: AGE_POINTS} if age else {}))

    def values(self, rows: pl.DataFrame) -> np.ndarray:
        values = np.zeros((rows.height, len(self.points)))
        for place, name in enumerate(self.points):
            if name == self.age:
                days = numbers(rows, [name])[:, 0].clip(0)
                values[:, place] = np.nan_to_num(1 / (1 + days / HALF_POINTS_AT_DAYS))
            else:
                values[:, place] = rows[name].is_not_null().to_numpy()
        return values

    def scale(self) -> ScoreScale:
        return ScoreScale(outputs=[0, sum(self.points.values()) or 1], scores=[0, 100])
