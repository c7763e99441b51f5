"""How earlier months' scores fared, and what has changed since. It never feeds back into scores."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

import polars as pl

from lead_assets.features.timelines import Timelines
from lead_assets.models.result import Tournament
from lead_assets.months import Month
from lead_assets.records import Record
from lead_assets.report.monitoring.drift import (
    DRIFT,
    find_shifted_features,
    find_shifted_scores,
    measure_drift,
    profile_features,
)
from lead_assets.report.monitoring.history import History
from lead_assets.report.monitoring.movers import MOVERS, find_movers
from lead_assets.report.monitoring.track_record import (
    TRACK_RECORD,
    find_missed_forecast,
    find_weak_top_tier,
    judge_publication,
)

# Older months say little about today's model, and each one is a pass over every lead.
MONTHS_JUDGED = 12


class Monitoring(Record):
    track_record: pl.DataFrame
    next_due: datetime | None
    """When the horizon of the next published month will have passed."""
    compared_with: str | None
    """The month that `drift` and `movers` start from."""
    drift: pl.DataFrame
    movers: pl.DataFrame
    feature_profile: pl.DataFrame
    """This month's, for the ledger."""
    notes: list[str]


class Watch(NamedTuple):
    name: str
    expectation: str
    find_problem: Callable[[Monitoring], str | None]


WATCHES = (
    Watch(
        "forecast_held",
        "The newest list that can be judged converted about as often as it said.",
        lambda found: find_missed_forecast(found.track_record),
    ),
    Watch(
        "top_tier_led",
        "That list's first tier converted more often than the rest.",
        lambda found: find_weak_top_tier(found.track_record),
    ),
    Watch(
        "features_steady",
        "No feature has shifted sharply since the last list.",
        lambda found: find_shifted_features(found.drift),
    ),
    Watch(
        "scores_steady",
        "The scores are spread much as on the last list.",
        lambda found: find_shifted_scores(found.drift),
    ),
)


def find_warnings(monitoring: Monitoring) -> list[str]:
    return [problem for watch in WATCHES if (problem := watch.find_problem(monitoring))]


def monitor(
    ledger: Path,
    month: Month,
    ranked_leads: pl.DataFrame,
    present: pl.DataFrame,
    tournament: Tournament,
    timelines: Timelines,
) -> Monitoring:
    history = History(ledger, month, timelines.as_of)
    records = [
        judge_publication(entry, ranked_leads, timelines)
        for entry in history.matured(timelines.outcomes_until, MONTHS_JUDGED)
    ]
    drift, movers = DRIFT.empty(), MOVERS.empty()
    if previous := history.latest():
        scored = ranked_leads.filter(status="scored")
        drift = measure_drift(previous, scored, present, tournament)
        champion = history.champion_of(previous)
        movers = find_movers(previous, champion, scored, tournament, timelines)
    return Monitoring(
        track_record=pl.concat([TRACK_RECORD.empty(), *records]),
        next_due=history.next_due(timelines.outcomes_until),
        compared_with=previous.month if previous else None,
        drift=drift,
        movers=movers,
        feature_profile=profile_features(present, tournament.plan.features),
        notes=history.notes,
    )
