"""XGBoost on activity counts over the last day, week, month and year, beside the attributes."""

from functools import cached_property
from typing import ClassVar

import numpy as np
import xgboost

from lead_assets.features.plan import Feature
from lead_assets.models.entrants.boosted import BoostedTrees
from lead_assets.models.model import Lesson, Params


class XGBoostCounts(BoostedTrees):
    families: ClassVar[set[str]] = {"attribute", "age", "count", "rate"}
    grid = [{"rounds": 60, "max_depth": 3, "eta": 0.15}]

    @classmethod
    def features(cls, lesson: Lesson) -> list[Feature]:
        return [feature for feature in lesson.features if feature.family in cls.families]

    @classmethod
    def grow(cls, matrix: np.ndarray, lesson: Lesson, params: Params) -> bytes:
        fixed = {"objective": "binary:logistic", "max_bin": 32, "lambda": 10, "nthread": 1}
        data = xgboost.QuantileDMatrix(
            matrix, lesson.label, weight=lesson.weight, max_bin=32, nthread=1
        )
        chosen = fixed | params
        rounds = chosen.pop("rounds")
        return bytes(xgboost.train(chosen, data, rounds).save_raw())

    @cached_property
    def booster(self) -> xgboost.Booster:
        return xgboost.Booster({"nthread": 1}, model_file=bytearray(self.saved))

    def margin(self, matrix: np.ndarray) -> np.ndarray:
        return self.booster.inplace_predict(matrix, predict_type="margin")

    def shap(self, matrix: np.ndarray) -> np.ndarray:
        return self.booster.predict(xgboost.DMatrix(matrix, nthread=1), pred_contribs=True)
