"""Opens and recognises an org's files, and maps each onto its staging table."""

from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl

from lead_assets.crm import suppression
from lead_assets.crm.extraction import Part, extract
from lead_assets.crm.files.formats import read_sheets
from lead_assets.crm.files.sheet import Sheet
from lead_assets.crm.recognition import known_header_keys, recognise
from lead_assets.crm.systems import native, salesforce
from lead_assets.settings import Settings


@dataclass(frozen=True)
class Source:
    """One table of one file."""

    path: Path
    sheet: Sheet
    understood_as: str
    part: Part | None


@dataclass(frozen=True)
class Sources:
    tables: list[Source]
    suppression_lists: list[Sheet]
    suppressed: suppression.Suppressed

    def parts(self) -> list[Part]:
        """Without the suppressed people."""
        parts = [source.part for source in self.tables if source.part]
        if not self.suppressed:
            return parts
        return [suppression.without(part, self.suppressed) for part in parts]


@dataclass(frozen=True)
class Traces:
    """Where the people on the suppression list are."""

    lead_ids: list[str]
    addresses: list[str]
    files: list[Path]
    """The user's own files that still hold one of them, the list itself apart."""


def read_sources(folder: Path, files: list[Path], settings: Settings) -> Sources:
    known = known_header_keys(settings)
    paths, sheets, lists = [], [], []
    for path in sorted(files):
        name = path.relative_to(folder).as_posix()
        if suppression.is_suppression_list(name):
            lists += read_sheets(path, name, known, settings.encoding, may_be_empty=True)
            continue
        for sheet in read_sheets(path, name, known, settings.encoding):
            paths.append(path)
            sheets.append(sheet)
    matches = recognise(sheets, settings)
    people_systems = {m.layout.system for m in matches if m.fits and m.layout.table == "leads"}
    # These CRMs each number their people from 1.
    numbering = people_systems - {native.SYSTEM, salesforce.SYSTEM}
    tables = []
    for path, sheet, match in zip(paths, sheets, matches, strict=True):
        part = extract(sheet, match, settings) if match.fits and match.layout.table else None
        if part and len(numbering) > 1 and part.layout.system in numbering:
            part = _with_system_in_ids(part)
        tables.append(Source(path, sheet, match.describe(), part))
    parts = [source.part for source in tables if source.part]
    return Sources(tables, lists, suppression.find_people(lists, parts, settings))


def find_suppressed(folder: Path, files: list[Path], settings: Settings) -> Traces:
    sources = read_sources(folder, files, settings)
    people = sources.suppressed
    holding = {
        s.path for s in sources.tables if people and suppression.holds(s.sheet, s.part, people)
    }
    return Traces(people.lead_ids, people.addresses, sorted(holding))


def _with_system_in_ids(part: Part) -> Part:
    """`12` becomes `Marketo:12`, wherever it is a person's id."""
    if part.layout.table == "accounts":
        return part
    ids = pl.selectors.by_name("lead_id", "lead_ids", "merged_ids", require_all=False)
    prefixed = ids.str.replace_all(r"\d+", f"{part.layout.system}:$0")
    return replace(part, rows=part.rows.with_columns(prefixed))
