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
_FILES_NAMED = 5


def read_drop(folder: Path, files: list[Path], settings: Settings) -> Drop:
    """Everything in the files, merged, before any cutoff."""
    return assemble_drop(read_sources(folder, files, settings), settings)


def assemble_drop(sources: Sources, settings: Settings) -> Drop:
    parts = sources.parts()
    if not any(part.layout.table == "leads" for part in parts):
        seen = "".join(
            f" {s.sheet.name} is {s.understood_as}." for s in sources.tables[:_FILES_NAMED]
        )
        raise InputError(
            f"No file holds leads or contacts.{seen} Add such a file, or name its headers in "
            "org.yaml, as in `columns: {lead_id: Customer No, converted: Bought}`."
        )
    now = min(utc_now() + CLOCK_SLACK, Month.current().cutoff)
    tables, left_out = assemble_tables(parts, now)
    unread = [
        f"{source.sheet.name} is {source.understood_as}."
        for source in sources.tables
        if source.understood_as.startswith("not understood")
    ]
    sizes = {table: getattr(tables, table).height for table in SCHEMAS if table != "rejected_rows"}
    return Drop(
        **dict(tables),
        files=_list_files(sources, tables.rejected_rows),
        row_counts={table: rows for table, rows in sizes.items() if rows},
        newest_at=latest_before(now, [happenings(tables)]),
        outcome=settings.outcome,
        withheld_columns={header: why for part in parts for header, why in part.withheld.items()},
        notes=[*unread, *(note for part in parts for note in part.notes), *left_out],
    )


def _list_files(sources: Sources, rejected_rows: pl.DataFrame) -> pl.DataFrame:
    rejected = dict(rejected_rows["file"].value_counts().iter_rows())
    sheets = [(source.sheet, source.understood_as) for source in sources.tables]
    sheets += [(sheet, "the suppression list") for sheet in sources.suppression_lists]
    rows = [
        (sheet.name, what, sheet.rows.height, rejected.get(sheet.name, 0)) for sheet, what in sheets
    ]
    return pl.DataFrame(rows, schema=FILES.types, orient="row")
