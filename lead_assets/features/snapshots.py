"""Subjects at moments, and the parts of the timelines that each may see."""

from collections.abc import Iterator, Sequence
from copy import copy
from datetime import datetime, timedelta
from functools import cached_property

import numpy as np
import polars as pl

from lead_assets.features.attributes import commonest_so_far, read_attribute
from lead_assets.features.plan import Attribute, Feature, Grain, Vocabulary
from lead_assets.features.timelines import Timelines
from lead_assets.features.windows import Windows, seconds

# What a family of features yields: each feature with its value in every snapshot.
Columns = Iterator[tuple[Feature, np.ndarray | pl.Series]]

SUBJECT_COLUMN: dict[Grain, str] = {"lead": "person_id", "account": "history_key"}


class Log:
    """Dated rows in order of subject and time, seen from the snapshots."""

    def __init__(
        self, rows: pl.DataFrame, owner: str, time: str, subjects: pl.Series, moments: pl.Series
    ) -> None:
        known = pl.Enum(subjects.unique(maintain_order=True))
        rows = rows.with_columns(subject=pl.col(owner).cast(known, strict=False).to_physical())
        rows = rows.drop_nulls("subject")
        if not rows[time].is_sorted():
            rows = rows.sort(time, maintain_order=True)
        self.rows = rows.sort("subject", maintain_order=True)
        self._time = time
        self._asked = subjects.cast(known).to_physical().to_numpy(), seconds(moments)
        self.windows = self._windows()

    def only(self, chosen: np.ndarray) -> "Log":
        part = copy(self)
        part.rows = self.rows.filter(chosen)
        part.windows = part._windows()
        return part

    def _windows(self) -> Windows:
        return Windows(
            self.rows["subject"].to_numpy(), seconds(self.rows[self._time]), *self._asked
        )

    def array(self, expression: pl.Expr) -> np.ndarray:
        return self.rows.with_columns(result=expression)["result"].to_numpy()

    def streams(self, of: pl.Expr, names: Sequence[str]) -> np.ndarray:
        """Each row's position among `names`, or -1."""
        listed = of.cast(pl.Enum(names), strict=False)
        return self.array(listed.to_physical().cast(pl.Int32).fill_null(-1))

    def count(self, where: pl.Expr, days: int | None = None) -> np.ndarray:
        return self.windows.count(self._one_stream(where), 1, days)[0]

    def total(self, amount: pl.Expr, half_life_days: float = np.inf) -> np.ndarray:
        stream = self._one_stream(amount.is_not_null())
        return self.windows.total(stream, 1, self.array(amount), half_life_days)[0]

    def days_since(self, where: pl.Expr) -> np.ndarray:
        return self.windows.days_since(self._one_stream(where), 1)[0]

    def latest(self, where: pl.Expr) -> pl.Series:
        """The position in `rows` of the last such row, or blank."""
        return pl.Series(self.windows.latest(self._one_stream(where), 1)[0]).replace(-1, None)

    def _one_stream(self, where: pl.Expr) -> np.ndarray:
        return self.array(where.fill_null(False).cast(pl.Int8) - 1)


EVERY_ROW = pl.lit(True)


class Snapshots:
    """`rows` has a `subject_id`, a `group_id` and a `snapshot_at`."""

    def __init__(
        self, timelines: Timelines, grain: Grain, vocabulary: Vocabulary, rows: pl.DataFrame
    ) -> None:
        self.timelines, self.grain, self.vocabulary, self.rows = timelines, grain, vocabulary, rows
        self.moments = rows["snapshot_at"]

    def of_subject(self, rows: pl.DataFrame, time: str) -> Log:
        return Log(rows, SUBJECT_COLUMN[self.grain], time, self.rows["subject_id"], self.moments)

    def of_account(self, rows: pl.DataFrame, time: str) -> Log:
        return Log(rows, "history_key", time, self.rows["group_id"], self.moments)

    @cached_property
    def members(self) -> Log:
        """The subject's people as they arrive, each with their `row` in the timelines."""
        return self.of_subject(self.timelines.people.with_row_index("row"), "created_at")

    def attribute(self, attribute: Attribute) -> pl.Series:
        """A lead's value, or the commonest among the people that an account had by then."""
        members = self.members.rows
        values = read_attribute(self.timelines.attributes, attribute).gather(members["row"])
        if self.grain == "account":
            values = commonest_so_far(members["subject"], values)
        return values.gather(self._newest_member)

    @cached_property
    def _newest_member(self) -> pl.Series:
        return self.members.latest(EVERY_ROW)

    @cached_property
    def events(self) -> Log:
        """The subject's events. `pooled` ones are of types whose whole history was kept."""
        return self._event_log(SUBJECT_COLUMN[self.grain], "subject_id")

    @cached_property
    def account_events(self) -> Log:
        return self._event_log("history_key", "group_id")

    def if_logged(
        self, values: np.ndarray, since: datetime | None = None, days: int = 0
    ) -> np.ndarray:
        """Blank where the last `days` began before the log did: not kept is not "did nothing"."""
        start = since + timedelta(days=days) if since else self.vocabulary.log_starts_at
        if start is None:
            return values
        return np.where(self._moment_array > np.datetime64(start), values, np.nan)

    @cached_property
    def _moment_array(self) -> np.ndarray:
        return self.moments.to_numpy()

    def _event_log(self, owner: str, subjects: str) -> Log:
        # Where the log has stopped, its clock stops too, so that staleness is not read as silence.
        moments = self.moments.clip(upper_bound=self.timelines.activities_until)
        return Log(self._readable_events, owner, "occurred_at", self.rows[subjects], moments)

    @cached_property
    def _readable_events(self) -> pl.DataFrame:
        partly_kept = [kind.name for kind in self.vocabulary.types if kind.kept_from]
        return self.timelines.events.filter(
            ~pl.col("type").is_in(self.vocabulary.ignored_types)
        ).with_columns(pooled=~pl.col("type").is_in(partly_kept))


def ratio(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    """Blank where there is nothing to divide by."""
    return top / np.where(bottom > 0, bottom, np.nan)
