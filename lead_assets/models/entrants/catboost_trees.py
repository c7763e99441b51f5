"""CatBoost on the selected features."""

from functools import cached_property

import catboost
import numpy as np

from lead_assets.models.entrants.boosted import BoostedTrees
from lead_assets.models.model import Lesson, Params


class CatBoost(BoostedTrees):
    grid = [{"iterations": 150, "depth": 4, "learning_rate": 0.08}]

    @classmethod
    def grow(cls, matrix: np.ndarray, lesson: Lesson, params: Params) -> bytes:
        fixed = {
            "loss_function": "Logloss",
            "border_count": 32,
            "leaf_estimation_iterations": 1,
            "boost_from_average": True,
            "l2_leaf_reg": 10,
            "thread_count": 1,
            "allow_writing_files": False,
            "logging_level": "Silent",
        }
        pool = catboost.Pool(matrix, lesson.label.astype(int), weight=lesson.weight, thread_count=1)
        booster = catboost.CatBoost(fixed | params).fit(pool)
        return bytes(booster._serialize_model())

    @cached_property
    def booster(self) -> catboost.CatBoost:
        return catboost.CatBoost().load_model(blob=self.saved)

    def margin(self, matrix: np.ndarray) -> np.ndarray:
        return self.booster.predict(catboost.Pool(matrix, thread_count=1), thread_count=1)

    def shap(self, matrix: np.ndarray) -> np.ndarray:
        pool = catboost.Pool(matrix, thread_count=1)
        return self.booster.get_feature_importance(pool, type="ShapValues", thread_count=1)
