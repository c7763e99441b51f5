"""The columns that no field takes: those that are kept, and the private ones that are not."""

from collections.abc import Collection

from lead_assets.crm.cells.reader import CellReader
from lead_assets.crm.extraction.part import Fields, Part
from lead_assets.crm.recognition import hints
from lead_assets.crm.recognition.columns import Column
from lead_assets.crm.recognition.reading import Reading
from lead_assets.crm.staging import FIELDS, FURTHER
from lead_assets.crm.withholding import is_personal_name, reason_to_withhold
from lead_assets.settings import Settings

_ENDINGS = ("status", "people_status", "lost_reason")
# Of a deal's text, only categories are kept.
_LONGEST_CATEGORY = 30
_OF_A_PERSON = r"contact|person|name|champion|sponsor|decision|buyer|next|client$|customer$"


def private_fields(reading: Reading) -> Fields:
    """Names and phone numbers, which help to tell who is who and are then dropped."""
    names = [each.cells for each in reading.columns if _is_name(each, reading)]
    phones = [
        each.cells
        for each in reading.columns
        if each.kind == "phone"
        or (each.kind == "number" and each.says(hints.PHONE) and not each.is_flag)
    ]
    return dict(zip(("name_1", "name_2"), names, strict=False)) | dict(
        zip(("phone_1", "phone_2"), phones, strict=False)
    )


def further_columns(
    reading: Reading, used_up: Collection[int], reader: CellReader, settings: Settings, part: Part
) -> Fields:
    further: Fields = {}
    table = reading.table or ""
    is_deals = table == "opportunities" and reading.is_native
    if table not in ("leads", "accounts") and not is_deals:
        return further
    # Text that only the layout's own rules read, such as a status, is a further column as well.
    mapped = {*used_up} | {
        position
        for name, positions in reading.positions.items()
        if name in FIELDS[table] or name.endswith(("_id", "_at"))
        for position in positions
    }
    for column in reading.columns:
        header = column.header
        # A column with no header is a row number, or someone's margin.
        if column.position in mapped or not header or header.startswith("Unnamed: "):
            continue
        in_cells = _reason_in_cells(column, reading, part)
        if reason := reason_to_withhold(header, part.layout, settings, by_content=in_cells):
            part.withheld[header] = reason
            continue
        name = FURTHER + header
        name = f"{name} {column.position + 1}" if name in further else name
        # No feature reads a deal's, so an ambiguous date there is not worth a refusal.
        further[name] = column.cells if is_deals else reader.standardised(column.cells)
        part.further.append(name.removeprefix(FURTHER))
    return further


def _reason_in_cells(column: Column, reading: Reading, part: Part) -> str | None:
    is_ending = any(column.position in reading.positions.get(name, ()) for name in _ENDINGS)
    # The leak guard knows the usual headers, and `points` may read them.
    is_usual = part.layout.key(column.header) in part.layout.header_keys.get("status", ())
    if is_ending and not is_usual:
        return "a record of the outcome"
    if column.kind == "phone":
        return "a way to reach a person"
    if reading.table == "opportunities" and column.position not in reading.lent:
        is_text = column.kind in ("text", "address") and not column.is_flag
        is_short = column.values.str.len_chars().le(_LONGEST_CATEGORY).all()
        if is_text and (column.says(_OF_A_PERSON) or not (column.is_choice and is_short)):
            return "free text, or about a person"
    return "a person's name" if reading.table == "leads" and _is_name(column, reading) else None


def _is_name(column: Column, reading: Reading) -> bool:
    if is_personal_name(column.header):
        return True
    email = reading.column_of("email") if reading.is_native else None
    return bool(email and column.names_people_at(email) and column in reading.unused)
