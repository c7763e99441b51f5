"""Maps a recognised sheet onto its staging table, and sets its bad rows aside."""

from dataclasses import dataclass, field

import polars as pl

from lead_assets.crm.cells.flags import parse_flags
from lead_assets.crm.cells.reader import NO_VALUE, CellReader, real_times
from lead_assets.crm.files.sheet import Sheet
from lead_assets.crm.ids import clean_ids, long_salesforce_ids
from lead_assets.crm.mapping import Layout
from lead_assets.crm.recognition import Match
from lead_assets.crm.staging import FIELDS, FURTHER, OPT_OUTS
from lead_assets.crm.systems import native
from lead_assets.crm.tables import REJECTED_ROWS
from lead_assets.crm.withholding import reason_to_withhold
from lead_assets.errors import InputError
from lead_assets.schema import FLAG, TEXT, TIME
from lead_assets.settings import Settings

# A row is no use if one of these cannot be read. Any other unreadable cell is left blank.
_VITAL = {"created_at", "converted_at", "converted", "disqualified_at", "occurred_at", "sent_at"}
_VITAL |= {"closed_at", "won"}
_ID_FIELDS = {"same_as", "converted_to", "merged_into"}


@dataclass(frozen=True)
class Part:
    """One sheet's share of a staging table."""

    file: str
    layout: Layout
    rows: pl.DataFrame
    """The table's fields, the further columns, and `line`."""
    supplied: set[str]
    """The columns of `rows` that the sheet has, so that their blanks mean something."""
    rejected: pl.DataFrame
    uses: dict[str, str]
    """Header: what became of it."""
    withheld: dict[str, str]
    notes: list[str] = field(default_factory=list)


def extract(sheet: Sheet, match: Match, settings: Settings) -> Part:
    layout, reader = match.layout, CellReader(sheet, settings)
    types = FIELDS[layout.table or ""]
    faults = {"more cells than there are headers": sheet.rows["overflows"]}
    columns: dict[str, pl.Series] = {}
    uses, notes = {}, []
    for name, positions in match.positions.items():
        readings: list[pl.Series] = []
        for cells in map(sheet.column, positions):
            values, unreadable = _read(name, types.get(name, TEXT), cells, reader, sheet.name)
            if unreadable is not None and name in _VITAL:
                kind = "a date" if types[name] == TIME else "yes or no"
                faults[f"{cells.name!r} is not {kind}"] = unreadable
            elif unreadable is not None:
                line = sheet.rows["line"].filter(unreadable)[0]
                notes.append(
                    f"{sheet.name}: {unreadable.sum():,} cells of {cells.name!r} could not be "
                    f"read, the first on line {line}."
                )
            readings.append(values.alias(str(len(readings))))
            uses[cells.name] = name
        combine = pl.max_horizontal if types.get(name) == FLAG else pl.coalesce
        columns[name] = pl.DataFrame(readings).select(combine(pl.all())).to_series()
    if layout.system == native.SYSTEM:
        for need in layout.needs:
            given = [columns[name] for name in need.split("|") if name in columns]
            blank = pl.select(pl.all_horizontal(cells.is_null() for cells in given)).to_series()
            if layout.table != "company_reference":
                faults[
                    f"no {' or '.join(cells for cells in need.split('|') if cells in columns)}"
                ] = blank
    elif layout.table in ("leads", "accounts"):
        faults["no id"] = next(iter(columns.values())).is_null()

    further, withheld = _further_columns(sheet, match, reader, settings)
    uses |= {name.removeprefix(FURTHER): "a candidate feature" for name in further}
    rows = pl.DataFrame(columns | further).with_columns(line=sheet.rows["line"])
    absent = dict.fromkeys(layout.columns, TEXT) | types
    rows = rows.with_columns(
        pl.lit(None, dtype).alias(name) for name, dtype in absent.items() if name not in columns
    )
    if layout.table == "leads":
        rows = _with_lead_defaults(rows, sheet.name, has_dates="converted_at" in columns)
    rows, rejected = _set_aside(rows, faults, sheet.name, settings)
    if layout.derive:
        rows = layout.derive(rows)
    rows = rows.select(*types, *further, "line")
    filled = {column.name for column in rows if column.null_count() < rows.height}
    supplied = filled | columns.keys() | further.keys()
    return Part(sheet.name, layout, rows, supplied, rejected, uses, withheld, notes)


def _read(
    name: str, dtype: pl.DataType, cells: pl.Series, reader: CellReader, file: str
) -> tuple[pl.Series, pl.Series | None]:
    """The typed values, and which cells could not be read, if any."""
    if dtype == TEXT:
        if name.endswith(("_id", "_ids")) or name in _ID_FIELDS:
            ids = clean_ids(cells, file)
            is_short = (ids.str.len_bytes() == 15).any() or (ids == "000000000000000AAA").any()
            return (long_salesforce_ids(ids) if is_short else ids), None
        return (cells.str.to_lowercase() if name == "email" else cells), None
    if dtype == TIME:
        values = reader.times(cells)
    elif dtype == FLAG:
        values = parse_flags(cells)
    else:
        values = reader.numbers(cells, whole=name in ("employees", "revenue") or dtype.is_integer())
        values = values.cast(dtype, strict=False)
    unreadable = None
    if values.null_count() > cells.null_count():
        failed = (values.is_null() & ~cells.str.contains(NO_VALUE)).fill_null(False)
        unreadable = failed if failed.any() else None
        if name in OPT_OUTS:  # Whatever is written there, it is not consent.
            values = values.set(failed, True)
    return (real_times(values) if dtype == TIME else values), unreadable


def _further_columns(
    sheet: Sheet, match: Match, reader: CellReader, settings: Settings
) -> tuple[dict[str, pl.Series], dict[str, str]]:
    further: dict[str, pl.Series] = {}
    withheld: dict[str, str] = {}
    if match.layout.table not in ("leads", "accounts"):
        return further, withheld
    mapped = {position for positions in match.positions.values() for position in positions}
    for position, header in enumerate(sheet.headers):
        # A column with no header is a row number, or someone's margin.
        if position in mapped or not header or header.startswith("Unnamed: "):
            continue
        if reason := reason_to_withhold(header, match.layout, settings):
            withheld[header] = reason
            continue
        name = FURTHER + header
        name = f"{name} {position + 1}" if name in further else name
        further[name] = reader.standardised(sheet.column(position))
    return further, withheld


def _with_lead_defaults(rows: pl.DataFrame, file: str, *, has_dates: bool) -> pl.DataFrame:
    if has_dates:
        dated = pl.col("converted_at").is_not_null()
        rows = rows.with_columns(converted=dated | pl.col("converted").fill_null(False))
    if rows["lead_id"].has_nulls():
        place = pl.concat_str(pl.lit(f"{file}:"), pl.int_range(pl.len()) + 1)
        rows = rows.with_columns(pl.col("lead_id").fill_null(place))
    return rows


def _set_aside(
    rows: pl.DataFrame, faults: dict[str, pl.Series], file: str, settings: Settings
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The good rows and the rejected ones. No reason quotes a cell, which may be personal."""
    reasons = [pl.when(found).then(pl.lit(why)) for why, found in faults.items() if found.any()]
    if not reasons:
        return rows, REJECTED_ROWS.empty()
    judged = rows.select(file=pl.lit(file), line="line", reason=pl.coalesce(reasons))
    rejected = judged.drop_nulls("reason")
    # One slip in a short file is no sign that the file was misread.
    if rejected.height > max(settings.max_rejected_share * rows.height, rows.height > 1):
        reason = rejected["reason"].mode().min()
        line = rejected.filter(pl.col("reason") == reason)["line"][0]
        raise InputError(
            f"{file}: {rejected.height:,} of {rows.height:,} rows cannot be used, mostly because "
            f"of this: {reason!s} (first on line {line}). Mend the file, or raise "
            f"`max_rejected_share` in org.yaml from {settings.max_rejected_share:g}."
        )
    return rows.filter(judged["reason"].is_null()), rejected
