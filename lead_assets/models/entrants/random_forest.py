"""A random forest on the selected features."""

from functools import cached_property
from typing import Any, Self

import numpy as np
import polars as pl
import skops.io
from sklearn.ensemble import RandomForestClassifier

from lead_assets.models.calibration import Calibration
from lead_assets.models.encoding import Encoding
from lead_assets.models.lessons import Lesson
from lead_assets.models.model import Model, Params, Terms, encode

# Exact explanations cost time in proportion to the trees and their leaves.
TREES = 60


def load_estimators(saved: bytes) -> Any:
    """Unlike a pickle, this builds nothing but scikit-learn's estimators and their trees."""
    return skops.io.loads(saved, trusted=["sklearn.tree._tree.Tree"])


class RandomForest(Model):
    explained_by = "exact SHAP values"
    grid = [{"max_leaf_nodes": 48}, {"max_leaf_nodes": 12}]
    uncalibrated = Calibration(output_scale="probability")

    encoding: Encoding
    saved: bytes

    @classmethod
    def fit(cls, lesson: Lesson, params: Params) -> Self:
        encoding = encode(lesson, lesson.selected)
        forest = RandomForestClassifier(TREES, min_samples_leaf=10, random_state=0, **params)
        forest.fit(encoding.matrix(lesson.rows), lesson.label, lesson.weight)
        return cls(encoding=encoding, saved=skops.io.dumps(forest))

    @cached_property
    def forest(self) -> RandomForestClassifier:
        return load_estimators(self.saved)

    def predict(self, rows: pl.DataFrame) -> np.ndarray:
        return self.forest.predict_proba(self.encoding.matrix(rows))[:, 1]

    def terms(self, rows: pl.DataFrame) -> Terms:
        import shap

        explainer = shap.TreeExplainer(self.forest)
        values = explainer.shap_values(self.encoding.matrix(rows), check_additivity=False)
        return Terms(explainer.expected_value[1], values[..., 1], self.encoding.sources)
