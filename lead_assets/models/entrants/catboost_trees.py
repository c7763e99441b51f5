"""CatBoost on the selected features."""

import math
from functools import cached_property

import catboost
import numpy as np

from lead_assets.models.entrants.boosted import BoostedTrees, leaves_for
from lead_assets.models.lessons import Lesson
from lead_assets.models.model import Params
from lead_assets.models.oblivious import LeafTable, leaf_table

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
        booster = catboost.CatBoost().load_model(blob=self.saved)
        booster.shrink(min(trees, booster.tree_count_))  # It may have stopped early.
        return _saved(booster)

    @cached_property
    def booster(self) -> catboost.CatBoost:
        return catboost.CatBoost().load_model(blob=self.saved)

    def margin(self, matrix: np.ndarray) -> np.ndarray:
        return self.booster.predict(_pool(matrix), thread_count=1)

    def shap(self, matrix: np.ndarray) -> np.ndarray:
        leaves = self.booster.calc_leaf_indexes(_pool(matrix), thread_count=1)
        shap = np.zeros((matrix.shape[1] + 1, len(matrix)), np.float32)
        for table, leaf in zip(self._leaf_tables, leaves.astype(np.uint8).T, strict=True):
            leaf = leaf.astype(np.intp)
            for column, values in zip(table.columns, table.values, strict=True):
                shap[column] += values.take(leaf, mode="wrap")
        shap[-1] = self.booster.get_scale_and_bias()[1] + sum(t.base for t in self._leaf_tables)
        return shap.T

    @cached_property
    def _leaf_tables(self) -> list[LeafTable]:
        """The library's own SHAP values are the same, and take several times as long."""
        booster, width = self.booster, len(self.encoding.sources)
        # A blank passes no threshold and infinity passes all, so each probe's leaf has the bits of
        # the levels that ask about its column.
        probes = np.where(np.eye(width, dtype=bool), np.inf, np.nan)
        bits = booster.calc_leaf_indexes(_pool(probes), thread_count=1).T
        ends = booster.get_tree_leaf_counts().cumsum()[:-1]
        outputs = np.split(booster.get_leaf_values(), ends)
        weights = np.split(booster.get_leaf_weights(), ends)
        return list(map(leaf_table, bits, outputs, weights))


def _pool(matrix: np.ndarray) -> catboost.Pool:
    return catboost.Pool(matrix, thread_count=1)


def _saved(booster: catboost.CatBoost) -> bytes:
    """The bytes of a .cbm file. The public way to get them writes to the disk."""
    return bytes(booster._serialize_model())
