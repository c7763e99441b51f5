"""The files that a month publishes."""

import json

import dagster as dg
import polars as pl

from lead_assets.crm.tables import DropSummary
from lead_assets.defs.org_month_asset import org_month_asset
from lead_assets.exports.publish import PUBLISHED_FILES, publish
from lead_assets.exports.summary import summarize
from lead_assets.models.result import Tournament
from lead_assets.orgs.partition import Partition


@org_month_asset("results", PUBLISHED_FILES)
def exports(
    ranked_leads: pl.DataFrame,
    ranked_accounts: pl.DataFrame,
    lead_model_tournament: Tournament,
    account_model_tournament: Tournament,
    drop_summary: DropSummary,
    partition: Partition,
) -> dg.Output:
    """The month's files in `exports/<org>/<month>/`. They change together, or not at all."""
    summary = summarize(
        drop_summary, ranked_leads, ranked_accounts, lead_model_tournament, account_model_tournament
    )
    published = publish(
        partition.exports,
        {
            "leads.csv": ranked_leads,
            "accounts.csv": ranked_accounts,
            "summary.json": json.dumps(summary, indent=2, ensure_ascii=False),
        },
    )
    partition.record_publication(
        ranked_leads,
        ranked_accounts,
        pl.DataFrame({"feature": [""]}).clear(),
        drop_summary,
        lead_model_tournament,
    )
    return dg.Output(published, metadata={"folder": partition.exports})
