"""Choosing the activity types and assets that get features of their own."""

from datetime import datetime, timedelta

import polars as pl

from lead_assets.features.activity_types import BUYER_CATEGORIES, CATEGORY_LABELS
from lead_assets.features.plan import ActivityType, Vocabulary
from lead_assets.features.timelines import Timelines, earliest

# The rest still count, within their categories. These caps bound the width of the matrix.
MAX_TYPES = 20
MAX_TYPES_WITH_VALUES = 4
MAX_ASSETS = 12
# An asset that fewer accounts touched can teach nothing.
MIN_ASSET_ACCOUNTS = 20

# A type's older events were not kept if it is absent from this share of the log's span, ...
LATE_START_SHARE = 0.3
# ... from at least this long, and has too many events for that to be chance.
MIN_LATE_START = timedelta(days=45)
MIN_EVENTS_TO_TELL = 30


def activity_vocabulary(timelines: Timelines, ignored_types: list[str]) -> Vocabulary:
    events = events_while_open(timelines).filter(~pl.col("type").is_in(ignored_types))
    if events.is_empty():
        return Vocabulary(ignored_types=ignored_types)
    types = _by_reach(
        events,
        "type",
        pl.col("category", "points").first(),
        pl.len(),
        first_at=pl.col("occurred_at").min(),
        has_values=pl.col("value").drop_nulls().n_unique() > 1,
    )
    has_values = pl.col("has_values")
    types = types.with_columns(has_values & (has_values.cum_sum() <= MAX_TYPES_WITH_VALUES))
    assets = _by_reach(
        events.filter(pl.col("category").is_in(BUYER_CATEGORIES)).drop_nulls("asset"),
        "asset",
        pl.when(pl.col("type").n_unique() == 1).then(pl.first("type")),
    ).filter(pl.col("accounts") >= MIN_ASSET_ACCOUNTS)
    log_starts_at = earliest(events["occurred_at"])
    usual_start = max(log_starts_at, timelines.starts_at)
    return Vocabulary(
        types=[
            ActivityType(name=row["type"], kept_from=_kept_from(row, usual_start, timelines), **row)
            for row in types.head(MAX_TYPES).iter_rows(named=True)
        ],
        ignored_types=ignored_types,
        categories=[name for name in CATEGORY_LABELS if name in types["category"]],
        assets=dict(assets["asset", "type"].head(MAX_ASSETS).rows()),
        log_starts_at=log_starts_at,
    )


def events_while_open(timelines: Timelines) -> pl.DataFrame:
    """Events up to their person's conversion or disqualification, which snapshots can see."""
    ends = timelines.people.select(
        "person_id", ended_at=pl.min_horizontal("converted_at", "disqualified_at").dt.truncate("1d")
    )
    return timelines.events.join(ends, on="person_id", how="left", maintain_order="left").filter(
        pl.col("occurred_at") < pl.col("ended_at").fill_null(timelines.as_of)
    )


def _by_reach(
    events: pl.DataFrame, column: str, *details: pl.Expr, **named: pl.Expr
) -> pl.DataFrame:
    return (
        events.group_by(column)
        .agg(*details, accounts=pl.col("history_key").n_unique(), **named)
        .sort("accounts", column, descending=[True, False])
    )


def _kept_from(kind: dict, log_starts_at: datetime, timelines: Timelines) -> datetime | None:
    absent = kind["first_at"] - log_starts_at
    late = max(LATE_START_SHARE * (timelines.activities_until - log_starts_at), MIN_LATE_START)
    return kind["first_at"] if absent > late and kind["len"] >= MIN_EVENTS_TO_TELL else None
