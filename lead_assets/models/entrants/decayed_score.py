"""Activities, weighted by their kind and fading with time."""

from typing import Self

import numpy as np

from lead_assets.features.families.activity import ENGAGEMENT
from lead_assets.models.calibration import ScoreScale
from lead_assets.models.entrants.points import PointsModel, points_of
from lead_assets.models.lessons import Lesson
from lead_assets.models.model import Params, Unfit


class DecayedScore(PointsModel):
    @classmethod
    def fit(cls, lesson: Lesson, params: Params) -> Self:
        # Our own touches and unsubscribes alone would leave every score at 0.
        of_types = [f for f in lesson.features if f.family == "decay" and f.topic != ENGAGEMENT]
        if not any(feature.points > 0 for feature in of_types):
            raise Unfit("There are no buyer activities to weigh.")
        return cls(points=points_of(lesson, "decay"))

    def scale(self) -> ScoreScale:
        """One fresh activity of the weightiest kind scores 50, three score 75, and nine 90."""
        unit = max(map(abs, self.points.values()))
        scores = np.linspace(0, 99.9, 334)
        return ScoreScale(outputs=(unit * scores / (100 - scores)).tolist(), scores=scores.tolist())
