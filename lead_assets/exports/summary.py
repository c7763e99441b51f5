"""`summary.json`: what a month's scores rest on, and what to expect of them."""

from typing import Any

import polars as pl
import polars.selectors as cs

from lead_assets.advice.experiments import Experiments
from lead_assets.crm.tables import DropSummary
from lead_assets.report.monitoring import Monitoring, find_warnings
from lead_assets.report.ranking import Ranking

_ISO_TIME = "%Y-%m-%dT%H:%M:%SZ"


def summarize(
    drop: DropSummary,
    leads: Ranking,
    accounts: Ranking,
    experiments: Experiments,
    monitoring: Monitoring,
) -> dict[str, Any]:
    """The top level describes the leads, and `accounts` gives the same for accounts."""
    return {
        "as_of": drop.as_of.strftime(_ISO_TIME),
        "horizon_days": leads.tournament.horizon_days,
        **_grain(leads),
        "notes": [*drop.notes, *leads.tournament.notes],
        "dropped_columns": drop.withheld_columns | leads.tournament.plan.dropped_columns,
        "rejected_rows": drop.rejected_rows,
        "files": _records(drop.files),
        "experiments": _records(experiments.results),
        "warnings": [*drop.warnings, *find_warnings(monitoring)],
        "track_record": _records(monitoring.track_record),
        "accounts": _grain(accounts),
    }


def _grain(ranking: Ranking) -> dict[str, Any]:
    tournament = ranking.tournament
    return {
        "champion": tournament.champion,
        "cold_start": tournament.cold_start,
        "useful": tournament.useful,
        "trained_as_of": tournament.as_of.strftime(_ISO_TIME),
        "statuses": dict(ranking.ranked["status"].value_counts().sort("status").iter_rows()),
        "tiers": _records(ranking.outlook),
        "validation": tournament.validation,
        "leaderboard": _records(tournament.leaderboard),
        "notes": tournament.notes,
    }


def _records(table: pl.DataFrame) -> list[dict[str, Any]]:
    """JSON has neither times nor NaN."""
    return table.with_columns(cs.datetime().dt.strftime(_ISO_TIME)).fill_nan(None).to_dicts()
