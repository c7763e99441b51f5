"""`lead-assets check`."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import polars as pl

from lead_assets.commands.console import say, show
from lead_assets.crm.cutoff import cut_at
from lead_assets.crm.drop import assemble_drop, lack_of_people
from lead_assets.crm.outcomes import choose_outcome
from lead_assets.crm.sources import Source, Sources, read_sources
from lead_assets.crm.tables import OPPORTUNITIES, DropSummary, Tables
from lead_assets.errors import InputError
from lead_assets.features.in_one_go import timelines_from, training_set_from
from lead_assets.features.timelines import Timelines
from lead_assets.features.training_set import TrainingSet
from lead_assets.identity.overrides import unmatched_entries
from lead_assets.identity.people import resolve_people
from lead_assets.models.cold_start import what_is_lacking
from lead_assets.months import Month
from lead_assets.orgs.intake import Intake
from lead_assets.settings import Settings
from lead_assets.storage.home import Home

_LINES_SHOWN = 5
_TYPES_SHOWN = 100
_BARS = {"email_opt_out": "email", "sms_opt_out": "SMS", "do_not_call": "calls"}
_BY_DEALS = {"opportunity_created": "a deal being opened", "opportunity_won": "a deal being won"}


def check(org_name: str) -> None:
    """Prints how the drop is understood and whether it can teach a model. Writes nothing."""
    intake = Intake(Home.from_environment().org(org_name))
    intake.require_files()
    settings = intake.settings
    sources = read_sources(intake.org.drops, intake.files, settings)
    if refusal := sources.proposal.refusal():
        _describe_files(sources)
        say()
        raise InputError(refusal)
    drop = assemble_drop(sources, settings)
    tables, summary = cut_at(drop, Month.of(drop.newest_at) if drop.newest_at else Month.current())

    timelines = None
    if nobody := lack_of_people(sources):
        say(nobody, style="yellow")
    else:
        people = resolve_people(tables.leads, tables.accounts, tables.opportunities, settings)
        _describe_people(people, tables, sources, settings)
        timelines = timelines_from(people, tables, summary, settings)
    _describe_deals(tables.opportunities, sources)
    if timelines:
        _describe_activities(tables.activities, timelines)
    _describe_files(sources)

    _heading("Tables")
    say(_counted(summary.row_counts) or "No rows yet.")
    if drop.newest_at:
        say(f"The newest data is from {drop.newest_at:%Y-%m-%d}.")
    for note in summary.notes:
        say(note, style="yellow")
    _describe_rejected(tables.rejected_rows)
    if timelines:
        _describe_learning(training_set_from(timelines, "lead", settings), summary)
    _describe_doubts(sources)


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


def _decided_by(columns: Iterable[tuple[str, list[str]]], otherwise: str) -> str:
    """`columns` are files with their headers. Many exports of one table are named by the first."""
    files = defaultdict(list)
    for file, headers in columns:
        files[" and ".join(headers)].append(file)
    said = "; ".join(
        f"{headers} in {first}" + f" and {len(rest)} more" * bool(rest)
        for headers, (first, *rest) in files.items()
        if headers
    )
    return f"by {said}" if said else otherwise


def _describe_people(
    people: pl.DataFrame, tables: Tables, sources: Sources, settings: Settings
) -> None:
    _heading("People")
    outcome = choose_outcome(tables.leads, tables.opportunities, settings.outcome)
    say(f"{tables.leads.height:,} records are {people.height:,} people. The outcome is {outcome}.")
    parts = [source.part for source in sources.tables if source.part]
    statuses = Counter(dict(people["status"].value_counts().iter_rows()))
    words = sorted({word for part in parts for word in part.open_words})[:_TYPES_SHOWN]
    say(
        f"  open: {statuses.pop('scored', 0):,}"
        + f", with the statuses {', '.join(words)}" * bool(words)
    )
    for status in ("converted", "disqualified"):
        why = _decided_by(
            ((p.file, p.ending.get(status, [])) for p in parts),
            "as no column for it was recognised",
        )
        why = f"by {_BY_DEALS[outcome]}" if status == "converted" and outcome in _BY_DEALS else why
        say(f"  {status}: {statuses.pop(status, 0):,}, {why}")
    for status, count in sorted(statuses.items()):
        say(f"  {status}: {count:,}")
    for name, channel in _BARS.items():
        count = int(people[name].sum())
        unsaid = "by the activity log" if count else "as no column for it was recognised"
        why = _decided_by(((part.file, part.barring.get(name, [])) for part in parts), unsaid)
        say(f"  barred from {channel}: {count:,}, {why}")
    flags = {
        column.header: None
        for source in sources.tables
        if source.part and source.reading.table == "leads"
        for column in source.reading.columns
        if column.header in source.part.further and column.is_flag
    }
    if flags:
        say(f"  Columns of yes and no that bar nobody: {', '.join(flags)}")
    if sources.suppressed.entries.height:
        for line in sources.suppressed.describe():
            say(line)
    for entry in unmatched_entries(people, tables.accounts, settings):
        say(f"org.yaml merges or splits {entry!r}, which matches nobody.", style="yellow")


def _describe_deals(rows: pl.DataFrame, sources: Sources) -> None:
    key = pl.col("opportunity_id")
    deals = rows.filter(key.is_null() | key.is_first_distinct())
    if deals.is_empty():
        return
    _heading("Deals")
    won = deals["won"]
    columns = (
        (
            part.file,
            [
                h
                for h, name in part.uses.items()
                if name in ("won", "closed", "stage", "state", "won_at")
            ],
        )
        for source in sources.tables
        if (part := source.part) and part.layout.table in ("opportunities", "stages")
    )
    why = _decided_by(columns, "as no column for the outcome was recognised")
    say(f"  {won.sum():,} won, {(~won).sum():,} lost and {won.null_count():,} open, {why}")
    say(
        f"  {deals['lead_id'].count():,} name a known person, and "
        f"{deals['account_id'].count():,} an account"
    )
    if further := OPPORTUNITIES.extras(deals):
        say(f"  further columns: {', '.join(further)}")


def _describe_activities(activities: pl.DataFrame, timelines: Timelines) -> None:
    if activities.is_empty():
        return
    _heading("Activities")
    counts = (
        activities.group_by("type")
        .agg(rows=pl.len())
        .sort("rows", "type", descending=[True, False])
    )
    kinds = counts.select(
        "type", category=pl.col("type").replace_strict(timelines.categories), rows="rows"
    )
    shown = kinds.filter(
        (pl.int_range(pl.len()) < _TYPES_SHOWN) | (pl.col("category") == "ignored")
    )
    show(shown)
    if rest := kinds.height - shown.height:
        say(f"{rest:,} rarer types are not shown.")
    say("`seller` is your own touch, and `ignored` is never read. See `activity_categories`.")


def _describe_files(sources: Sources) -> None:
    _heading("Files")
    for source in sources.tables:
        _describe_file(source)
    for sheet in sources.suppression_lists:
        say(f"{sheet.name}: the suppression list", style="bold")


def _describe_file(source: Source) -> None:
    reading, part = source.reading, source.part
    sheet = reading.sheet
    say(f"{sheet.name}: {reading.understood_as}, {sheet.rows.height:,} rows", style="bold")
    for sentence in filter(None, [sheet.note, *reading.evidence]):
        say(f"  {sentence}")
    if not part:
        return
    read = [
        field if field == header else f"{header} as {field}" for header, field in part.uses.items()
    ]
    say(f"  read: {', '.join(read)}")
    kept = "kept" if reading.table == "opportunities" else "candidate features"
    unused = [h for h in sheet.headers if h and h not in part.uses and h not in part.withheld]
    _say_grouped({h: kept if h in part.further else "not used" for h in unused})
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


def _describe_doubts(sources: Sources) -> None:
    """Last, so that the lines to paste end the output."""
    proposal = sources.proposal
    if proposal.warnings:
        _heading("Warnings")
    for warning in proposal.warnings:
        say(warning, style="bold yellow")
    if proposal.lines:
        say(f"\n{proposal.lines}")
