"""LightGBM on all the features."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import lightgbm
import numpy as np

from lead_assets.features.plan import Feature
from lead_assets.features.selection import LIGHTGBM_BASICS
from lead_assets.models.entrants.boosted import MAX_LEAVES_IN_FUNNEL, BoostedTrees, leaves_for
from lead_assets.models.lessons import Lesson
from lead_assets.models.model import Params

# For fewer rows, finding the alike ones costs more than it saves.
MIN_ROWS_TO_SHARE_SHAP = 200
MIN_ROWS_TO_SHARE_OUTPUTS = 6_000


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
        if len(matrix) < MIN_ROWS_TO_SHARE_OUTPUTS or not self._has_small_trees:
            return _ask(self.booster, matrix, raw_score=True)
        margin = np.zeros(len(matrix))
        for _, kind, outputs in self._tree_by_tree(matrix, raw_score=True):
            margin += outputs.take(kind, mode="wrap")
        return margin

    def shap(self, matrix: np.ndarray) -> np.ndarray:
        if len(matrix) < MIN_ROWS_TO_SHARE_SHAP:
            return _ask(self.booster, matrix, pred_contrib=True)
        shap = np.zeros((matrix.shape[1] + 1, len(matrix)), np.float32)
        for questions, kind, values in self._tree_by_tree(matrix, pred_contrib=True):
            shap[-1] += np.float32(values[0, -1])
            for column in {question.column for question in questions}:
                shap[column] += values[:, column].astype(np.float32).take(kind, mode="wrap")
        return shap.T

    def _tree_by_tree(
        self, matrix: np.ndarray, **asked: bool
    ) -> Iterator[tuple[set["_Question"], np.ndarray, np.ndarray]]:
        """Each tree's questions, each row's kind, and the library's answer for each kind.

        A tree cannot tell apart rows that are on the same side of all its thresholds. So the
        library sees one row of each such kind, which is exact and several times as fast.
        """
        # A booster keeps the trees that it is asked about as state, so threads cannot share it.
        own = lightgbm.Booster(model_str=self.saved.decode())
        for number, questions in enumerate(self._questions):
            kind, examples = _kinds_of_row(matrix, questions)
            seen = examples >= 0
            found = _ask(
                own, matrix[examples[seen]], start_iteration=number, num_iteration=1, **asked
            )
            yield questions, kind, found[seen.cumsum() - 1]

    @property
    def _has_small_trees(self) -> bool:
        return max(map(len, self._questions)) < MAX_LEAVES_IN_FUNNEL

    @cached_property
    def _questions(self) -> list[set["_Question"]]:
        trees = self.booster.dump_model()["tree_info"]
        return [_questions_of(tree["tree_structure"]) for tree in trees]


class _Question(NamedTuple):
    column: int
    threshold: np.float32
    """The largest value that goes left."""
    blank_goes_left: bool


def _ask(booster: lightgbm.Booster, matrix: np.ndarray, **options: Any) -> np.ndarray:
    return np.asarray(booster.predict(matrix, num_threads=1, **options))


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
