"""`lead-assets check`."""

from collections import defaultdict

import polars as pl

from lead_assets.commands.console import say, show
from lead_assets.crm.cutoff import cut_at
from lead_assets.crm.drop import assemble_drop
from lead_assets.crm.outcomes import choose_outcome
from lead_assets.crm.sources import Source, read_sources
from lead_assets.crm.tables import DropSummary, Tables
from lead_assets.features.build import build_training_set
from lead_assets.features.candidates import find_candidates
from lead_assets.features.horizon import find_horizon
from lead_assets.features.labels import build_labels
from lead_assets.features.timelines import build_timelines
from lead_assets.identity.accounts import group_accounts
from lead_assets.identity.firmographics import describe_firms
from lead_assets.identity.names import canonical_names
from lead_assets.identity.overrides import unmatched_entries
from lead_assets.identity.people import resolve_people
from lead_assets.models.cold_start import what_is_lacking
from lead_assets.months import Month
from lead_assets.orgs.intake import Intake
from lead_assets.settings import Settings
from lead_assets.storage.home import Home

_LINES_SHOWN = 5


def check(org_name: str) -> None:
    """Prints how the drop is understood and whether it can teach a model. Writes nothing."""
    intake = Intake(Home.from_environment().org(org_name))
    intake.require_files()
    settings = intake.settings
    sources = read_sources(intake.org.drops, intake.files, settings)
    _heading("Files")
    for source in sources.tables:
        _describe_file(source)
    for sheet in sources.suppression_lists:
        say(f"{sheet.name}: the suppression list", style="bold")
    drop = assemble_drop(sources, settings)
    tables, summary = cut_at(drop, Month.of(drop.newest_at) if drop.newest_at else Month.current())

    _heading("Tables")
    say(_counted(summary.row_counts) or "No rows yet.")
    if drop.newest_at:
        say(f"The newest data is from {drop.newest_at:%Y-%m-%d}.")
    for note in summary.notes:
        say(note, style="yellow")
    _describe_rejected(tables.rejected_rows)

    people = resolve_people(tables.leads, tables.accounts, tables.opportunities, settings)
    _heading("People")
    outcome = choose_outcome(tables.leads, tables.opportunities, settings.outcome)
    say(f"{tables.leads.height:,} records are {people.height:,} people. The outcome is {outcome}.")
    say(_counted(dict(people["status"].value_counts().sort("status").iter_rows())))
    for entry in unmatched_entries(people, tables.accounts, settings):
        say(f"org.yaml merges or splits {entry!r}, which matches nobody.", style="yellow")
    _describe_learning(people, tables, summary, settings)


def _heading(text: str) -> None:
    say(f"\n{text}", style="bold underline")


def _counted(counts: dict[str, int]) -> str:
    return ", ".join(f"{name}: {count:,}" for name, count in counts.items())


def _say_grouped(reasons: dict[str, str], prefix: str = "") -> None:
    groups = defaultdict(list)
    for name, reason in reasons.items():
        groups[reason].append(name)
    for reason, names in groups.items():
        say(f"  {prefix}{reason}: {', '.join(names)}")


def _describe_file(source: Source) -> None:
    sheet, part = source.sheet, source.part
    say(f"{sheet.name}: {source.understood_as}, {sheet.rows.height:,} rows", style="bold")
    if not part:
        return
    read = [
        field if field == header else f"{header} as {field}" for header, field in part.uses.items()
    ]
    say(f"  read: {', '.join(read)}")
    unused = [h for h in sheet.headers if h and h not in part.uses and h not in part.withheld]
    _say_grouped({h: "candidate features" if h in part.further else "not used" for h in unused})
    _say_grouped(part.withheld, prefix="never copied, being ")


def _describe_rejected(rejected: pl.DataFrame) -> None:
    if rejected.height:
        _heading("Rows set aside")
        lines = pl.col("line").head(_LINES_SHOWN).cast(pl.String).str.join(", ")
        groups = rejected.group_by("file", "reason", maintain_order=True)
        show(groups.agg(pl.len().alias("rows"), lines.alias("first lines")))


def _describe_learning(
    people: pl.DataFrame, tables: Tables, summary: DropSummary, settings: Settings
) -> None:
    """Builds the leads' training rows, as a run would."""
    accounts = tables.accounts
    groups = group_accounts(people, accounts, canonical_names(people, accounts, settings), settings)
    firms = describe_firms(people, accounts, groups, tables.company_reference, settings)
    events = (tables.activities, tables.messages, tables.opportunities)
    timelines = build_timelines(people, groups, firms, accounts, *events, summary, settings)
    horizon = find_horizon(timelines, settings)
    labels = build_labels(timelines, "lead", horizon)
    training = build_training_set(
        timelines, "lead", labels, horizon, find_candidates(timelines, settings)
    )

    _heading("Learning")
    if lack := what_is_lacking(training):
        say(f"A cold start: leads will be ranked, with no probability. {lack}")
    else:
        kind = f"A funnel with a horizon of {horizon.days} days" if horizon.days else "A flat table"
        converters = training.rows.filter("label")["subject_id"].n_unique()
        say(f"{kind}. There is enough to learn from: {converters:,} conversions.")
    for note in training.notes:
        say(note, style="yellow")
    dropped = training.plan.dropped_columns.items()
    if guarded := {name: why for name, why in dropped if name not in summary.withheld_columns}:
        say("Further columns that will not be features:")
        _say_grouped(guarded)
