"""The ranked lists that sales works from."""

import dagster as dg
import polars as pl

from lead_assets.advice.account_status import ACCOUNT_STATUSES, account_statuses
from lead_assets.advice.channels import ChannelRanks, best_for_accounts
from lead_assets.advice.experiments import Experiments, withhold
from lead_assets.advice.tiers import Tiers
from lead_assets.crm.tables import DropSummary
from lead_assets.defs import metadata
from lead_assets.defs.org_month_asset import org_month_asset
from lead_assets.exports.rankings import RANKED_ACCOUNTS, RANKED_LEADS, rank_accounts, rank_leads
from lead_assets.identity.tables import Firmographics


@org_month_asset("sales_advice", ACCOUNT_STATUSES)
def account_status(
    people: pl.DataFrame, account_groups: pl.DataFrame, opportunities: pl.DataFrame
) -> dg.Output:
    """Whether each account is a prospect, has an open deal or is a customer."""
    statuses = account_statuses(people, account_groups, opportunities)
    return dg.Output(statuses, metadata={"accounts": metadata.counts(statuses["account_status"])})


@org_month_asset("publishing", RANKED_LEADS)
def ranked_leads(
    people: pl.DataFrame,
    account_groups: pl.DataFrame,
    account_status: pl.DataFrame,
    lead_scores: pl.DataFrame,
    lead_reasons: pl.DataFrame,
    lead_next_actions: pl.DataFrame,
    lead_tiers: Tiers,
    channel_ranks: ChannelRanks,
    experiments: Experiments,
    drop_summary: DropSummary,
) -> dg.Output:
    """Every lead record, best first, with its score and advice."""
    findings = [
        lead_scores,
        lead_reasons,
        lead_next_actions,
        lead_tiers.subjects,
        channel_ranks.best,
    ]
    ranked = rank_leads(people, account_groups, account_status, findings, drop_summary.as_of)
    ranked = withhold(ranked, experiments.arms, "lead")
    return dg.Output(ranked, metadata={"statuses": metadata.counts(ranked["status"])})


@org_month_asset("publishing", RANKED_ACCOUNTS)
def ranked_accounts(
    people: pl.DataFrame,
    account_groups: pl.DataFrame,
    firmographics: Firmographics,
    account_status: pl.DataFrame,
    account_scores: pl.DataFrame,
    account_reasons: pl.DataFrame,
    account_next_actions: pl.DataFrame,
    account_tiers: Tiers,
    channel_ranks: ChannelRanks,
    experiments: Experiments,
    drop_summary: DropSummary,
) -> dg.Output:
    """Every account, best first, with its score and advice."""
    best_channels = best_for_accounts(channel_ranks, people, account_groups)
    ranked = rank_accounts(
        people,
        account_groups,
        firmographics.accounts,
        account_status,
        [
            account_scores,
            account_reasons,
            account_next_actions,
            account_tiers.subjects,
            best_channels,
        ],
        drop_summary.as_of,
    )
    ranked = withhold(ranked, experiments.arms, "account")
    return dg.Output(ranked, metadata={"statuses": metadata.counts(ranked["status"])})
