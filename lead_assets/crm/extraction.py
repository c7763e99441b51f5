"""Maps a recognised sheet onto its staging table, and marks its bad rows."""

from dataclasses import dataclass

import polars as pl

from lead_assets.crm.cells.flags import parse_flags
from lead_assets.crm.cells.reader import NO_VALUE, CellReader, real_times
from lead_assets.crm.files.sheet import Sheet
from lead_assets.crm.ids import clean_ids
from lead_assets.crm.mapping import Layout
from lead_assets.crm.recognition import Match
from lead_assets.crm.staging import FIELDS, FURTHER, HAPPENINGS, OPT_OUTS
from lead_assets.crm.systems import native
from lead_assets.crm.withholding import reason_to_withhold
from lead_assets.errors import InputError
from lead_assets.schema import FLAG, TEXT, TIME
from lead_assets.settings import Settings

# A row is no use if one of these cannot be read. Any other unreadable cell is left blank.
_VITAL = {"converted", "won", *(name for names in HAPPENINGS.values() for name in names)}
_ID_FIELDS = ("_id", "_ids", "same_as", "converted_to", "merged_into")


@dataclass(frozen=True)
class Part:
    """One sheet's share of a staging table."""

    file: str
    layout: Layout
    rows: pl.DataFrame
    """The table's fields, the further columns, `line`, and `fault` where a row is rejected."""
    supplied: set[str]
    """The columns of `rows` that the sheet has, so that their blanks mean something."""
    uses: dict[str, str]
    """Header: the field that it was read as."""
    further: list[str]
    """The headers of the further columns."""
    withheld: dict[str, str]
    notes: list[str]


def extract(sheet: Sheet, match: Match, settings: Settings) -> Part:
    layout, reader = match.layout, CellReader(sheet, settings)
    types = FIELDS[layout.table or ""]
    faults = {"more cells than there are headers": sheet.rows["overflows"]}
    columns, uses, notes = {}, {}, []
    for name, positions in match.positions.items():
        dtype, readings = _type_of(name, types), []
        for cells in map(sheet.column, positions):
            values, unreadable = _read(name, dtype, cells, reader, sheet.name)
            if unreadable is not None and name in _VITAL:
                faults[f"{cells.name!r} is not {'a date' if dtype == TIME else 'yes or no'}"] = (
                    unreadable
                )
            elif unreadable is not None:
                line = sheet.rows["line"].filter(unreadable)[0]
                notes.append(
                    f"{sheet.name}: {unreadable.sum():,} cells of {cells.name!r} could not be "
                    f"read, the first on line {line}."
                )
            readings.append(values)
            uses[cells.name] = name
        combine = pl.max_horizontal if dtype == FLAG else pl.coalesce
        columns[name] = pl.select(combine(readings)).to_series()
    faults |= _blank_faults(layout, columns)

    further, withheld = _further_columns(sheet, match, reader, settings)
    rows = pl.DataFrame(columns | further).with_columns(line=sheet.rows["line"])
    rows = rows.with_columns(
        *(
            pl.lit(None, _type_of(name, types)).alias(name)
            for name in dict.fromkeys([*types, *layout.columns])
            if name not in columns
        ),
        fault=pl.coalesce(
            *(pl.when(found).then(pl.lit(why)) for why, found in faults.items() if found.any()),
            pl.lit(None, TEXT),
        ),
    )
    _refuse_mostly_bad(rows, sheet.name, settings)
    if layout.table == "leads":
        rows = _with_lead_defaults(rows, sheet.name, has_dates="converted_at" in columns)
    if layout.system != native.SYSTEM and "crm_object" in types:
        rows = rows.with_columns(crm_object=pl.lit(layout.title))
    if layout.derive:
        rows = layout.derive(rows)
    rows = rows.select(*types, *further, "line", "fault")
    filled = {column.name for column in rows if column.null_count() < rows.height}
    supplied = filled | columns.keys() | further.keys()
    if "status" in columns:  # A lead that is no longer disqualified is open again.
        supplied.add("disqualified_at")
    headers = [name.removeprefix(FURTHER) for name in further]
    return Part(sheet.name, layout, rows, supplied, uses, headers, withheld, notes)


def _type_of(name: str, types: dict[str, pl.DataType]) -> pl.DataType:
    return types.get(name, TIME if name.endswith("_at") else TEXT)


def _read(
    name: str, dtype: pl.DataType, cells: pl.Series, reader: CellReader, file: str
) -> tuple[pl.Series, pl.Series | None]:
    """The typed values, and which cells could not be read, if any."""
    if name.endswith(_ID_FIELDS):
        return clean_ids(cells, file), None
    if dtype == TEXT:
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


def _blank_faults(layout: Layout, columns: dict[str, pl.Series]) -> dict[str, pl.Series]:
    """Rows that lack what they must have. A CRM's own blanks, such as an anonymous visit, are
    no mistakes, so only its records' ids are asked for."""
    needs = layout.needs
    if layout.system != native.SYSTEM:
        needs = (next(iter(layout.columns)),) if layout.table in ("leads", "accounts") else ()
    elif layout.table == "company_reference":
        needs = needs[:1]
    faults = {}
    for need in needs:
        if given := [name for name in need.split("|") if name in columns]:
            blank = pl.all_horizontal(columns[name].is_null() for name in given)
            faults[f"no {' or '.join(given)}"] = pl.select(blank).to_series()
    return faults


def _further_columns(
    sheet: Sheet, match: Match, reader: CellReader, settings: Settings
) -> tuple[dict[str, pl.Series], dict[str, str]]:
    further: dict[str, pl.Series] = {}
    withheld: dict[str, str] = {}
    table = match.layout.table
    if table not in ("leads", "accounts"):
        return further, withheld
    # Text that only the layout's own rules read, such as a status, is a further column as well.
    mapped = {
        position
        for name, positions in match.positions.items()
        if name in FIELDS[table] or name.endswith(("_id", "_at"))
        for position in positions
    }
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


def _refuse_mostly_bad(rows: pl.DataFrame, file: str, settings: Settings) -> None:
    bad = rows["fault"].count()
    # One slip in a short file is no sign that the file was misread.
    if bad > max(settings.max_rejected_share * rows.height, rows.height > 1):
        reason = rows["fault"].drop_nulls().mode().sort()[0]
        line = rows["line"].filter(rows["fault"] == reason)[0]
        raise InputError(
            f"{file}: {bad:,} of {rows.height:,} rows cannot be used. The commonest fault: "
            f"{reason}, first on line {line}. Mend the file, or raise `max_rejected_share` in "
            f"org.yaml from {settings.max_rejected_share:g}."
        )
