"""Reads an org's files into the native tables."""

from datetime import timedelta
from pathlib import Path

import polars as pl

from lead_assets.crm.extraction import extract
from lead_assets.crm.files.formats import read_sheets
from lead_assets.crm.merging import merge
from lead_assets.crm.recognition import known_header_keys, recognise, refuse_unused_columns
from lead_assets.crm.staging import FURTHER
from lead_assets.crm.tables import FILES, REJECTED_ROWS, SCHEMAS, Drop, Tables
from lead_assets.crm.timeline import happenings
from lead_assets.errors import InputError
from lead_assets.months import Month, utc_now
from lead_assets.settings import Settings


def read_drop(folder: Path, files: list[Path], settings: Settings) -> Drop:
    now = min(utc_now() + timedelta(days=1), Month.current().cutoff)
    known = known_header_keys(settings)
    parts, listed, headers = [], [], []
    for path in sorted(files):
        name = path.relative_to(folder).as_posix()
        for sheet in read_sheets(path, name, known, settings.encoding):
            headers += sheet.headers
            match = recognise(sheet, settings)
            rejected = 0
            if match.fits:
                parts.append(extract(sheet, match, settings))
                rejected = parts[-1].rejected.height
            listed.append((sheet.name, match.describe(), sheet.rows.height, rejected))
    refuse_unused_columns(settings, headers)
    if not any(part.layout.table == "leads" for part in parts):
        raise InputError(f"No file in {folder} holds leads. Name your headers in `columns:`.")
    frames = {}
    for table, schema in SCHEMAS.items():
        if table != "rejected_rows":
            rows = merge(table, parts, now)
            names = {c: c[1:] for c in rows.columns if c.startswith(FURTHER)}
            taken = {*schema.columns, "status", "person_id", "lead_ids", "*"}
            names = {c: n + "_" * (n in taken or n[0] == "^") for c, n in names.items()}
            frames[table] = rows.select(*schema.columns, *names).rename(names)
    frames["messages"] = frames["messages"].with_columns(
        pl.col("impressions").fill_null(1), pl.col("clicks").fill_null(0)
    )
    rejected_rows = pl.concat([REJECTED_ROWS.empty(), *(part.rejected for part in parts)])
    tables = Tables(**frames, rejected_rows=rejected_rows)
    times = happenings(tables)
    return Drop(
        **dict(tables),
        files=pl.DataFrame(listed, schema=FILES.types, orient="row"),
        row_counts={table: frame.height for table, frame in frames.items() if frame.height},
        newest_at=times.filter(times < now).max(),  # type: ignore[arg-type]
        outcome=settings.outcome,
        withheld_columns={k: v for part in parts for k, v in part.withheld.items()},
        notes=[note for part in parts for note in part.notes],
    )
