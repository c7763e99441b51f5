"""Subjects at moments, and the parts of the timelines that each may see."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import cast

import numpy as np
import polars as pl

from lead_assets.features.activity_types import BUYER_CATEGORIES
from lead_assets.features.attributes import commonest_so_far, read_attribute
from lead_assets.features.log import Log, Viewpoints
from lead_assets.features.plan import Attribute, Feature, Grain, Vocabulary
from lead_assets.features.timelines import Timelines
from lead_assets.features.windows import seconds

# What a family of features yields: each feature with its value in every snapshot.
Columns = Iterator[tuple[Feature, np.ndarray | pl.Series]]

SUBJECT_COLUMN: dict[Grain, str] = {"lead": "person_id", "account": "history_key"}

_IS_ACTION = pl.col("pooled") & pl.col("category").is_in(BUYER_CATEGORIES)


class Snapshots:
    """`rows` has a `subject_id`, a `group_id` and a `snapshot_at`."""

    def __init__(
        self, timelines: Timelines, grain: Grain, vocabulary: Vocabulary, rows: pl.DataFrame
    ) -> None:
        self.timelines, self.grain, self.vocabulary = timelines, grain, vocabulary
        self.moments = rows["snapshot_at"]
        self._earliest = cast(datetime, self.moments.min() or datetime.max)
        self._accounts = Viewpoints.of(rows["group_id"], self.moments)
        owner, subjects = SUBJECT_COLUMN[grain], Viewpoints.of(rows["subject_id"], self.moments)

        people = timelines.people[owner, "created_at"].with_row_index("row")
        self.members = Log.of(people, owner, "created_at", subjects)
        """The subject's people as they arrive, each with their `row` in the timelines."""
        self._newest_member = self.members.latest()

        self._readable_events = _readable(timelines.events, vocabulary)
        own = (
            self._readable_events.drop("history_key") if grain == "lead" else self._readable_events
        )
        self.events = self._event_log(own, owner, subjects)
        """The subject's events. `pooled` ones are of types whose whole history was kept."""
        self.actions = self.events.only(_IS_ACTION)
        """What the buyer did, as against what was done to them."""

    def of_account(self, rows: pl.DataFrame, time: str) -> Log:
        return Log.of(rows, "history_key", time, self._accounts)

    def attribute(self, attribute: Attribute) -> pl.Series:
        """A lead's value, or the commonest among the people that an account had by then."""
        values = read_attribute(self.timelines.attributes, attribute)
        values = values.gather(self.members.rows["row"])
        if self.grain == "account":
            values = commonest_so_far(self.members.rows["subject"], values)
        return values.gather(self._newest_member)

    def account_actions(self) -> Log:
        actions = self._readable_events.filter(_IS_ACTION)["history_key", "occurred_at", "points"]
        return self._event_log(actions, "history_key", self._accounts)

    def if_logged(
        self, values: np.ndarray, since: datetime | None = None, days: int = 0
    ) -> np.ndarray:
        """Blank where the last `days` began before the log did: not kept is not "did nothing"."""
        start = since + timedelta(days=days) if since else self.vocabulary.log_starts_at
        if start is None or self._earliest > start:
            return values
        return np.where(self.moments.to_numpy() > np.datetime64(start), values, np.nan)

    def _event_log(self, events: pl.DataFrame, owner: str, viewpoints: Viewpoints) -> Log:
        # Where the log has stopped, its clock stops too, so that staleness is not read as silence.
        times = seconds(self.moments.clip(upper_bound=self.timelines.activities_until))
        return Log.of(events, owner, "occurred_at", viewpoints._replace(times=times))


def _readable(events: pl.DataFrame, vocabulary: Vocabulary) -> pl.DataFrame:
    partly_kept = [kind.name for kind in vocabulary.types if kind.kept_from]
    if ignored := vocabulary.ignored_types:
        events = events.filter(~pl.col("type").is_in(ignored))
    return events.with_columns(pooled=~pl.col("type").is_in(partly_kept))


def ratio(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    """Blank where there is nothing to divide by."""
    return top / np.where(bottom > 0, bottom, np.nan)
