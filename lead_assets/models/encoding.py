"""Features as a matrix of numbers, with one column for each common category."""

from typing import Self

import numpy as np
import polars as pl

from lead_assets.features.plan import Feature
from lead_assets.records import Record

# Rarer categories teach nothing, and share the all-zero row with those never seen.
MIN_CATEGORY_ROWS = 10
# Keeps the matrix narrow whatever a column holds.
MAX_CATEGORIES = 40
# Up to this many rows, as when one lead is entered, a query costs more than a loop.
FEW_ROWS = 100


def numbers(rows: pl.DataFrame, names: list[str]) -> np.ndarray:
    """These columns as a matrix in which blanks and infinities are NaN."""
    matrix = np.empty((rows.height, len(names)), np.float32, order="F")
    _copy_numbers(rows, names, matrix)
    return matrix


def _copy_numbers(rows: pl.DataFrame, names: list[str], matrix: np.ndarray) -> None:
    for place, name in enumerate(names):
        column = rows[name]
        matrix[:, place] = (
            column if column.dtype == pl.Float32 else column.cast(pl.Float32)
        ).to_numpy()
    matrix[np.isinf(matrix)] = np.nan


def common_categories(column: pl.Series) -> list[str]:
    """Commonest first. A blank is the category ''."""
    counts = column.to_frame("category").select(_text("category")).to_series().value_counts()
    common = counts.filter(pl.col("count") >= MIN_CATEGORY_ROWS)
    ranked = common.sort("count", "category", descending=[True, False])
    return ranked["category"].head(MAX_CATEGORIES).to_list()


def category_places(rows: pl.DataFrame, categories: dict[str, list[str]]) -> list[np.ndarray]:
    """For each named column, each value's place among its categories, or one past the last."""
    if rows.height <= FEW_ROWS and all(rows[name].dtype == pl.String for name in categories):
        return [_places_by_loop(rows[name], known) for name, known in categories.items()]
    places = rows.select(
        _text(name).cast(pl.Enum(known), strict=False).to_physical().fill_null(len(known))
        for name, known in categories.items()
    )
    return [column.to_numpy() for column in places]


def _places_by_loop(column: pl.Series, known: list[str]) -> np.ndarray:
    place = {category: index for index, category in enumerate(known)}
    return np.array([place.get(value or "", len(place)) for value in column.to_list()], int)


def _text(name: str) -> pl.Expr:
    return pl.col(name).cast(pl.String).fill_null("")


class Encoding(Record):
    numeric: list[str]
    categories: dict[str, list[str]]

    @classmethod
    def learn(cls, rows: pl.DataFrame, features: list[Feature]) -> Self:
        return cls(
            numeric=[f.name for f in features if not f.categorical],
            categories={f.name: common_categories(rows[f.name]) for f in features if f.categorical},
        )

    @property
    def sources(self) -> list[str]:
        """The feature behind each column of the matrix."""
        return self.numeric + [name for name, known in self.categories.items() for _ in known]

    def matrix(self, rows: pl.DataFrame) -> np.ndarray:
        matrix = np.zeros((rows.height, len(self.sources)), np.float32, order="F")
        start = len(self.numeric)
        _copy_numbers(rows, self.numeric, matrix[:, :start])
        every_place = category_places(rows, self.categories)
        for known, places in zip(self.categories.values(), every_place, strict=True):
            # Written column by column, as the matrix lies in memory.
            flags = np.arange(len(known), dtype=places.dtype)[:, None] == places
            matrix.T[start : start + len(known)] = flags
            start += len(known)
        return matrix
