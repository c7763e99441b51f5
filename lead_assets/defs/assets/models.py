"""The tournament, and its champion's scores."""

import dagster as dg
import polars as pl

from lead_assets.defs import metadata
from lead_assets.defs.checks import ENOUGH_HISTORY, SCORE_RANGE
from lead_assets.defs.org_month_asset import asset_for_each_grain
from lead_assets.features.training_set import TrainingSet
from lead_assets.models.result import LEADERBOARD, Tournament
from lead_assets.models.scoring import SCORES, score
from lead_assets.models.tournament import run_tournament
from lead_assets.settings import Settings


@asset_for_each_grain("grain_model", LEADERBOARD, table="leaderboard", checks=[ENOUGH_HISTORY])
def grain_model_tournament(grain_features: TrainingSet, settings: Settings) -> dg.Output:
    """The entrants, tested on later {grain}s than they learned from, and the one that won."""
    tournament = run_tournament(grain_features, settings)
    said: metadata.Entries = {
        "champion": tournament.champion,
        "leaderboard": metadata.table(tournament.leaderboard),
        "validation": tournament.validation,
        "notes": metadata.lines("note", tournament.notes),
    }
    return dg.Output(tournament, metadata=said)


@asset_for_each_grain("grain_model", SCORES, checks=[SCORE_RANGE])
def grain_scores(
    grain_model_tournament: Tournament, grain_present_features: pl.DataFrame
) -> pl.DataFrame:
    """Each open {grain}'s calibrated chance to convert within the horizon."""
    return score(grain_model_tournament, grain_present_features)
