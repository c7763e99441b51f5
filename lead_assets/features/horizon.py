"""How far ahead to forecast: the time within which most conversions come."""

from datetime import timedelta

import numpy as np
import polars as pl

from lead_assets.features.timelines import Timelines
from lead_assets.records import Record
from lead_assets.schema import COUNT, NUMBER, Schema
from lead_assets.settings.features import FeatureSettings

HORIZONS = (30, 90, 180, 365)
PLATEAU_SHARE = 0.9
# The curve ends where fewer leads than this are still watched: there, one conversion is a cliff.
MIN_AT_RISK = 20
# A history must hold one horizon to learn from, a gap of one, and one to validate on.
HORIZONS_OF_HISTORY = 3

CURVE = Schema(
    {
        "day": (COUNT, "Days since the lead was created"),
        "converted_share": (NUMBER, "The Kaplan-Meier share of leads converted by then"),
        "at_risk": (COUNT, "Leads watched for this long that had not converted before"),
    },
    key=("day",),
)


class Horizon(Record):
    days: int | None
    """None for a flat table."""
    reason: str
    curve: pl.DataFrame


def find_horizon(timelines: Timelines, settings: FeatureSettings) -> Horizon:
    if timelines.kind == "flat":
        reason = "Outcomes have no dates, so a score is the chance to convert at all."
        return Horizon(days=None, reason=reason, curve=CURVE.empty())
    curve = conversion_curve(timelines)
    if settings.horizon_days:
        days, reason = settings.horizon_days, "Set by `horizon_days`."
    else:
        days, reason = _choose(curve, (timelines.outcomes_until - timelines.starts_at).days)
    if backwards := timelines.people.select((_days_until("converted_at") < 0).sum()).item():
        reason += f" Left out of the curve: {backwards:,} converted before they were created."
    return Horizon(days=days, reason=reason, curve=curve)


def conversion_curve(timelines: Timelines) -> pl.DataFrame:
    """Kaplan-Meier by whole days. An open lead counts only for as long as it has been watched.

    So does a disqualified one, which is watched and never converts: censoring it when sales gave up
    would assume that it went on to convert like the rest.
    """
    until = timelines.outcomes_until
    converts = (pl.col("converted_at") < until).fill_null(False)
    lives = (
        timelines.leads.filter(
            pl.col("created_at") < until,
            pl.col("converted_at").is_not_null() | ~pl.col("converted").fill_null(False),
        )
        .with_columns(
            end=pl.when(converts).then("converted_at").otherwise(until - timedelta(seconds=1))
        )
        .select(day=_days_until("end"), converts=converts)
        .filter(pl.col("day") >= 0)
    )
    at_risk = pl.col("ended").cum_sum(reverse=True)
    curve = (
        lives.group_by("day")
        .agg(ended=pl.len(), converted=pl.col("converts").sum())
        .sort("day")
        .select(
            "day",
            converted_share=1 - (1 - pl.col("converted") / at_risk).cum_prod(),
            at_risk=at_risk,
        )
    )
    return CURVE.conform(curve.filter(pl.col("at_risk") >= MIN_AT_RISK))


def _days_until(column: str) -> pl.Expr:
    """By the calendar, so that a date-only conversion on the day of creation takes 0 days."""
    return (pl.col(column).dt.date() - pl.col("created_at").dt.date()).dt.total_days()


def _choose(curve: pl.DataFrame, history_days: int) -> tuple[int, str]:
    shares = curve["converted_share"].to_numpy()
    if not shares.any():
        return HORIZONS[0], "There are too few dated conversions to learn a horizon from."
    day = curve["day"][int(np.argmax(shares >= PLATEAU_SHARE * shares[-1]))]
    reason = f"{PLATEAU_SHARE:.0%} of conversions come within {day} days of a lead's creation."
    wanted = _round_down(day)
    trainable = _round_down(history_days / HORIZONS_OF_HISTORY)
    if trainable < wanted:
        reason += f" {history_days} days of history are too few to learn a {wanted}-day horizon."
    return min(wanted, trainable), reason


def _round_down(days: float) -> int:
    return max((horizon for horizon in HORIZONS if horizon <= days), default=HORIZONS[0])
