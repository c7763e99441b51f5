"""CatBoost on the selected features."""

import math
from functools import cached_property, partial

import catboost
import numpy as np

from lead_assets.models.entrants.boosted import BoostedTrees, leaves_for, shap_tree_by_tree
from lead_assets.models.lessons import Lesson
from lead_assets.models.model import Params

# For fewer rows, taking the trees one by one costs more than it saves.
MIN_ROWS_TO_SHARE = 5000
# Sampling fewer columns would often leave a level of a tree with none.
MIN_COLUMNS_TRIED = 6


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
            "rsm": float(np.clip(MIN_COLUMNS_TRIED / matrix.shape[1], 0.3, 1)),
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
        return _saved(self._part(0, trees))

    @cached_property
    def booster(self) -> catboost.CatBoost:
        return catboost.CatBoost().load_model(blob=self.saved)

    def margin(self, matrix: np.ndarray) -> np.ndarray:
        return self.booster.predict(_pool(matrix), thread_count=1)

    def shap(self, matrix: np.ndarray) -> np.ndarray:
        if len(matrix) < MIN_ROWS_TO_SHARE:
            return _library_shap(self.booster, matrix)
        # A level of a tree has one threshold, so a row's leaf tells its side of them all.
        leaves = self.booster.calc_leaf_indexes(_pool(matrix), thread_count=1)
        trees = (
            (leaf.astype(int), partial(_library_shap, self._part(number, number + 1)))
            for number, leaf in enumerate(leaves.T)
        )
        return shap_tree_by_tree(matrix, trees)

    def _part(self, start: int, end: int) -> catboost.CatBoost:
        """These trees only. The bias goes with the first tree."""
        booster = catboost.CatBoost().load_model(blob=self.saved)
        booster.shrink(min(end, booster.tree_count_), start)  # It may have stopped early.
        return booster


def _pool(matrix: np.ndarray) -> catboost.Pool:
    return catboost.Pool(matrix, thread_count=1)


def _library_shap(booster: catboost.CatBoost, matrix: np.ndarray) -> np.ndarray:
    return booster.get_feature_importance(_pool(matrix), type="ShapValues", thread_count=1)


def _saved(booster: catboost.CatBoost) -> bytes:
    """The bytes of a .cbm file. The public way to get them writes to the disk."""
    return bytes(booster._serialize_model())
