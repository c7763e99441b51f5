"""Activities, weighted by their kind and fading with time."""

from typing import Self

import numpy as np

from lead_assets.models.calibration import ScoreScale
from lead_assets.models.entrants.points import PointsModel, points_of
from lead_assets.models.lessons import Lesson
from lead_assets.models.model import Params


class DecayedScore(PointsModel):
    @classmethod
    def fit(cls, lesson: Lesson, params: Params) -> Self:
        return cls(points=points_of(lesson, "decay", "There are no buyer activities to weigh."))

    def scale(self) -> ScoreScale:
        """One fresh activity of the weightiest kind scores 50, three score 75, and nine 90."""
        unit = max(map(abs, self.points.values()))
        scores = np.linspace(0, 99.9, 334)
        return ScoreScale(outputs=(unit * scores / (100 - scores)).tolist(), scores=scores.tolist())
