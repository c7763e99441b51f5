"""The interface that every entrant implements."""

from abc import abstractmethod
from collections.abc import Iterator
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
import polars as pl

from lead_assets.features.plan import Feature
from lead_assets.models.calibration import Calibration
from lead_assets.models.encoding import Encoding
from lead_assets.models.lessons import Lesson
from lead_assets.records import Record

Params = dict[str, Any]


class Unfit(Exception):
    """The entrant lacks the data it needs. The message says which."""


def encode(lesson: Lesson, features: list[Feature]) -> Encoding:
    encoding = Encoding.learn(lesson.rows, features)
    if not encoding.sources:
        raise Unfit("None of the features that it uses tells one record from another.")
    return encoding


class Terms(NamedTuple):
    """An output taken apart: `base` plus a row of `values` is that row's output."""

    base: float | np.ndarray
    values: np.ndarray
    sources: list[str]
    """The feature behind each column of `values`. Several columns may share one."""


class Model(Record):
    """A fitted entrant. Its fields are all that is stored of it."""

    explained_by: ClassVar[str]
    """What its contributions are, in words."""
    grid: ClassVar[list[Params]] = [{}]
    """Parameters to try, the default first."""
    wider_grid: ClassVar[list[Params]] = []
    """More to try under `effort: thorough`."""
    uncalibrated: ClassVar[Calibration] = Calibration()
    """Says what scale its output is on, if not log-odds."""

    @classmethod
    @abstractmethod
    def fit(cls, lesson: Lesson, params: Params) -> Self:
        """Raises `Unfit` if the lesson lacks what this entrant needs."""

    @classmethod
    def candidates(cls, lesson: Lesson, grid: list[Params]) -> Iterator[tuple[Params, Self]]:
        """A fitted model for each point of the grid, in order."""
        for params in grid:
            yield params, cls.fit(lesson, params)

    @abstractmethod
    def predict(self, rows: pl.DataFrame) -> np.ndarray:
        """An output that rises with the chance to convert."""

    @abstractmethod
    def terms(self, rows: pl.DataFrame) -> Terms: ...

    def extrapolates(self, rows: pl.DataFrame) -> np.ndarray:
        """The rows for which it follows a trend past the values it was taught on."""
        return np.zeros(rows.height, bool)
