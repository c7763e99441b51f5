"""Maps a recognised sheet onto its staging table, and marks its bad rows."""

import re

import polars as pl

from lead_assets.crm.addresses import split_addresses
from lead_assets.crm.cells.reader import CellReader
from lead_assets.crm.extraction.consent import Consent, read_consent
from lead_assets.crm.extraction.further import further_columns, private_fields
from lead_assets.crm.extraction.outcomes import OUTCOME_FLAGS, read_outcome
from lead_assets.crm.extraction.part import Faults, Fields, Part
from lead_assets.crm.extraction.typed import read_fields, type_of
from lead_assets.crm.ids import row_ids
from lead_assets.crm.mapping import Layout
from lead_assets.crm.recognition.reading import Reading
from lead_assets.crm.staging import FIELDS, OPT_OUTS
from lead_assets.crm.systems import common, native
from lead_assets.errors import InputError
from lead_assets.schema import TEXT
from lead_assets.settings import Settings


def extract(reading: Reading, settings: Settings) -> Part:
    assert reading.layout and reading.table
    sheet, layout, table = reading.sheet, reading.layout, reading.table
    part, reader = Part(reading.name, layout), CellReader(sheet, settings)
    skipped = [*OPT_OUTS, OUTCOME_FLAGS.get(table, "")]
    fields, faults = read_fields(reading, skipped, reader, settings, part)
    if table in OUTCOME_FLAGS:
        faults |= read_outcome(reading, fields, settings, part)
    consent = read_consent(reading, settings) if "do_not_call" in FIELDS[table] else Consent()
    fields |= consent.opt_outs
    part.barring, part.unknown = consent.barring, part.unknown | consent.unknown
    part.uses = _uses(reading, consent)
    fields |= _implied_fields(reading, fields)
    further = further_columns(reading, consent.used_up, reader, settings, part)

    faults = {"more cells than there are headers": sheet.rows["overflows"]} | faults
    rows = _rows(fields | further, faults | _blank_faults(layout, fields), reading)
    _refuse_mostly_bad(rows, part.file, settings)
    if fields.keys() & {"deleted_at", "superseded_at"}:
        rows = common.with_loaders_marks(rows, has_ends="superseded_at" in fields)
    if table == "leads":
        rows = _with_lead_defaults(rows, part.file, set(fields))
    if not reading.is_native and "crm_object" in FIELDS[table]:
        rows = rows.with_columns(crm_object=pl.lit(layout.title))
    if layout.derive:
        rows = layout.derive(rows)
    part.rows = rows.select(*FIELDS[table], *further, "line", "fault")
    part.supplied = {column.name for column in part.rows if column.count()} | {*fields, *further}
    # Either says whether a lead is disqualified, and one that no longer is, is open again.
    if fields.keys() & (either := {"disqualified", "disqualified_at"}):
        part.supplied |= either
    return part


def _uses(reading: Reading, consent: Consent) -> dict[str, str]:
    names: dict[str, list[str]] = {}
    for name in reading.positions:
        for cells in reading.cells_of(name):
            names.setdefault(cells.name, []).append(name)
    names |= {reading.sheet.headers[at]: opt_outs for at, opt_outs in consent.used_up.items()}
    return {header: " and ".join(dict.fromkeys(each)) for header, each in names.items()}


def _implied_fields(reading: Reading, fields: Fields) -> Fields:
    implied = private_fields(reading) if reading.table == "leads" else {}
    if "email" in fields:
        implied["email"], others = split_addresses(fields["email"], fields.get("other_emails"))
        if others is not None and reading.table == "leads":
            implied["other_emails"] = others
    if reading.table == "activities" and reading.is_native and "type" not in fields:
        name = re.sub(r"[\W\d_]+", " ", reading.own_name).strip().lower() or "activity"
        implied["type"] = pl.repeat(name, reading.sheet.rows.height, eager=True)
    return implied


def _rows(fields: Fields, faults: Faults, reading: Reading) -> pl.DataFrame:
    """With every field that the table or its layout's rules know, and each row's first fault."""
    assert reading.layout and reading.table
    known = dict.fromkeys([*FIELDS[reading.table], *reading.layout.columns, *common.LOADERS])
    return pl.DataFrame(fields | {"line": reading.sheet.rows["line"]}).with_columns(
        *(pl.lit(None, type_of(n, reading.table)).alias(n) for n in known if n not in fields),
        fault=pl.coalesce(
            *(pl.when(found).then(pl.lit(why)) for why, found in faults.items() if found.any()),
            pl.lit(None, TEXT),
        ),
    )


def _blank_faults(layout: Layout, columns: Fields) -> Faults:
    """Rows that lack what they must have. A CRM's own blanks, such as an anonymous visit, are
    no mistakes, so only its records' ids are asked for. A deal needs nothing to be open."""
    needs = layout.needs
    if layout.system != native.SYSTEM:
        needs = (next(iter(layout.columns)),) if layout.table in ("leads", "accounts") else ()
    elif layout.table == "company_reference":
        needs = needs[:1]
    elif layout.table == "activities":
        needs = needs[1:]  # A visitor may be anonymous.
    elif layout.table in ("opportunities", "opt_outs"):
        needs = ()
    faults = {}
    for need in needs:
        if given := [name for name in need.split("|") if name in columns]:
            blank = pl.all_horizontal(columns[name].is_null() for name in given)
            faults[f"no {' or '.join(given)}"] = pl.select(blank).to_series()
    return faults


def _with_lead_defaults(rows: pl.DataFrame, file: str, read: set[str]) -> pl.DataFrame:
    converted, at = pl.col("converted"), pl.col("status_at")
    if "status_at" in read:
        rows = rows.with_columns(
            pl.col("converted_at").fill_null(pl.when(converted).then(at)),
            pl.col("disqualified_at").fill_null(pl.when("disqualified").then(at)),
        )
    if signs := read & {"converted_at", "conversion_id"}:
        is_shown = pl.any_horizontal(pl.col(signs).is_not_null())
        rows = rows.with_columns(converted=is_shown | converted.fill_null(False))
    if "opportunity_id" in read:
        rows = rows.with_columns(opportunity_ids="opportunity_id")
    if rows["lead_id"].has_nulls():
        rows = rows.with_columns(pl.col("lead_id").fill_null(row_ids(file, rows.height)))
    return rows


def _refuse_mostly_bad(rows: pl.DataFrame, file: str, settings: Settings) -> None:
    bad = rows["fault"].count()
    # One slip in a short file is no sign that the file was misread.
    if bad > max(settings.max_rejected_share * rows.height, rows.height > 1):
        reason = rows["fault"].drop_nulls().mode().sort()[0]
        line = rows["line"].filter(rows["fault"] == reason)[0]
        raise InputError(
            f"{file}: {bad:,} of {rows.height:,} rows cannot be used. The commonest fault: "
            f"{reason}, first on line {line}. Mend the file. If the wrong column is read, name "
            "the right one under `columns` in org.yaml."
        )
