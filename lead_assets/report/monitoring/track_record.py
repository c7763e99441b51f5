"""What became of the leads and accounts on an earlier month's lists."""

from datetime import timedelta

import polars as pl

from lead_assets.advice.tiers import TIER_ORDER
from lead_assets.features.timelines import Timelines
from lead_assets.report import wording
from lead_assets.schema import COUNT, FLAG, NUMBER, TEXT, Schema
from lead_assets.storage.ledger import LedgerEntry

TRACK_RECORD = Schema(
    {
        "month": (TEXT, "The month whose list is judged"),
        "grain": (TEXT, "`lead` or `account`"),
        "tier": (TEXT, "As published"),
        "subjects": (COUNT, "People or accounts in it whose outcome is known"),
        "expected": (NUMBER, "The sum of their probabilities; blank in a cold start"),
        "converted": (COUNT, "How many converted within the horizon"),
        "rate": (NUMBER, "Their share"),
        "lift": (NUMBER, "That share over the whole list's"),
        "hindsight": (FLAG, "Published after its horizon had passed, as by a backfill"),
    },
    key=("month", "grain", "tier"),
)

# A forecast is off if it misses by this factor, and by more than luck would.
FORECAST_TOLERANCE = 1.5
LUCK_DEVIATIONS = 3
# Until a random pick of the top tier's size would hold this many, a poor result may be luck.
MIN_CONVERSIONS_BY_CHANCE = 5


def judge_publication(
    entry: LedgerEntry, ranked_leads: pl.DataFrame, timelines: Timelines
) -> pl.DataFrame:
    """People who have left the CRM are not counted, nor are conversions that have no date."""
    end = entry.as_of + timedelta(days=entry.horizon_days or 0)
    today = ranked_leads.select("lead_id", "person_id", "account_key").join(
        timelines.people.select("person_id", "converted", "converted_at"), on="person_id"
    )
    listed = entry.leads.join(today.drop("account_key"), on="lead_id")
    # An account has the members that it had then, wherever they are now, and any newcomers.
    members = pl.concat(
        each.select("account_key", "converted", "converted_at") for each in (listed, today)
    )
    accounts = entry.accounts.join(
        members.group_by("account_key").agg(pl.any("converted"), pl.min("converted_at")),
        on="account_key",
    )
    leads = listed.sort("score", "lead_id", descending=True).unique("person_id", keep="first")

    converted_at = pl.col("converted_at")
    was_open = (converted_at >= entry.as_of).fill_null(~pl.col("converted").fill_null(False))
    rate = pl.col("converted") / pl.col("subjects")
    tables = (
        subjects.filter(was_open)
        .group_by("tier")
        .agg(
            subjects=pl.len(),
            expected=(pl.col("probability").cast(NUMBER).mean() * pl.len()).round(3),
            converted=(converted_at < end).sum(),
        )
        .sort(pl.col("tier").cast(TIER_ORDER))
        .with_columns(
            month=pl.lit(entry.month),
            grain=pl.lit(grain),
            rate=rate,
            lift=(rate * pl.sum("subjects") / pl.sum("converted")).fill_nan(None),
            hindsight=entry.published_at >= end,
        )
        for grain, subjects in (("lead", leads), ("account", accounts))
    )
    return pl.concat(map(TRACK_RECORD.conform, tables))


def find_missed_forecast(track_record: pl.DataFrame) -> str | None:
    """A warning if the newest list that can be judged converted far from its forecast."""
    problems = []
    for tiers in _newest_lists(track_record):
        if tiers["expected"].has_nulls():
            continue
        expected, converted = float(tiers["expected"].sum()), int(tiers["converted"].sum())
        low, high = sorted((expected, converted))
        # A count's square root has a deviation of one half, however large the count.
        if high > FORECAST_TOLERANCE * low and high**0.5 - low**0.5 > LUCK_DEVIATIONS / 2:
            problems.append(
                f"Of the {tiers['grain'][0]}s scored for {wording.month(tiers['month'][0])}, "
                f"{converted:,} converted, where {expected:,.0f} were expected."
            )
    return " ".join(problems) or None


def find_weak_top_tier(track_record: pl.DataFrame) -> str | None:
    """A warning if that list's first tier did no better than the rest of it."""
    problems = []
    for tiers in _newest_lists(track_record):
        top = tiers.row(0, named=True)
        by_chance = tiers["converted"].sum() * top["subjects"] / tiers["subjects"].sum()
        if tiers.height > 1 and by_chance >= MIN_CONVERSIONS_BY_CHANCE and top["lift"] <= 1:
            problems.append(
                f"The {top['grain']}s in the {top['tier']} tier of {wording.month(top['month'])} "
                "converted no more often than the others."
            )
    return " ".join(problems) or None


def _newest_lists(track_record: pl.DataFrame) -> list[pl.DataFrame]:
    return track_record.filter(pl.col("month") == pl.max("month")).partition_by("grain")
