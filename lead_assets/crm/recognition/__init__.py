"""Works out what each sheet is: by org.yaml, then by its headers, and then by its content."""

from lead_assets.crm.files.sheet import Sheet
from lead_assets.crm.recognition.by_content import Survey
from lead_assets.crm.recognition.by_headers import match_headers, named_columns
from lead_assets.crm.recognition.fields import find_fields
from lead_assets.crm.recognition.id_spaces import separate_ids
from lead_assets.crm.recognition.links import translate_links
from lead_assets.crm.recognition.look_ups import lend_columns
from lead_assets.crm.recognition.reading import IGNORED, Reading
from lead_assets.crm.systems import native
from lead_assets.errors import InputError
from lead_assets.settings import Settings


def recognise(sheets: list[Sheet], settings: Settings) -> Survey:
    readings = [Reading(sheet) for sheet in sheets]
    for reading, match in zip(readings, match_headers(sheets, settings), strict=True):
        given = settings.of_file(reading.name)
        reading.is_declared = given is not None
        if match:
            reading.layout, reading.positions = match.layout, match.positions
            reading.is_by_headers = match.fits and not given
            named = named_columns(reading.name, reading.table, settings)
            reading.absent = {name for name, headers in named.items() if not headers}
        elif given:
            reading.role = IGNORED

    survey = Survey(readings, settings)
    survey.settle()
    lend_columns(survey)
    for reading in readings:
        if reading.layout and (table := reading.table or "") in native.BY_TABLE:
            reading.adopt(find_fields(reading, table, reading.positions, readings, settings))
            # The name of a log can stand for the type of all its rows.
            missing = reading.layout.missing({*reading.positions, "type"})
            if missing and reading.is_declared and table != "opportunities":
                raise InputError(
                    f"{reading.name} has no column for {' and none for '.join(missing)}. Name "
                    f"yours in its `columns` in org.yaml, as in `{missing[0].split()[0]}: Header`."
                )
    translate_links(readings)
    separate_ids(readings, settings)
    return survey
