"""What was known at each snapshot, and what happened next."""

import dagster as dg
import polars as pl

from lead_assets.crm.tables import DropSummary
from lead_assets.defs import metadata
from lead_assets.defs.org_month_asset import asset_for_each_grain, org_month_asset
from lead_assets.defs.tags import TRAINING
from lead_assets.features.build import build_training_set, present_features
from lead_assets.features.candidates import LEFT_OUT, Candidates, find_candidates
from lead_assets.features.events import TIMELINE_EVENTS
from lead_assets.features.horizon import CURVE, Horizon, find_horizon
from lead_assets.features.labels import LABELS, build_labels
from lead_assets.features.plan import Grain
from lead_assets.features.timelines import Timelines, build_timelines
from lead_assets.features.training_set import PRESENT_ROWS, TRAINING_ROWS
from lead_assets.identity.tables import Firmographics
from lead_assets.models.result import Tournament
from lead_assets.settings import Settings


@org_month_asset("history", TIMELINE_EVENTS, table="events")
def timelines(
    people: pl.DataFrame,
    account_groups: pl.DataFrame,
    firmographics: Firmographics,
    accounts: pl.DataFrame,
    activities: pl.DataFrame,
    messages: pl.DataFrame,
    opportunities: pl.DataFrame,
    drop_summary: DropSummary,
    settings: Settings,
) -> Timelines:
    """Each person and account, with what they did, in time order."""
    return build_timelines(
        people,
        account_groups,
        firmographics,
        accounts,
        activities,
        messages,
        opportunities,
        drop_summary,
        settings,
    )


@org_month_asset("history", CURVE, table="curve")
def forecast_horizon(timelines: Timelines, settings: Settings) -> dg.Output:
    """How many days a score looks ahead, from how long this org's conversions take."""
    horizon = find_horizon(timelines, settings)
    return dg.Output(horizon, metadata={"days": horizon.days, "reason": horizon.reason})


@org_month_asset("history", LEFT_OUT, table="left_out", stage=TRAINING)
def feature_candidates(timelines: Timelines, settings: Settings) -> dg.Output:
    """The columns and activities that the models may learn from, once the leak guard has looked."""
    found = find_candidates(timelines, settings)
    vocabulary = found.vocabulary
    said: metadata.Entries = {
        "columns": metadata.lines("column", [each.column for each in vocabulary.attributes]),
        "activity types": metadata.lines("type", [each.name for each in vocabulary.types]),
        "left out": metadata.table(found.left_out, rows=found.left_out.height),
        "notes": metadata.lines("note", found.notes),
    }
    return dg.Output(found, metadata=said)


@asset_for_each_grain("grain_model", LABELS, stage=TRAINING)
def grain_labels(timelines: Timelines, forecast_horizon: Horizon, grain: Grain) -> pl.DataFrame:
    """Past snapshots of each open {grain}, and whether it converted within the horizon."""
    return build_labels(timelines, grain, forecast_horizon)


@asset_for_each_grain("grain_model", TRAINING_ROWS, table="rows", stage=TRAINING)
def grain_features(
    timelines: Timelines,
    grain_labels: pl.DataFrame,
    forecast_horizon: Horizon,
    feature_candidates: Candidates,
    grain: Grain,
) -> dg.Output:
    """What was known about each {grain} at each labelled snapshot, and nothing later."""
    training = build_training_set(
        timelines, grain, grain_labels, forecast_horizon, feature_candidates
    )
    families = [feature.family for feature in training.plan.features]
    said: metadata.Entries = {
        "features": len(training.plan.features),
        "families": metadata.counts(pl.Series("family", families, pl.String)),
    }
    return dg.Output(training, metadata=said)


@asset_for_each_grain("grain_model", PRESENT_ROWS)
def grain_present_features(
    timelines: Timelines, grain_model_tournament: Tournament
) -> pl.DataFrame:
    """The champion's features for each open {grain}, as of now."""
    return present_features(timelines, grain_model_tournament.plan)
