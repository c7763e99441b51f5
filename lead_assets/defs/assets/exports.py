"""The files that a month publishes."""

import json

import dagster as dg
import polars as pl

from lead_assets.advice.experiments import Experiments
from lead_assets.crm.tables import DropSummary
from lead_assets.crm.write_back import write_back_files
from lead_assets.defs.org_month_asset import org_month_asset
from lead_assets.exports.publish import PUBLISHED_FILES, publish
from lead_assets.exports.summary import summarize
from lead_assets.models.result import Tournament
from lead_assets.orgs.partition import Partition
from lead_assets.report.monitoring import Monitoring
from lead_assets.report.page import Report
from lead_assets.report.ranking import Ranking
from lead_assets.settings import Settings


@org_month_asset("publishing", PUBLISHED_FILES)
def exports(
    ranked_leads: pl.DataFrame,
    ranked_accounts: pl.DataFrame,
    lead_model_tournament: Tournament,
    account_model_tournament: Tournament,
    experiments: Experiments,
    monitoring: Monitoring,
    report: Report,
    drop_summary: DropSummary,
    leads: pl.DataFrame,
    accounts: pl.DataFrame,
    partition: Partition,
    settings: Settings,
) -> dg.Output:
    """The month's files in `exports/<org>/<month>/`. They change together, or not at all."""
    summary = summarize(
        drop_summary,
        Ranking(ranked_leads, lead_model_tournament),
        Ranking(ranked_accounts, account_model_tournament),
        experiments,
        monitoring,
    )
    write_back = write_back_files(ranked_leads, ranked_accounts, leads, accounts, settings)
    scorecard = lead_model_tournament.points_table
    published = publish(
        partition.exports,
        {
            "leads.csv": ranked_leads,
            "accounts.csv": ranked_accounts,
            "summary.json": json.dumps(summary, indent=2, ensure_ascii=False),
            "report.html": report.html,
            **{f"write_back/{name}": rows for name, rows in write_back.items()},
            **({"scorecard.csv": scorecard} if scorecard.height else {}),
        },
    )
    partition.record_publication(
        ranked_leads,
        ranked_accounts,
        monitoring.feature_profile,
        drop_summary,
        lead_model_tournament,
    )
    return dg.Output(published, metadata={"folder": partition.exports})
