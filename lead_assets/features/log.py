"""A table of dated rows, as a set of snapshots sees it."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
import polars as pl

from lead_assets.features.windows import Windows, seconds

# In a log, each subject's first row.
FIRST_ROW = pl.col("subject").ne_missing(pl.col("subject").shift())


class Viewpoints(NamedTuple):
    """Whose rows each snapshot asks about, and when."""

    known: pl.Enum
    subjects: np.ndarray
    times: np.ndarray

    @classmethod
    def of(cls, subjects: pl.Series, moments: pl.Series) -> Self:
        known = pl.Enum(subjects.unique(maintain_order=True))
        return cls(known, subjects.cast(known).to_physical().to_numpy(), seconds(moments))


class Log:
    """Rows in order of `subject` and time. Each aggregate has one value for each snapshot."""

    def __init__(self, rows: pl.DataFrame, time: str, viewpoints: Viewpoints) -> None:
        self.rows, self._time, self._viewpoints = rows, time, viewpoints
        self.windows = Windows(
            rows["subject"].to_numpy(), seconds(rows[time]), viewpoints.subjects, viewpoints.times
        )

    @classmethod
    def of(cls, rows: pl.DataFrame, owner: str, time: str, viewpoints: Viewpoints) -> Self:
        """The rows whose `owner` is a subject."""
        subject = pl.col(owner).cast(viewpoints.known, strict=False).to_physical()
        ordered = rows.lazy().with_columns(subject=subject).drop(owner).drop_nulls("subject")
        by = ["subject"] if rows[time].is_sorted() else ["subject", time]
        return cls(
            ordered.sort(by, maintain_order=True).collect(engine="in-memory"), time, viewpoints
        )

    def only(self, where: pl.Expr) -> "Log":
        return Log(self.rows.filter(where), self._time, self._viewpoints)

    def array(self, expression: pl.Expr) -> np.ndarray:
        return self.rows.select(expression).to_series().to_numpy()

    def streams(self, of: pl.Expr, names: Sequence[str]) -> np.ndarray:
        """Each row's position among `names`, or -1."""
        listed = of.cast(pl.Enum(names), strict=False)
        return self.array(listed.to_physical().cast(pl.Int32).fill_null(-1))

    def count(self, where: pl.Expr | None = None, days: int | None = None) -> np.ndarray:
        return self.windows.count(self._one_stream(where), 1, days)[0]

    def total(self, amount: pl.Expr, half_life_days: float = np.inf) -> np.ndarray:
        amounts = self.array(amount)
        return self.windows.total(np.where(np.isnan(amounts), -1, 0), 1, amounts, half_life_days)[0]

    def days_since(self, where: pl.Expr | None = None) -> np.ndarray:
        return self.windows.days_since(self._one_stream(where), 1)[0]

    def latest(self) -> pl.Series:
        """The position in `rows` of the last row, or blank."""
        return pl.Series(self.windows.latest(self._one_stream(None), 1)[0]).replace(-1, None)

    def _one_stream(self, where: pl.Expr | None) -> np.ndarray:
        if where is None:
            return np.zeros(len(self.rows), np.int8)
        return self.array(where.fill_null(False)).astype(np.int8) - 1
