"""LightGBM on all the features."""

from functools import cached_property
from typing import Any, NamedTuple

import lightgbm
import numpy as np

from lead_assets.features.plan import Feature
from lead_assets.features.selection import LIGHTGBM_BASICS
from lead_assets.models.entrants.boosted import BoostedTrees, leaves_for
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
        """Rows on the same side of all of a tree's thresholds share that tree's SHAP values.

        So the library explains one row of each such kind, which is exact and many times as fast.
        """
        if len(matrix) < MIN_ROWS_TO_SHARE:
            return _library_shap(self.booster, matrix)
        # A booster keeps the trees that it is asked about as state, so threads cannot share it.
        own = lightgbm.Booster(model_str=self.saved.decode())
        shap = np.zeros((matrix.shape[1] + 1, len(matrix)), np.float32)
        for number, questions in enumerate(self._questions):
            kind, examples = _kinds_of_row(matrix, questions)
            seen = examples >= 0
            found = _library_shap(
                own, matrix[examples[seen]], start_iteration=number, num_iteration=1
            )
            shap[-1] += np.float32(found[0, -1])
            values = np.zeros(len(examples), np.float32)
            for column in {question.column for question in questions}:
                values[seen] = found[:, column]
                shap[column] += values.take(kind, mode="wrap")
        return shap.T

    @cached_property
    def _questions(self) -> list[set["_Question"]]:
        trees = self.booster.dump_model()["tree_info"]
        return [_questions_of(tree["tree_structure"]) for tree in trees]


class _Question(NamedTuple):
    column: int
    threshold: np.float32
    """The largest value that goes left."""
    blank_goes_left: bool


def _library_shap(booster: lightgbm.Booster, matrix: np.ndarray, **trees: Any) -> np.ndarray:
    return np.asarray(booster.predict(matrix, pred_contrib=True, num_threads=1, **trees))


def _questions_of(node: dict[str, Any]) -> set[_Question]:
    if "split_feature" not in node:
        return set()
    exact = min(node["threshold"], float(np.finfo(np.float32).max))
    threshold = np.float32(exact)
    if float(threshold) > exact:
        threshold = np.nextafter(threshold, -np.inf)
    # A column that had no blanks in training reads them as 0.
    blank_goes_left = node["default_left"] if node["missing_type"] == "NaN" else exact >= 0
    own = _Question(node["split_feature"], threshold, blank_goes_left)
    return {own} | _questions_of(node["left_child"]) | _questions_of(node["right_child"])


def _kinds_of_row(matrix: np.ndarray, questions: set[_Question]) -> tuple[np.ndarray, np.ndarray]:
    """Numbers the rows by their answers, and gives a row of each number, or -1."""
    answers = np.zeros(len(matrix), np.min_scalar_type(2 ** len(questions) - 1))
    for column, threshold, blank_goes_left in questions:
        values = matrix[:, column]
        answers += answers
        answers += values > threshold if blank_goes_left else values <= threshold
    few = 2 ** len(questions) <= len(matrix)
    kind = answers.astype(np.intp) if few else np.unique(answers, return_inverse=True)[1]
    examples = np.full(kind.max() + 1, -1)
    examples[kind] = np.arange(len(matrix))
    return kind, examples
