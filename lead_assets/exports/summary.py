"""`summary.json`: what a month's scores rest on."""

from typing import Any

import polars as pl

from lead_assets.crm.tables import DropSummary
from lead_assets.models.result import Tournament


def summarize(
    drop: DropSummary,
    leads: pl.DataFrame,
    accounts: pl.DataFrame,
    lead_tournament: Tournament,
    account_tournament: Tournament,
) -> dict[str, Any]:
    """The top level describes the leads, and `accounts` gives the same for accounts."""
    return {
        "as_of": f"{drop.as_of.isoformat()}Z",
        "horizon_days": lead_tournament.horizon_days,
        **_grain(leads, lead_tournament),
        "notes": [*drop.notes, *lead_tournament.notes],
        "dropped_columns": drop.withheld_columns | lead_tournament.plan.dropped_columns,
        "rejected_rows": drop.rejected_rows,
        "files": drop.files.to_dicts(),
        "accounts": _grain(accounts, account_tournament),
    }


def _grain(ranking: pl.DataFrame, tournament: Tournament) -> dict[str, Any]:
    return {
        "champion": tournament.champion,
        "cold_start": tournament.cold_start,
        "trained_as_of": f"{tournament.as_of.isoformat()}Z",
        "statuses": dict(ranking["status"].value_counts().sort("status").iter_rows()),
        "validation": tournament.validation,
        "leaderboard": tournament.leaderboard.fill_nan(None).to_dicts(),
        "notes": tournament.notes,
    }
