"""Leaks that the activity log betrays: running totals, moving dates and outcome codes."""

from datetime import timedelta

import numpy as np
import polars as pl

from lead_assets.features.activity_types import BUYER_CATEGORIES
from lead_assets.features.leaks.by_name import OVERWRITTEN, RUNNING_TOTAL
from lead_assets.features.timelines import Timelines
from lead_assets.features.vocabulary import MAX_TYPES, events_while_open

# A fact about a lead may go with their activity, but not this closely.
TOTAL_CORRELATION = 0.8
MIN_PEOPLE = 20
# Enough people to measure a correlation, and events to find suspect types, however large the org.
SAMPLE = 5_000
EVENT_SAMPLE = 100_000
# A date is being moved if it is this often the day of the last activity, or after the conversion.
MOVED_SHARE = 0.3
# An outcome code is on hardly anyone who has not converted, ...
CODE_PURITY = 0.95
# ... and on far fewer open leads than its usual lead over the conversion implies.
CODE_WAITING_SHARE = 0.25


class ActivityTotals:
    """Each person's whole history, as a CRM's roll-up fields would sum it."""

    def __init__(self, timelines: Timelines) -> None:
        self._step = max(len(timelines.people) // SAMPLE, 1)
        people = timelines.people.select("person_id", "converted_at").gather_every(self._step)
        events = timelines.events.join(people, on="person_id", how="semi", maintain_order="left")
        counts = events.group_by("type").len().sort("len", "type", descending=True)
        kinds = [pl.col("type") == name for name in counts["type"].head(MAX_TYPES)]
        by_buyer = pl.col("category").is_in(BUYER_CATEGORIES)
        amounts = [pl.lit(1), by_buyer, ~by_buyer, pl.col("value"), pl.col("points"), *kinds]
        names = [f"total {number}" for number in range(len(amounts))]
        totals = (
            events.with_columns(**dict(zip(names, amounts, strict=True)))
            .group_by("person_id")
            .agg(pl.col(names).sum(), first=pl.first("occurred_at"), last=pl.last("occurred_at"))
        )
        self._people = people.join(totals, on="person_id", how="left", maintain_order="left")
        self._totals = np.column_stack([_standard_ranks(self._people[name]) for name in names])

    def reason(self, values: pl.Series) -> str | None:
        values = values.gather_every(self._step)
        if values.dtype.is_temporal():
            return self._moved(values)
        if values.dtype.is_numeric() and values.count() >= MIN_PEOPLE:
            correlations = _standard_ranks(values) @ self._totals
            return RUNNING_TOTAL if correlations.max() >= TOTAL_CORRELATION else None
        return None

    def _moved(self, dates: pl.Series) -> str | None:
        day = dates.dt.date()
        first, last, converted = (
            self._people[name].dt.date() for name in ("first", "last", "converted_at")
        )
        for moved, reason in (
            (day >= converted, "Written at or after the conversion"),
            ((day == last).filter(last > first), OVERWRITTEN),
        ):
            if moved.sum() >= max(MOVED_SHARE * moved.count(), 1):
                return reason
        return None


def outcome_codes(timelines: Timelines) -> dict[str, str]:
    """Activity types that were written, or back-dated, because of a conversion, with the reason."""
    if timelines.kind == "flat":
        return {}
    span = max(timelines.as_of - timelines.starts_at, timedelta(days=1))
    converted = pl.col("status") == "converted"
    converters = timelines.people.filter(converted)["person_id"]
    mostly_theirs = (
        timelines.events.gather_every(max(len(timelines.events) // EVENT_SAMPLE, 1))
        .group_by("type")
        .agg(share=pl.col("person_id").is_in(converters.implode()).mean())
        .filter(pl.col("share") > 0.5)
    )
    suspects = timelines.events.join(mostly_theirs, on="type", how="semi", maintain_order="left")
    types = (
        events_while_open(timelines.model_copy(update={"events": suspects}))
        .unique(["person_id", "type"], keep="first")
        .join(timelines.people, on="person_id")
        .group_by("type")
        .agg(
            holders=pl.len(),
            purity=converted.mean(),
            open_now=(pl.col("status") == "scored").sum(),
            usually_open=((pl.col("converted_at") - pl.col("occurred_at")) / span).sum(),
        )
        .filter(
            pl.col("holders") >= MIN_PEOPLE,
            pl.col("purity") >= CODE_PURITY,
            pl.col("open_now") <= CODE_WAITING_SHARE * pl.col("usually_open"),
        )
    )
    if timelines.people.select(converted.mean() >= CODE_PURITY).item():
        return {}
    reason = "Logged almost only for leads who have since converted"
    return dict.fromkeys(types["type"].sort(), reason)


def _standard_ranks(values: pl.Series) -> np.ndarray:
    """Scaled so that the product of two is their rank correlation. A blank total is 0."""
    ranks = values.fill_null(0).rank().to_numpy()
    centred = ranks - (len(ranks) + 1) / 2
    return centred / (np.linalg.norm(centred) or 1)
