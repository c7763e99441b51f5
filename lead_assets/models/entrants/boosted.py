"""What the boosted-tree entrants share."""

from abc import abstractmethod
from typing import Self

import numpy as np
import polars as pl

from lead_assets.features.plan import Feature
from lead_assets.models.encoding import Encoding
from lead_assets.models.model import Lesson, Model, Params, Terms, Unfit


class BoostedTrees(Model):
    explained_by = "exact SHAP values"

    encoding: Encoding
    saved: bytes
    """The trees, in their library's own format."""

    @classmethod
    def features(cls, lesson: Lesson) -> list[Feature]:
        return lesson.selected

    @classmethod
    def fit(cls, lesson: Lesson, params: Params) -> Self:
        encoding = Encoding.learn(lesson.rows, cls.features(lesson))
        if not encoding.sources:
            raise Unfit("None of the features that it uses is in the data.")
        return cls(encoding=encoding, saved=cls.grow(encoding.matrix(lesson.rows), lesson, params))

    def predict(self, rows: pl.DataFrame) -> np.ndarray:
        return self.margin(self.encoding.matrix(rows)).astype(float)

    def terms(self, rows: pl.DataFrame) -> Terms:
        shap = self.shap(self.encoding.matrix(rows))
        return Terms(shap[:, -1], shap[:, :-1], self.encoding.sources)

    @classmethod
    @abstractmethod
    def grow(cls, matrix: np.ndarray, lesson: Lesson, params: Params) -> bytes:
        """Trains on one thread: fits run side by side, and give the same trees on any machine."""

    @abstractmethod
    def margin(self, matrix: np.ndarray) -> np.ndarray: ...

    @abstractmethod
    def shap(self, matrix: np.ndarray) -> np.ndarray:
        """A column for each of the matrix's, then the base value."""
