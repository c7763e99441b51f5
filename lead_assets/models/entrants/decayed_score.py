"""Activities, weighted by their kind and fading with time."""

from typing import Self

import numpy as np

from lead_assets.models.calibration import ScoreScale
from lead_assets.models.entrants.points import PointsModel
from lead_assets.models.lessons import Lesson
from lead_assets.models.model import Params, Unfit


class DecayedScore(PointsModel):
    @classmethod
    def fit(cls, lesson: Lesson, params: Params) -> Self:
        points = {f.name: f.points for f in lesson.features if f.family == "decay" and f.points}
        if not points:
            raise Unfit("There are no buyer activities to weigh.")
        return cls(points=points)

    def scale(self) -> ScoreScale:
        """One fresh activity of the weightiest kind scores 50, three score 75, and nine 90."""
        unit = max(map(abs, self.points.values()))
        scores = np.linspace(0, 99.9, 334)
        return ScoreScale(outputs=(unit * scores / (100 - scores)).tolist(), scores=scores.tolist())
