"""LightGBM on all the features."""

from collections import defaultdict
from functools import cached_property, partial
from typing import Any

import lightgbm
import numpy as np

from lead_assets.features.plan import Feature
from lead_assets.features.selection import LIGHTGBM_BASICS
from lead_assets.models.entrants.boosted import BoostedTrees, leaves_for, shap_tree_by_tree
from lead_assets.models.lessons import Lesson
from lead_assets.models.model import Params

# For fewer rows, finding the alike ones costs more than it saves.
MIN_ROWS_TO_SHARE = 500


class LightGBM(BoostedTrees):
    grid = [{"trees": 200}, {"trees": 70}]
    wider_grid = [
        {"trees": trees, "num_leaves": leaves, "learning_rate": 0.03}
        for leaves in (4, 12, 31)
        for trees in (150, 400)
    ]

    @classmethod
    def features(cls, lesson: Lesson) -> list[Feature]:
        return lesson.features

    @classmethod
    def grow(cls, matrix: np.ndarray, lesson: Lesson, trees: int, params: Params) -> bytes:
        fixed = {
            "num_leaves": leaves_for(lesson),
            "learning_rate": 0.05,
            "seed": lesson.seed,
            "feature_fraction": 0.5,
            "lambda_l2": 4 * lesson.repeats,
        }
        if lesson.repeats > 1:  # Exact thresholds would pick out the subjects that repeat.
            fixed |= {"extra_trees": True, "feature_fraction": 0.3, "max_bin": 63}
        data = lightgbm.Dataset(matrix, lesson.label, weight=lesson.weight)
        booster = lightgbm.train(LIGHTGBM_BASICS | fixed | params, data, trees)
        return booster.model_to_string().encode()

    def first(self, trees: int) -> bytes:
        return self.booster.model_to_string(num_iteration=trees).encode()

    @cached_property
    def booster(self) -> lightgbm.Booster:
        return lightgbm.Booster(model_str=self.saved.decode())

    def margin(self, matrix: np.ndarray) -> np.ndarray:
        return np.asarray(self.booster.predict(matrix, raw_score=True, num_threads=1))

    def shap(self, matrix: np.ndarray) -> np.ndarray:
        if len(matrix) < MIN_ROWS_TO_SHARE:
            return _library_shap(self.booster, matrix)
        # A booster keeps the trees that it is asked about as state, so threads cannot share it.
        own = lightgbm.Booster(model_str=self.saved.decode())
        trees = (
            (
                _kinds_of_row(matrix, tree["tree_structure"]),
                partial(_library_shap, own, start_iteration=number, num_iteration=1),
            )
            for number, tree in enumerate(own.dump_model()["tree_info"])
        )
        return shap_tree_by_tree(matrix, trees)


def _library_shap(booster: lightgbm.Booster, matrix: np.ndarray, **trees: Any) -> np.ndarray:
    return np.asarray(booster.predict(matrix, pred_contrib=True, num_threads=1, **trees))


def _thresholds(root: dict[str, Any]) -> dict[int, list[float]]:
    """A tree's thresholds, by column."""
    thresholds = defaultdict(list)
    nodes = [root]
    for node in nodes:
        if "split_feature" in node:
            thresholds[node["split_feature"]].append(node["threshold"])
            nodes += [node["left_child"], node["right_child"]]
    return thresholds


def _kinds_of_row(matrix: np.ndarray, root: dict[str, Any]) -> np.ndarray:
    """Numbers the rows by their sides of a tree's thresholds. The key holds up to 40 leaves."""
    key = np.zeros(len(matrix), np.int64)
    for column, cuts in _thresholds(root).items():
        values = matrix[:, column].astype(float)
        side = (~np.isnan(values)).astype(np.int8)
        for cut in cuts:
            side += values > cut
        key *= len(cuts) + 2
        key += side
    return np.unique(key, return_inverse=True)[1]
