"""Keeps apart the ids of tables that each number their records from 1."""

import re
from pathlib import PurePosixPath

import polars as pl

from lead_assets.crm.addresses import firm_initials
from lead_assets.crm.cells.times import parse_times
from lead_assets.crm.headers import header_key
from lead_assets.crm.ids import clean_ids, with_prefix
from lead_assets.crm.recognition.columns import ID_WORDS, Column
from lead_assets.crm.recognition.links import REFERENCES
from lead_assets.crm.recognition.reading import Reading, of_table
from lead_assets.crm.staging import KEYS
from lead_assets.crm.systems import NUMBERING_FROM_ONE
from lead_assets.crm.withholding import is_personal_name
from lead_assets.errors import InputError
from lead_assets.settings import Settings, guessed_lines

# What two versions of one record nearly always agree on. To differ on the first is telling by
# itself, and on any other only beside a second.
_IDENTIFYING = {
    "leads": ("email", "created_at", "company"),
    "accounts": ("name", "website", "created_at"),
    "opportunities": ("created_at", "lead_id", "account_id", "deal_name"),
    "activities": ("occurred_at", "type"),
}
# An id this long is not counted from 1.
_LONGEST_COUNTED = 14
# These hold other ids of the record's own table.
_OWN_IDS = ("merged_ids", "merged_into")
_IDS_COMPARED, _FEW_IDS = 200, 3

Space = list[Reading]


def separate_ids(readings: list[Reading], settings: Settings) -> None:
    """Where ids could clash, `12` becomes `Contacts:12`, in its file and in every link to it."""
    for table in _IDENTIFYING:
        spaces = _spaces([each for each in of_table(readings, table) if each.key], table)
        prefixes = _prefixes(spaces, table)
        if not any(prefixes):
            continue
        changes = []
        for reading in readings:
            own = next((at for at, space in enumerate(spaces) if reading in space), None)
            for name, positions in reading.positions.items():
                is_own = own is not None and name in (KEYS[table], *_OWN_IDS)
                is_logged = name == "merged_ids" and (table, reading.table) == (
                    "leads",
                    "activities",
                )
                if is_own or is_logged or REFERENCES.get(name) == table:
                    for column in (reading.columns[at] for at in positions):
                        at = own if is_own else _space_of(column, reading, spaces, settings)
                        changes.append((reading, column, prefixes[at or 0]))
        for reading, column, prefix in changes:
            if prefix:
                ids = clean_ids(column.cells, reading.name)
                reading.put(with_prefix(ids, prefix), column.position)
        for space, prefix in zip(spaces, prefixes, strict=True):
            for reading in space if prefix else ():
                reading.evidence.append(
                    f"Another file numbers its {table} alike, so ids here begin with {prefix}:"
                )


def _system(reading: Reading) -> str:
    return reading.layout.system if reading.layout else ""


def _spaces(readings: list[Reading], table: str) -> list[Space]:
    """Files that are exports of one table. Leads come before contacts."""
    spaces: list[Space] = []

    def rank(reading: Reading) -> tuple:
        is_lead = reading.is_called("lead") or bool(reading.key and reading.key.says("lead"))
        return reading.is_native, not is_lead, reading.name

    for reading in sorted(readings, key=rank):
        headers = set(reading.sheet.headers)
        nearest = sorted(spaces, key=lambda space: len(headers ^ set(space[0].sheet.headers)))
        for space in nearest:
            if not _clash(reading, max(space, key=lambda each: each.sheet.rows.height), table):
                space.append(reading)
                break
        else:
            spaces.append([reading])
    return spaces


def _prefixes(spaces: list[Space], table: str) -> list[str]:
    """The first table keeps its ids, unless it is one of two CRMs that number from 1."""
    systems = [_system(space[0]) for space in spaces]
    numbering = NUMBERING_FROM_ONE.intersection(systems) if table == "leads" else set()
    prefixes: list[str] = []
    for space, system in zip(spaces, systems, strict=True):
        if len(numbering) > 1 and system in numbering and system not in prefixes:
            prefixes.append(system)
            continue
        # Without its digits, a name stays the same from one export to the next.
        name = re.sub(r"[\W\d_]+", "_", PurePosixPath(space[0].name).stem).strip("_") or table
        name += str(len(prefixes)) * (name in prefixes)
        prefixes.append(name if prefixes else "")
    return prefixes


def _clash(one: Reading, other: Reading, table: str) -> bool:
    """Whether records with the same id are plainly not the same records."""
    systems = {_system(one), _system(other)}
    if table == "leads" and len(systems & NUMBERING_FROM_ONE) > 1:
        return True
    if not (one.key and other.key) or (one.layout is other.layout and not one.is_native):
        return False
    shared = other.key.cells.filter(other.key.cells.is_in(one.key.values.implode()))
    shared = (
        shared.filter(shared.str.len_chars() <= _LONGEST_COUNTED)
        .unique()
        .sort()
        .head(_IDS_COMPARED)
    )
    if shared.is_empty():
        return False
    ours, theirs = _facts(one, table, shared), _facts(other, table, shared)
    names = [name for name in ours.columns if name in theirs.columns]
    # What a whole list has in common, such as the day it was loaded, shows nothing.
    is_general = [n for n in names if len(shared) >= _FEW_IDS and ours[n].n_unique() == 1]
    names = [name for name in names if name not in is_general] or names
    is_update = any(
        "modified_at" in r.positions and "created_at" not in r.positions for r in (one, other)
    )
    if not names or is_update:
        return False
    agreement = pl.DataFrame({name: ours[name] == theirs[name] for name in names})
    if names == ["email"]:  # A corrected address keeps its mailbox or its domain.
        halves = (
            ours["email"].str.extract(p) == theirs["email"].str.extract(p)
            for p in ("(.*)@", "@(.*)")
        )
        agreement = pl.select(email=pl.any_horizontal(halves))
    is_telling = _IDENTIFYING[table][0] in names and len(shared) >= _FEW_IDS
    differing = pl.sum_horizontal(~pl.all()) >= (1 if is_telling else 2)
    strangers = agreement.select(differing & ~pl.any_horizontal(pl.all()).fill_null(False))
    return 2 * strangers.to_series().sum() > len(shared)


def _facts(reading: Reading, table: str, ids: pl.Series) -> pl.DataFrame:
    """For each of the ids, what identifies its record, without what differs between spellings."""
    assert reading.key
    at = reading.key.cells.is_in(ids.implode()).arg_true()
    found = reading.key.cells.gather(at)
    is_first = found.is_first_distinct()
    rows = ids.replace_strict(found.filter(is_first), at.filter(is_first))
    columns = {name: each for name in _IDENTIFYING[table] if (each := reading.column_of(name))}
    if table == "leads":
        columns |= {header_key(c.header): c for c in reading.columns if is_personal_name(c.header)}
    facts = {}
    for name, column in columns.items():
        cells = column.cells.gather(rows).str.to_lowercase()
        if name.endswith("_at"):
            cells = parse_times(column.cells.gather(rows)).dt.date()
        elif name in ("company", "name", "website") and (table, name) != ("leads", "name"):
            cells = pl.select(
                firm_initials(pl.lit(cells).str.replace(r"^(\w+://)?(www\.)?", ""))
            ).to_series()
        facts[name] = cells
    return pl.DataFrame(facts)


def _space_of(column: Column, reading: Reading, spaces: list[Space], settings: Settings) -> int:
    """The table that a link leads to: as org.yaml, its system, its header or its values say."""
    given = settings.of_file(reading.name)
    noun = re.sub(f"({ID_WORDS})$", "", header_key(column.header))

    def is_given(target: Reading) -> bool:
        return bool(given and given.ids_of and target.name.lower().endswith(given.ids_of.lower()))

    def is_named(target: Reading) -> bool:
        names = (PurePosixPath(target.name).stem, target.key.header if target.key else "")
        return bool(noun) and any(noun.removeprefix("converted") in header_key(n) for n in names)

    def is_held(target: Reading) -> bool:
        return bool(target.key and target.key.fill and target.key.holds(column).all())

    def is_same_system(target: Reading) -> bool:
        return not reading.is_native and _system(target) == _system(reading)

    possible = list(range(len(spaces)))
    for test in (is_given, is_same_system, is_named, is_held):
        possible = [at for at in possible if any(map(test, spaces[at]))] or possible
    if len(possible) == 1 or not column.fill:
        return possible[0]
    first, second = (spaces[at][0].name for at in possible[:2])
    raise InputError(
        f"{first} and {second} give the same ids to different records, and {column.header!r} in "
        f"{reading.name} may mean either. "
        + guessed_lines({"files": {reading.name: {"table": reading.table, "ids_of": first}}})
    )
