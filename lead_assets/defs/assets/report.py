"""Whether the scores work, and the page that shows it."""

from base64 import b64encode

import dagster as dg
import polars as pl

from lead_assets.advice.channels import ChannelRanks
from lead_assets.advice.experiments import Experiments
from lead_assets.crm.tables import DropSummary
from lead_assets.defs import metadata
from lead_assets.defs.checks import Check
from lead_assets.defs.org_month_asset import org_month_asset
from lead_assets.features.horizon import Horizon
from lead_assets.features.timelines import Timelines
from lead_assets.models.result import Tournament
from lead_assets.orgs.partition import Partition
from lead_assets.report.monitoring import WATCHES, Monitoring, monitor
from lead_assets.report.monitoring.track_record import TRACK_RECORD
from lead_assets.report.page import ANSWERS, write_report
from lead_assets.report.ranking import Ranking

_CHECKS = [Check(*watch) for watch in WATCHES]


@org_month_asset("publishing", TRACK_RECORD, table="track_record", checks=_CHECKS)
def monitoring(
    ranked_leads: pl.DataFrame,
    lead_present_features: pl.DataFrame,
    lead_model_tournament: Tournament,
    timelines: Timelines,
    partition: Partition,
) -> dg.Output:
    """How earlier months' published scores fared, what has drifted, and who rose and fell."""
    found = monitor(
        partition.org.ledger,
        partition.month,
        ranked_leads,
        lead_present_features,
        lead_model_tournament,
        timelines,
    )
    said: metadata.Entries = {
        "track record": metadata.table(found.track_record),
        "compared with": found.compared_with,
        "drift": metadata.table(found.drift),
        "rose and fell": metadata.table(found.movers),
        "notes": metadata.lines("note", found.notes),
    }
    return dg.Output(found, metadata=said)


@org_month_asset("publishing", ANSWERS, table="answers")
def report(
    ranked_leads: pl.DataFrame,
    ranked_accounts: pl.DataFrame,
    lead_model_tournament: Tournament,
    account_model_tournament: Tournament,
    lead_present_features: pl.DataFrame,
    account_present_features: pl.DataFrame,
    timelines: Timelines,
    forecast_horizon: Horizon,
    channel_ranks: ChannelRanks,
    experiments: Experiments,
    monitoring: Monitoring,
    drop_summary: DropSummary,
    partition: Partition,
) -> dg.Output:
    """`report.html`: whom to call and what that should bring, then the evidence."""
    leads = Ranking(ranked_leads, lead_model_tournament)
    page = write_report(
        partition.org.name,
        str(partition.month),
        leads,
        Ranking(ranked_accounts, account_model_tournament),
        {"lead": lead_present_features, "account": account_present_features},
        timelines,
        forecast_horizon,
        channel_ranks,
        experiments,
        monitoring,
        drop_summary,
    )
    charts = {title: _picture(svg) for title, svg in page.charts.items()}
    return dg.Output(page, metadata={"tiers": metadata.table(leads.outlook), **charts})


def _picture(svg: str) -> dg.MarkdownMetadataValue:
    """Encoded, so that nothing in the chart is read as Markdown."""
    encoded = b64encode(svg.encode()).decode()
    return dg.MetadataValue.md(f"![Chart](data:image/svg+xml;base64,{encoded})")
