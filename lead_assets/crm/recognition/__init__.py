"""Works out what each sheet is: by org.yaml, then by its headers, and then by its content."""

from lead_assets.crm.files.sheet import Sheet
from lead_assets.crm.recognition import consent_files, look_ups, other_files
from lead_assets.crm.recognition.by_headers import absent_fields, match_headers
from lead_assets.crm.recognition.fields import find_fields
from lead_assets.crm.recognition.id_spaces import separate_ids
from lead_assets.crm.recognition.links import translate_links
from lead_assets.crm.recognition.people_files import settle_people
from lead_assets.crm.recognition.reading import IGNORED, Reading, of_table
from lead_assets.crm.recognition.survey import Survey
from lead_assets.crm.systems import native
from lead_assets.errors import InputError
from lead_assets.settings import Settings

# Each may give an unread sheet its table. Deals may be known by their links to accounts, and
# accounts by the links from deals.
_BY_CONTENT = (
    other_files.settle_deals,
    other_files.settle_accounts,
    other_files.settle_deals,
    other_files.settle_statuses,
    consent_files.settle_consent_table,
    other_files.settle_log,
    look_ups.lend_columns,
)


def recognise(sheets: list[Sheet], settings: Settings) -> Survey:
    readings = _by_headers(sheets, settings)
    survey = Survey(readings, settings)
    consent_files.settle_named_lists(survey)
    settle_people(survey)
    consent_files.settle_named_lists(survey)  # One that gives ids needs the people to be known.
    for accounts in of_table(readings, "accounts"):
        survey.find_key(accounts)
    for settle in _BY_CONTENT:
        for reading in survey.unread:
            if not survey.is_side_table(reading):
                settle(survey, reading)
    look_ups.lend_statuses(survey)
    for reading in of_table(readings, *native.BY_TABLE):
        table = reading.table or ""
        reading.adopt(find_fields(reading, table, reading.positions, readings, settings))
        _refuse_incomplete(reading)
    translate_links(readings)
    separate_ids(readings, settings)
    return survey


def _by_headers(sheets: list[Sheet], settings: Settings) -> list[Reading]:
    readings = [Reading(sheet) for sheet in sheets]
    for reading, match in zip(readings, match_headers(sheets, settings), strict=True):
        reading.is_declared = settings.of_file(reading.name) is not None
        if match:
            reading.layout, reading.positions = match.layout, match.positions
            reading.is_by_headers = match.fits and not reading.is_declared
            reading.absent = absent_fields(reading.name, reading.table, settings)
        elif reading.is_declared:
            reading.role = IGNORED
    return readings


def _refuse_incomplete(reading: Reading) -> None:
    """Of a sheet that org.yaml gives a table. Deals need nothing, and a log needs no type."""
    if not (reading.layout and reading.is_declared and reading.sheet.rows.height):
        return
    missing = reading.layout.missing({*reading.positions, "type"})
    if missing and reading.table != "opportunities":
        raise InputError(
            f"{reading.name} is read as {reading.table}, but has no column for "
            f"{' and none for '.join(missing)}. Name yours in its entry under `files` in "
            f"org.yaml, as in `columns: {{{missing[0].split()[0]}: Header}}`."
        )
