"""The rules of `org.yaml`, added up."""

from typing import Self

from lead_assets.models.calibration import ScoreScale
from lead_assets.models.entrants.points import PointsModel, points_of
from lead_assets.models.lessons import Lesson
from lead_assets.models.model import Params, Unfit


class HandSetPoints(PointsModel):
    @classmethod
    def fit(cls, lesson: Lesson, params: Params) -> Self:
        if not (points := points_of(lesson, "rule")):
            raise Unfit("org.yaml sets no points.")
        return cls(points=points)

    def scale(self) -> ScoreScale:
        """From meeting only the rules that subtract, to meeting only those that add."""
        worst = sum(min(points, 0) for points in self.points.values())
        best = sum(max(points, 0) for points in self.points.values())
        return ScoreScale(outputs=[worst, best], scores=[0, 100])
