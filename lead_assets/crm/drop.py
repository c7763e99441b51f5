"""Reads an org's files into the native tables."""

from datetime import timedelta
from pathlib import Path

import polars as pl

from lead_assets.crm.joining.assembly import assemble_tables
from lead_assets.crm.sources import Sources, read_sources
from lead_assets.crm.tables import FILES, SCHEMAS, Drop
from lead_assets.crm.timeline import happenings, latest_before
from lead_assets.errors import InputError
from lead_assets.months import Month, utc_now
from lead_assets.settings import Settings

# Local times that were taken for UTC can be this far ahead of the clock.
CLOCK_SLACK = timedelta(hours=14)


def read_drop(folder: Path, files: list[Path], settings: Settings) -> Drop:
    """Everything in the files, merged, before any cutoff. Raises while there is a question."""
    sources = read_sources(folder, files, settings)
    if refusal := sources.proposal.refusal() or lack_of_people(sources):
        raise InputError(refusal)
    return assemble_drop(sources, settings)


def lack_of_people(sources: Sources) -> str | None:
    if any(source.reading.table == "leads" for source in sources.tables):
        return None
    return (
        "The drop holds deals but no leads or contacts, and only people and their accounts are "
        "scored. Add an export of the people. If each deal is itself a lead, give its file "
        "`table: leads` under `files` in org.yaml."
    )


def assemble_drop(sources: Sources, settings: Settings) -> Drop:
    parts = sources.parts()
    now = min(utc_now() + CLOCK_SLACK, Month.current().cutoff)
    tables, left_out = assemble_tables(parts, now, settings.outcome)
    sizes = {table: getattr(tables, table).height for table in SCHEMAS if table != "rejected_rows"}
    described = [part for part in parts if part.layout.table != "opportunities"]
    return Drop(
        **dict(tables),
        files=_list_files(sources, tables.rejected_rows),
        row_counts={table: rows for table, rows in sizes.items() if rows},
        newest_at=latest_before(now, [happenings(tables)]),
        outcome=settings.outcome,
        withheld_columns={name: why for part in described for name, why in part.withheld.items()},
        notes=[
            *(note for part in parts for note in part.notes),
            *left_out,
            *_count_matches(sources),
        ],
        warnings=sources.proposal.warnings,
    )


def _count_matches(sources: Sources) -> list[str]:
    """Only the count, since notes are stored and the entries are people."""
    unmatched = len(sources.suppressed.unmatched())
    return (
        [f"Entries of the suppression list that match nobody: {unmatched:,}."] if unmatched else []
    )


def _list_files(sources: Sources, rejected_rows: pl.DataFrame) -> pl.DataFrame:
    rejected = dict(rejected_rows["file"].value_counts().iter_rows())
    sheets = [(source.reading.sheet, source.reading.understood_as) for source in sources.tables]
    sheets += [(sheet, "the suppression list") for sheet in sources.suppression_lists]
    rows = [
        (sheet.name, what, sheet.rows.height, rejected.get(sheet.name, 0)) for sheet, what in sheets
    ]
    return pl.DataFrame(rows, schema=FILES.types, orient="row")
