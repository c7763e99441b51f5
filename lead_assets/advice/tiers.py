"""Who gets a call, an SMS or an email, given how many the team can handle."""

import math
from fractions import Fraction

import polars as pl

from lead_assets.records import Record
from lead_assets.schema import COUNT, NUMBER, TEXT, Schema
from lead_assets.settings.advice import Capacity

# The dearest first. Each is also a column of the consent table, and a field of `capacity`.
CONTACT_TIERS = ("call", "sms", "email")
WAIT = "wait"
NO_PERMITTED_CHANNEL = "no permitted channel"
TIER_ORDER = pl.Enum([*CONTACT_TIERS, WAIT, NO_PERMITTED_CHANNEL])

TIERS = Schema(
    {
        "subject_id": (TEXT, "A person's id or an account's key"),
        "tier": (TEXT, f"`call`, `sms`, `email`, `{WAIT}` (no room) or `{NO_PERMITTED_CHANNEL}`"),
    },
    key=("subject_id",),
)

TIER_OUTLOOK = Schema(
    {
        "tier": (TEXT, "The dearest first"),
        "subjects": (COUNT, "People or accounts in it"),
        "share_of_subjects": (NUMBER, "Of all that are scored"),
        "lowest_score": (NUMBER, "Its cut-off"),
        "expected_conversions": (NUMBER, "The sum of its probabilities; blank in a cold start"),
        "expected_rate": (NUMBER, "Its precision"),
        "share_of_conversions": (NUMBER, "Its recall"),
    },
    key=("tier",),
)


class Tiers(Record):
    subjects: pl.DataFrame
    outlook: pl.DataFrame


def assign_tiers(scores: pl.DataFrame, consent: pl.DataFrame, capacity: Capacity) -> Tiers:
    """Fills each tier in turn with the best subjects who are left and who permit its channel."""
    ranked = (
        scores.select("subject_id", "probability", "score")
        .sort("probability", "score", "subject_id", descending=[True, True, False], nulls_last=True)
        .join(consent, on="subject_id", how="left", maintain_order="left")
        .with_columns(tier=pl.lit(None, TEXT))
    )
    for tier in CONTACT_TIERS:
        eligible = pl.col("tier").is_null() & pl.col(tier)
        fits = eligible.cum_sum() <= _places(getattr(capacity, tier), ranked.height)
        ranked = ranked.with_columns(
            tier=pl.when(eligible & fits).then(pl.lit(tier)).otherwise("tier")
        )
    left_over = (
        pl.when(pl.any_horizontal(CONTACT_TIERS))
        .then(pl.lit(WAIT))
        .otherwise(pl.lit(NO_PERMITTED_CHANNEL))
    )
    ranked = ranked.with_columns(pl.col("tier").fill_null(left_over))
    return Tiers(subjects=ranked.select(*TIERS.columns), outlook=tier_outlook(ranked))


def _places(quota: str, subjects: int) -> int:
    """
    >>> _places("7%", 100), _places("5%", 3), _places("200", 100)
    (7, 1, 200)
    """
    if quota.endswith("%"):
        return math.ceil(Fraction(quota.rstrip(" %")) * subjects / 100)
    return int(quota)


def tier_outlook(ranked: pl.DataFrame) -> pl.DataFrame:
    """What to expect of each tier, from each subject's `tier`, `score` and `probability`."""
    expected = pl.col("expected_conversions")
    # Threads add in any order, which moves the last digits from run to run.
    rate = pl.mean("probability").round(8)
    outlook = (
        ranked.group_by("tier")
        .agg(subjects=pl.len(), lowest_score=pl.min("score"), expected_rate=rate)
        .sort(pl.col("tier").cast(TIER_ORDER))
        .with_columns(expected_conversions=pl.col("expected_rate") * pl.col("subjects"))
        .with_columns(
            share_of_subjects=pl.col("subjects") / ranked.height,
            share_of_conversions=(expected / expected.sum()).fill_nan(None),
        )
    )
    return TIER_OUTLOOK.conform(outlook)
