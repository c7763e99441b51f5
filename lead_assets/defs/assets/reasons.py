"""Why each score is what it is, and what to do about it."""

import dagster as dg
import polars as pl

from lead_assets.advice.next_actions import NEXT_ACTIONS, choose_next_actions
from lead_assets.advice.reasons import REASONS, give_reasons
from lead_assets.defs import metadata
from lead_assets.defs.org_month_asset import asset_for_each_grain
from lead_assets.features.timelines import Timelines
from lead_assets.models.result import Tournament


@asset_for_each_grain("sales_advice", REASONS)
def grain_reasons(
    grain_model_tournament: Tournament, grain_present_features: pl.DataFrame
) -> dg.Output:
    """The three facts that move each {grain}'s score most, and its fit and engagement."""
    reasons = give_reasons(grain_model_tournament, grain_present_features)
    return dg.Output(reasons, metadata={"commonest": metadata.counts(reasons["reason_1"])})


@asset_for_each_grain("sales_advice", NEXT_ACTIONS)
def grain_next_actions(
    grain_model_tournament: Tournament,
    grain_present_features: pl.DataFrame,
    grain_scores: pl.DataFrame,
    timelines: Timelines,
    grain_consent: pl.DataFrame,
    account_status: pl.DataFrame,
) -> dg.Output:
    """What would raise each {grain}'s score most, among the things that a marketer can do."""
    actions = choose_next_actions(
        grain_model_tournament,
        grain_present_features,
        grain_scores,
        timelines,
        grain_consent,
        account_status,
    )
    return dg.Output(actions, metadata={"actions": metadata.counts(actions["next_action"])})
