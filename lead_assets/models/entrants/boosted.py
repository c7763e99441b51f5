"""What the boosted-tree entrants share."""

from abc import abstractmethod
from collections.abc import Iterator
from itertools import groupby
from typing import Self

import numpy as np
import polars as pl

from lead_assets.features.plan import Feature
from lead_assets.models.encoding import Encoding
from lead_assets.models.lessons import Lesson
from lead_assets.models.model import Model, Params, Terms, encode

# A tree may have `sqrt(evidence) / this` leaves: 3 for 50 converters, 8 for 400, 24 for 3,600.
ROOT_EVIDENCE_PER_LEAF = 2.5
MIN_LEAVES, MAX_LEAVES = 3, 24
# A funnel's many features gain nothing from larger trees, which are far slower to explain.
MAX_LEAVES_IN_FUNNEL = 9


def leaves_for(lesson: Lesson) -> int:
    most = MAX_LEAVES_IN_FUNNEL if lesson.repeats > 1 else MAX_LEAVES
    return min(max(round(lesson.evidence**0.5 / ROOT_EVIDENCE_PER_LEAF), MIN_LEAVES), most)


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
        encoding = encode(lesson, cls.features(lesson))
        own = {name: value for name, value in params.items() if name != "trees"}
        saved = cls.grow(encoding.matrix(lesson.rows), lesson, params["trees"], own)
        return cls(encoding=encoding, saved=saved)

    @classmethod
    def candidates(cls, lesson: Lesson, grid: list[Params]) -> Iterator[tuple[Params, Self]]:
        """Neighbours that differ only in their number of trees are cut from one fit."""
        for shared, group in groupby(grid, key=lambda params: params | {"trees": None}):
            sizes = [params["trees"] for params in group]
            whole = cls.fit(lesson, shared | {"trees": max(sizes)})
            for size in sizes:
                yield (
                    shared | {"trees": size},
                    cls(encoding=whole.encoding, saved=whole.first(size)),
                )

    def predict(self, rows: pl.DataFrame) -> np.ndarray:
        return self.margin(self.encoding.matrix(rows)).astype(float)

    def terms(self, rows: pl.DataFrame) -> Terms:
        shap = self.shap(self.encoding.matrix(rows))
        return Terms(shap[:, -1], shap[:, :-1], self.encoding.sources)

    @classmethod
    @abstractmethod
    def grow(cls, matrix: np.ndarray, lesson: Lesson, trees: int, params: Params) -> bytes:
        """Trains on one thread: fits run side by side, and give the same trees on any machine."""

    @abstractmethod
    def first(self, trees: int) -> bytes:
        """Saves only the first trees."""

    @abstractmethod
    def margin(self, matrix: np.ndarray) -> np.ndarray: ...

    @abstractmethod
    def shap(self, matrix: np.ndarray) -> np.ndarray:
        """A column for each of the matrix's, then the base value."""
