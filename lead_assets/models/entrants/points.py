"""What the entrants that need no training share."""

from abc import abstractmethod

import numpy as np
import polars as pl

from lead_assets.features.plan import Family
from lead_assets.models.calibration import Calibration, ScoreScale
from lead_assets.models.encoding import numbers
from lead_assets.models.lessons import Lesson
from lead_assets.models.model import Model, Terms


def points_of(lesson: Lesson, family: Family) -> dict[str, float]:
    return {f.name: f.points for f in lesson.features if f.family == family and f.points}


class PointsModel(Model):
    """The sum of each feature's value times its points."""

    explained_by = "points"
    uncalibrated = Calibration(output_scale="long_tailed")

    points: dict[str, float]

    def predict(self, rows: pl.DataFrame) -> np.ndarray:
        return self.terms(rows).values.sum(axis=1)

    def terms(self, rows: pl.DataFrame) -> Terms:
        points = np.array(list(self.points.values()))
        return Terms(0.0, self.values(rows) * points, list(self.points))

    def values(self, rows: pl.DataFrame) -> np.ndarray:
        return np.nan_to_num(numbers(rows, list(self.points)))

    @abstractmethod
    def scale(self) -> ScoreScale:
        """Its sums as scores from 0 to 100, when there are no past rows to compare with."""
