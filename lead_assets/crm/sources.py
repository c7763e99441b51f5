"""Opens and recognises an org's files, and maps each onto its staging table."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from lead_assets.crm import suppression
from lead_assets.crm.asking.proposal import Proposal
from lead_assets.crm.asking.questions import Parts, ask
from lead_assets.crm.extraction import extract
from lead_assets.crm.extraction.part import Part
from lead_assets.crm.files.formats import read_sheets
from lead_assets.crm.files.sheet import Sheet
from lead_assets.crm.recognition import recognise
from lead_assets.crm.recognition.by_headers import known_header_keys
from lead_assets.crm.recognition.reading import Reading
from lead_assets.crm.recognition.survey import Survey
from lead_assets.crm.suppression_lists import is_suppression_list
from lead_assets.errors import InputError
from lead_assets.settings import SETTINGS_FILE, Settings, is_settings_file, settings_path

# What unload jobs leave beside their files.
_MARKERS = ("_SUCCESS", ".gitkeep")


@dataclass(frozen=True)
class Source:
    """One table of one file."""

    path: Path
    reading: Reading
    part: Part | None


@dataclass(frozen=True)
class Sources:
    tables: list[Source]
    suppression_lists: list[Sheet]
    suppressed: suppression.Suppressed
    proposal: Proposal

    def parts(self) -> list[Part]:
        """Without the suppressed people."""
        parts = [source.part for source in self.tables if source.part]
        if not self.suppressed:
            return parts
        return [suppression.without(part, self.suppressed) for part in parts]

    def files_that_hold_suppressed(self) -> list[Path]:
        """The user's own files, the list itself apart."""
        people = self.suppressed
        return sorted(
            {
                s.path
                for s in self.tables
                if people and suppression.holds(s.reading.sheet, s.part, people)
            }
        )


def read_sources(folder: Path, files: list[Path], settings: Settings) -> Sources:
    known, is_list = known_header_keys(settings), partial(is_suppression_list, settings=settings)
    paths, sheets, lists, warnings = [], [], [], []
    for path in sorted(files):
        name = path.relative_to(folder).as_posix()
        if is_settings_file(path.name):
            warnings += _about_settings_file(folder, name)
            continue
        if (given := settings.of_file(name)) and given.table == "ignored":
            found = [Sheet.none(name)]  # It is not opened, so it cannot fail the run.
        else:
            found = read_sheets(path, name, known, settings.encoding, is_list)
        for sheet in found:
            if sheet.headers and is_list(sheet.name):
                lists.append(sheet)
            elif is_list(sheet.name):
                raise InputError(
                    f"{sheet.name} is a suppression list that cannot be read. Save it as "
                    "text, CSV or XLSX."
                )
            else:
                paths.append(path)
                sheets.append(sheet)

    survey, parts = _understand(sheets, settings)
    proposal = ask(survey, parts, partial(_understand, sheets))
    proposal.warnings += warnings
    for reading in survey.readings:
        if reading.is_unread and not reading.columns and not reading.name.endswith(_MARKERS):
            proposal.warnings.append(f"{reading.name} is not a table, so it is not read.")
            proposal.guess_file(reading, "ignored")
    _refuse_missing_files(settings, [sheet.name for sheet in (*sheets, *lists)], files, folder)
    tables = [
        Source(path, reading, parts.get(reading))
        for path, reading in zip(paths, survey.readings, strict=True)
    ]
    return Sources(
        tables, lists, suppression.find_people(lists, list(parts.values()), settings), proposal
    )


def read_suppressed(folder: Path, files: list[Path], settings: Settings) -> suppression.Suppressed:
    """Those on the lists alone, without the other ids and addresses that the exports give them."""
    is_list = partial(is_suppression_list, settings=settings)
    names = {path: path.relative_to(folder).as_posix() for path in files}
    lists = [
        sheet
        for path, name in names.items()
        if is_list(name)
        for sheet in read_sheets(path, name, (), settings.encoding, is_list)
    ]
    return suppression.find_people(lists, [], settings)


def _understand(sheets: list[Sheet], settings: Settings) -> tuple[Survey, Parts]:
    survey = recognise(sheets, settings)
    return survey, {each: extract(each, settings) for each in survey.readings if each.table}


def _about_settings_file(folder: Path, name: str) -> list[str]:
    if name == SETTINGS_FILE:
        return []
    if folder / name == settings_path(folder):
        return [f"{name} is read as the settings. Rename it {SETTINGS_FILE}."]
    return [f"{name} is not read. The settings are in {SETTINGS_FILE}, at the top of the drop."]


def _refuse_missing_files(
    settings: Settings, sheets: list[str], files: list[Path], folder: Path
) -> None:
    """A file that was renamed would otherwise take its outcomes or its refusals with it."""
    names = [*sheets, *(path.relative_to(folder).as_posix() for path in files)]
    used = {settings.file_pattern(name) for name in names}
    for pattern, given in settings.files.items():
        if pattern not in used and given.table != "ignored":
            raise InputError(
                f"org.yaml: `files` has {pattern!r}, which fits no file in the drop. Correct the "
                "name, in which `*` stands for anything, or put the file back."
            )
