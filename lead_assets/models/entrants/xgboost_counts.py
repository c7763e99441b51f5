"""XGBoost on activity counts over the last day, week, month and year, beside the attributes."""

from functools import cached_property

import numpy as np
import xgboost

from lead_assets.features.plan import Feature
from lead_assets.models.entrants.boosted import BoostedTrees
from lead_assets.models.lessons import Lesson
from lead_assets.models.model import Params

FAMILIES = ("attribute", "age", "count", "rate")
_BINNING: Params = {"max_bin": 32, "nthread": 1}


class XGBoostCounts(BoostedTrees):
    grid = [{"trees": 50}, {"trees": 20}]
    wider_grid = [
        {"trees": trees, "max_depth": depth, "eta": 0.07} for depth in (2, 4) for trees in (80, 160)
    ]

    @classmethod
    def features(cls, lesson: Lesson) -> list[Feature]:
        return [feature for feature in lesson.features if feature.family in FAMILIES]

    @classmethod
    def grow(cls, matrix: np.ndarray, lesson: Lesson, trees: int, params: Params) -> bytes:
        fixed = {"max_depth": 3, "eta": 0.2, "lambda": 10, "colsample_bytree": 0.5} | _BINNING
        objective, data = cls.task(matrix, lesson)
        binned = xgboost.QuantileDMatrix(**data, **_BINNING)
        return bytes(xgboost.train(fixed | objective | params, binned, trees).save_raw())

    @classmethod
    def task(cls, matrix: np.ndarray, lesson: Lesson) -> tuple[Params, Params]:
        """The objective, and the data that it needs."""
        data = {"data": matrix, "label": lesson.label, "weight": lesson.weight}
        return {"objective": "binary:logistic"}, data

    def first(self, trees: int) -> bytes:
        return bytes(self.booster[:trees].save_raw())

    @cached_property
    def booster(self) -> xgboost.Booster:
        return xgboost.Booster({"nthread": 1}, model_file=bytearray(self.saved))

    def margin(self, matrix: np.ndarray) -> np.ndarray:
        return self.booster.inplace_predict(matrix, predict_type="margin")

    def shap(self, matrix: np.ndarray) -> np.ndarray:
        return self.booster.predict(xgboost.DMatrix(matrix, nthread=1), pred_contribs=True)
