"""`lead-assets check`."""

from collections import defaultdict

import polars as pl

from lead_assets.commands.console import say, show
from lead_assets.crm.cutoff import cut_at
from lead_assets.crm.drop import assemble_drop
from lead_assets.crm.outcomes import choose_outcome
from lead_assets.crm.sources import Source, read_sources
from lead_assets.crm.tables import DropSummary
from lead_assets.features.in_one_go import timelines_from, training_set_from
from lead_assets.features.training_set import TrainingSet
from lead_assets.identity.overrides import unmatched_entries
from lead_assets.identity.people import resolve_people
from lead_assets.models.cold_start import what_is_lacking
from lead_assets.months import Month
from lead_assets.orgs.intake import Intake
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
    timelines = timelines_from(people, tables, summary, settings)
    _describe_learning(training_set_from(timelines, "lead", settings), summary)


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


def _describe_learning(training: TrainingSet, summary: DropSummary) -> None:
    _heading("Learning")
    if lack := what_is_lacking(training):
        say(f"A cold start: leads will be ranked, with no probability. {lack}")
    else:
        days = training.horizon_days
        kind = f"A funnel with a horizon of {days} days" if days else "A flat table"
        converters = training.rows.filter("label")["subject_id"].n_unique()
        say(f"{kind}. There is enough to learn from: {converters:,} conversions.")
    for note in training.notes:
        say(note, style="yellow")
    dropped = training.plan.dropped_columns.items()
    if guarded := {name: why for name, why in dropped if name not in summary.withheld_columns}:
        say("Further columns that will not be features:")
        _say_grouped(guarded)
