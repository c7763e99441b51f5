"""How to reach each lead and account, and whether that works."""

import dagster as dg
import polars as pl

from lead_assets.advice.channels import rank_channels
from lead_assets.advice.channels.tables import RANKS
from lead_assets.advice.consent import CONSENT, account_consent, person_consent
from lead_assets.advice.experiments import Experiments, run_experiments, without_score_controls
from lead_assets.advice.experiments.results import RESULTS, find_small_samples
from lead_assets.advice.tiers import TIERS, assign_tiers
from lead_assets.crm.tables import DropSummary
from lead_assets.defs import metadata
from lead_assets.defs.checks import Check
from lead_assets.defs.org_month_asset import asset_for_each_grain, org_month_asset
from lead_assets.features.plan import Grain
from lead_assets.identity.tables import Firmographics
from lead_assets.settings import Settings

_ENOUGH_ACCOUNTS = Check(
    "enough_accounts", "Each experiment is large enough to find its lift.", find_small_samples
)


@asset_for_each_grain("sales_advice", CONSENT)
def grain_consent(people: pl.DataFrame, account_groups: pl.DataFrame, grain: Grain) -> pl.DataFrame:
    """Whether each {grain} may be called, sent an SMS and emailed."""
    return person_consent(people) if grain == "lead" else account_consent(people, account_groups)


@asset_for_each_grain("sales_advice", TIERS, table="subjects")
def grain_tiers(
    grain_scores: pl.DataFrame,
    grain_consent: pl.DataFrame,
    experiments: Experiments,
    settings: Settings,
    grain: Grain,
) -> dg.Output:
    """Which {grain}s get a call, an SMS or an email, and the conversions to expect from each."""
    published = without_score_controls(grain_scores, experiments.arms, grain)
    tiers = assign_tiers(published, grain_consent, settings.capacity)
    return dg.Output(tiers, metadata={"tiers": metadata.table(tiers.outlook)})


@org_month_asset("sales_advice", RANKS, table="ranks")
def channel_ranks(
    messages: pl.DataFrame,
    people: pl.DataFrame,
    firmographics: Firmographics,
    drop_summary: DropSummary,
    settings: Settings,
) -> dg.Output:
    """Each person's permitted channels, by their own click rate blended with their segment's."""
    ranks = rank_channels(messages, people, firmographics, drop_summary, settings)
    said: metadata.Entries = {
        "channels": metadata.table(ranks.channels),
        "on later messages": metadata.table(ranks.evaluation),
        "by campaign": metadata.table(ranks.campaign_evaluation),
        "rule": ranks.rule.model_dump() if ranks.rule else None,
        "notes": metadata.lines("note", ranks.notes),
    }
    return dg.Output(ranks, metadata=said)


@org_month_asset("sales_advice", RESULTS, table="results", checks=[_ENOUGH_ACCOUNTS])
def experiments(
    messages: pl.DataFrame,
    people: pl.DataFrame,
    account_groups: pl.DataFrame,
    drop_summary: DropSummary,
    settings: Settings,
) -> dg.Output:
    """The experiments of `org.yaml`: who is in each control group, and the results so far."""
    found = run_experiments(messages, people, account_groups, drop_summary, settings)
    return dg.Output(found, metadata={"results": metadata.table(found.results)})
