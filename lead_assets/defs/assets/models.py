"""The tournament, and its champion's scores."""

import dagster as dg
import polars as pl

from lead_assets.defs import metadata
from lead_assets.defs.checks import ENOUGH_HISTORY, SCORE_RANGE
from lead_assets.defs.org_month_asset import asset_for_each_grain, org_month_asset
from lead_assets.defs.tags import TRAINING
from lead_assets.features.training_set import TrainingSet
from lead_assets.models.result import LEADERBOARD, Tournament
from lead_assets.models.scoring import SCORES, score
from lead_assets.models.tournament import lend_to_accounts, run_tournament
from lead_assets.settings import Settings


@org_month_asset(
    "lead_model", LEADERBOARD, table="leaderboard", checks=[ENOUGH_HISTORY], stage=TRAINING
)
def lead_model_tournament(lead_features: TrainingSet, settings: Settings) -> dg.Output:
    """The entrants, tested on leads that they never saw, and the one that won."""
    return _described(run_tournament(lead_features, settings))


@org_month_asset(
    "account_model", LEADERBOARD, table="leaderboard", checks=[ENOUGH_HISTORY], stage=TRAINING
)
def account_model_tournament(
    account_features: TrainingSet, lead_model_tournament: Tournament, settings: Settings
) -> dg.Output:
    """The same for accounts. Where nearly every account is one lead, the leads' champion serves."""
    if account_features.mirrors_leads:
        return _described(lend_to_accounts(lead_model_tournament))
    return _described(run_tournament(account_features, settings))


@asset_for_each_grain("grain_model", SCORES, checks=[SCORE_RANGE])
def grain_scores(
    grain_model_tournament: Tournament, grain_present_features: pl.DataFrame
) -> pl.DataFrame:
    """Each open {grain}'s calibrated chance to convert within the horizon."""
    return score(grain_model_tournament, grain_present_features)


def _described(tournament: Tournament) -> dg.Output:
    cutoffs = tournament.cutoffs.filter(entrant=tournament.champion).drop("entrant")
    said: metadata.Entries = {
        "champion": tournament.champion,
        "leaderboard": metadata.table(tournament.leaderboard),
        "validation": tournament.validation,
        "notes": metadata.lines("note", tournament.notes),
        "champion's cut-offs": metadata.table(cutoffs),
        "calibration": metadata.table(tournament.calibration_curve),
    }
    return dg.Output(tournament, metadata=said)
