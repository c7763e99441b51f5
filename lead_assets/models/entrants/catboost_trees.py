"""CatBoost on the selected features."""

import math
from functools import cached_property

import catboost
import numpy as np

from lead_assets.models.entrants.boosted import BoostedTrees, leaves_for
from lead_assets.models.lessons import Lesson
from lead_assets.models.model import Params


class CatBoost(BoostedTrees):
    grid = [{"trees": 150}, {"trees": 60}]
    wider_grid = [
        {"trees": trees, "depth": depth, "learning_rate": 0.04}
        for depth in (3, 6)
        for trees in (200, 500)
    ]

    @classmethod
    def grow(cls, matrix: np.ndarray, lesson: Lesson, trees: int, params: Params) -> bytes:
        fixed = {
            "loss_function": "Logloss",
            "iterations": trees,
            "depth": math.ceil(math.log2(leaves_for(lesson))) + 1,
            # More evidence bears a closer fit in the same number of trees.
            "learning_rate": float(np.clip(0.003 * lesson.evidence**0.5, 0.05, 0.16)),
            "border_count": 32 if lesson.repeats > 1 else 128,
            "rsm": 0.3,
            "random_seed": lesson.seed,
            "bootstrap_type": "No",
            "leaf_estimation_iterations": 1,
            "boost_from_average": True,
            "l2_leaf_reg": 4 * lesson.repeats,
            "random_strength": lesson.repeats / 2,
            "thread_count": 1,
            "allow_writing_files": False,
            "logging_level": "Silent",
        }
        pool = catboost.Pool(matrix, lesson.label.astype(int), weight=lesson.weight, thread_count=1)
        booster = catboost.CatBoost(fixed | params).fit(pool)
        return _saved(booster)

    def first(self, trees: int) -> bytes:
        booster = self.booster.copy()
        booster.shrink(trees)
        return _saved(booster)

    @cached_property
    def booster(self) -> catboost.CatBoost:
        return catboost.CatBoost().load_model(blob=self.saved)

    def margin(self, matrix: np.ndarray) -> np.ndarray:
        return self.booster.predict(catboost.Pool(matrix, thread_count=1), thread_count=1)

    def shap(self, matrix: np.ndarray) -> np.ndarray:
        pool = catboost.Pool(matrix, thread_count=1)
        return self.booster.get_feature_importance(pool, type="ShapValues", thread_count=1)


def _saved(booster: catboost.CatBoost) -> bytes:
    """The bytes of a .cbm file. The public way to get them writes to the disk."""
    return bytes(booster._serialize_model())
