"""LightGBM on the selected features."""

from functools import cached_property

import lightgbm
import numpy as np

from lead_assets.features.selection import LIGHTGBM_BASICS
from lead_assets.models.entrants.boosted import BoostedTrees
from lead_assets.models.model import Lesson, Params


class LightGBM(BoostedTrees):
    grid = [{"num_iterations": 100, "num_leaves": 8, "learning_rate": 0.06}]

    @classmethod
    def grow(cls, matrix: np.ndarray, lesson: Lesson, params: Params) -> bytes:
        fixed = {"feature_fraction": 0.4, "lambda_l2": 20, "min_data_in_leaf": 20}
        data = lightgbm.Dataset(matrix, lesson.label, weight=lesson.weight)
        return lightgbm.train(LIGHTGBM_BASICS | fixed | params, data).model_to_string().encode()

    @cached_property
    def booster(self) -> lightgbm.Booster:
        return lightgbm.Booster(model_str=self.saved.decode())

    def margin(self, matrix: np.ndarray) -> np.ndarray:
        return np.asarray(self.booster.predict(matrix, raw_score=True, num_threads=1))

    def shap(self, matrix: np.ndarray) -> np.ndarray:
        return np.asarray(self.booster.predict(matrix, pred_contrib=True, num_threads=1))
