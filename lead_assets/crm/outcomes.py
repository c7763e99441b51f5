"""What counts as a conversion."""

import polars as pl

from lead_assets.crm.tables import OPPORTUNITIES
from lead_assets.settings.reading import Outcome


def choose_outcome(
    leads: pl.DataFrame, opportunities: pl.DataFrame, setting: Outcome | None
) -> Outcome:
    """Without a setting: the leads' own conversions if there are any, else a deal being opened."""
    if setting:
        return setting
    has_conversions = leads["converted"].any() or leads["converted_at"].count()
    return (
        "lead_converted" if has_conversions or opportunities.is_empty() else "opportunity_created"
    )


def deal_outcomes(opportunities: pl.DataFrame, outcome: Outcome) -> pl.DataFrame:
    """The deals that count, with the time at which they did in `converted_at`."""
    opportunities = opportunities.select(*OPPORTUNITIES.columns).remove("renewal")
    if outcome == "opportunity_won":
        return opportunities.filter("won").with_columns(converted_at="closed_at")
    return opportunities.with_columns(converted_at="created_at")
