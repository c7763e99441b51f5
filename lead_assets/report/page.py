"""The report: one HTML file that needs nothing else."""

from base64 import b64encode
from dataclasses import astuple
from functools import cache
from hashlib import sha256
from importlib.resources import files
from inspect import getmembers, isfunction

import jinja2
import polars as pl

from lead_assets.advice.channels import ChannelRanks
from lead_assets.advice.experiments import Experiments
from lead_assets.crm.tables import DropSummary
from lead_assets.features.horizon import Horizon
from lead_assets.features.plan import Grain
from lead_assets.features.timelines import Timelines
from lead_assets.models.result import MEASURES
from lead_assets.records import Record
from lead_assets.report import evidence, wording
from lead_assets.report.attributes import MIN_GROUP_LEADS, profile_attributes
from lead_assets.report.drivers import break_down, find_drivers
from lead_assets.report.headline import write_headline
from lead_assets.report.monitoring import Monitoring, drift, find_warnings
from lead_assets.report.ranking import Ranking
from lead_assets.schema import TEXT, Schema

ANSWERS = Schema(
    {
        "question": (TEXT, "What a sales manager asks first"),
        "figure": (TEXT, "The short answer"),
        "detail": (TEXT, "What it rests on"),
    }
)

# The file stays small enough to email. The CSV files have every row.
ROWS_LISTED = 500


class Report(Record):
    html: str
    answers: pl.DataFrame
    charts: dict[str, str]
    """The main charts as SVG, by title."""


def write_report(
    org: str,
    month: str,
    leads: Ranking,
    accounts: Ranking,
    present: dict[Grain, pl.DataFrame],
    timelines: Timelines,
    horizon: Horizon,
    channel_ranks: ChannelRanks,
    experiments: Experiments,
    monitoring: Monitoring,
    drop: DropSummary,
) -> Report:
    headline = write_headline(leads)
    # Where nearly every account is one lead, their list would repeat the leads'.
    lists_accounts = accounts.scored.height and leads.tournament.plan.vocabulary.has_colleagues
    first = accounts if lists_accounts else leads
    tested = {
        each.tournament.plan.grain: evidence.held_out_charts(each.tournament)
        for each in (leads, accounts)
    }
    # A cold start has too few conversions for their timing to mean anything.
    timing = None if leads.tournament.cold_start else evidence.conversion_time_chart(horizon)
    html = _template().render(
        org=org,
        month=month,
        headline=headline,
        warnings=[*drop.warnings, *find_warnings(monitoring)],
        leads=leads,
        accounts=accounts,
        lists_accounts=lists_accounts,
        horizon=horizon,
        tested=tested,
        conversion_time_chart=timing,
        drivers=find_drivers(leads, present["lead"]),
        breakdowns=break_down(first, present[first.tournament.plan.grain]),
        attributes=profile_attributes(timelines, leads.tournament.plan),
        channels=channel_ranks,
        experiments=experiments.results,
        monitoring=monitoring,
        drop=drop,
        dropped=drop.withheld_columns | leads.tournament.plan.dropped_columns,
    )
    charts = tested["lead"] | {"time to convert": timing}
    return Report(
        html=html,
        answers=pl.DataFrame(list(map(astuple, headline.answers)), ANSWERS.types, orient="row"),
        charts={title: svg for title, svg in charts.items() if svg},
    )


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= dict(getmembers(wording, isfunction))
    environment.filters["rows"] = pl.DataFrame.to_dicts
    script = files(__package__).joinpath("templates", "search.js").read_text(encoding="utf-8")
    return environment.get_template(
        "report.html",
        globals={
            "script": script,
            # The page's policy lets this script run and no other, and allows no request.
            "script_hash": b64encode(sha256(script.encode()).digest()).decode(),
            "ROWS_LISTED": ROWS_LISTED,
            "MIN_GROUP_LEADS": MIN_GROUP_LEADS,
            "MEASURES": MEASURES,
            "VISIBLE_SHIFT": drift.VISIBLE_SHIFT,
            "LARGE_SHIFT": drift.LARGE_SHIFT,
        },
    )
