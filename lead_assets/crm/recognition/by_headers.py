"""Tells what a sheet is by its headers. Its name only breaks a tie."""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import PurePosixPath

from lead_assets.crm.files.sheet import Sheet
from lead_assets.crm.headers import header_key
from lead_assets.crm.mapping import Layout, Positions, keys
from lead_assets.crm.staging import FIELDS
from lead_assets.crm.systems import LAYOUTS, common, native
from lead_assets.crm.tables import SCHEMAS
from lead_assets.errors import InputError, did_you_mean
from lead_assets.settings import Settings
from lead_assets.settings.reading import Columns, as_list

# What other evidence is worth, beside one shared header.
_NAME_WEIGHT = 1.5
_PREFIX_WEIGHT = 2.5
_MARK_WEIGHT = 0.25
_IDS_SAMPLED = 50


@dataclass(frozen=True)
class Match:
    """How well a sheet fits a layout."""

    layout: Layout
    positions: Positions
    is_marked: bool
    """A header, its ids or its name speak for the layout, and no header against it."""
    strength: float

    @property
    def fits(self) -> bool:
        return self.is_marked and not self.layout.missing(self.positions)


def known_header_keys(settings: Settings) -> set[str]:
    listed = {key for layout in LAYOUTS for ks in layout.header_keys.values() for key in ks}
    named = [settings.columns, *(file.columns for file in settings.files.values())]
    return listed | {header_key(h) for each in named for hs in each.values() for h in as_list(hs)}


def match_headers(sheets: list[Sheet], settings: Settings) -> list[Match | None]:
    """For each sheet the layout that fits best, if any does."""
    _refuse_unused_settings(sheets, settings)
    matches = [_best_match(sheet, settings, []) for sheet in sheets]
    if from_crms := [m.layout for m in matches if m and m.layout.system != native.SYSTEM]:
        matches = [_best_match(sheet, settings, from_crms) for sheet in sheets]
    return matches


def native_match(sheet: Sheet, table: str, settings: Settings) -> Match:
    return _match(sheet, native.BY_TABLE[table], settings, system_is_seen=False)


def named_columns(file: str, table: str | None, settings: Settings) -> dict[str, list[str]]:
    """Field: the headers that org.yaml gives for it in this file."""
    named: dict[str, list[str]] = defaultdict(list)
    for name, headers in settings.columns.items():
        scope, _, field = name.rpartition(".")
        if scope in ("", table):
            named[field] += as_list(headers)
    own = of_file.columns if (of_file := settings.of_file(file)) else {}
    taken = {header for headers in own.values() for header in as_list(headers)}
    shared = {field: hs for field, hs in named.items() if taken.isdisjoint(hs)}
    return shared | {field: as_list(headers) for field, headers in own.items()}


def absent_fields(file: str, table: str | None, settings: Settings) -> set[str]:
    """Those that org.yaml says no column of this file holds."""
    return {name for name, headers in named_columns(file, table, settings).items() if not headers}


def stem_of(sheet: Sheet) -> str:
    return PurePosixPath(sheet.name).name.split(".")[0].lower()


def _best_match(sheet: Sheet, settings: Settings, from_crms: list[Layout]) -> Match | None:
    """`from_crms` are the CRM layouts that the drop's files are seen to have."""
    systems = {layout.system for layout in from_crms if layout.table}
    matches = [_match(sheet, layout, settings, layout.system in systems) for layout in LAYOUTS]
    fitting = [match for match in matches if match.fits]
    if declared := settings.of_file(sheet.name):
        if declared.table not in native.BY_TABLE:
            return None
        fitting = [match for match in fitting if match.layout.table == declared.table]
        fitting = fitting or [native_match(sheet, declared.table, settings)]
    else:
        named = named_columns(sheet.name, "leads", settings)
        outcomes = map(header_key, [*named.get("converted", ()), *named.get("converted_at", ())])
        if set(outcomes).intersection(map(header_key, sheet.headers)):  # Only people convert.
            fitting = [m for m in fitting if m.layout.table == "leads"] or fitting
        fitting = [match for match in fitting if not _is_doubtful(sheet, match, from_crms)]
    return max(fitting, key=lambda match: match.strength, default=None)


def _is_doubtful(sheet: Sheet, match: Match, from_crms: list[Layout]) -> bool:
    """An id or an address is all that our own leads and accounts need. But a log with unknown
    headers has one too, as do a CRM's tables of users and tickets."""
    layout = match.layout
    if layout.system != native.SYSTEM or layout.table not in ("leads", "accounts"):
        return False
    if match.positions.keys() & {"converted", "converted_at"}:
        return False
    if stem_of(sheet).startswith(layout.table):
        return False
    beside_crm = any(other.table == "leads" for other in from_crms)
    if beside_crm or re.search(native.LOG_NAMES, stem_of(sheet)):
        return True
    key = match.positions.get(SCHEMAS[layout.table].key[0])
    if not key or match.positions.keys() & {"modified_at", "version_at", "is_current"}:
        return False
    ids = sheet.column(key[0]).drop_nulls()
    return 2 * ids.hash().n_unique() <= len(ids) > 0


def _locate(sheet: Sheet, layout: Layout, settings: Settings) -> tuple[Positions, set[str]]:
    """Where each field is, and the keys of the headers as org.yaml has renamed them."""
    wanted = dict(layout.header_keys)
    fields = FIELDS.get(layout.table or "", {})
    if layout.table in ("leads", "accounts"):  # These may have any native column too.
        schema = SCHEMAS[layout.table]
        wanted |= {name: [header_key(name)] for name in schema.columns if name not in wanted}
    if "deleted" in fields:
        wanted |= {name: [*wanted.get(name, ()), *keys(hs)] for name, hs in common.LOADERS.items()}
    named = named_columns(sheet.name, layout.table, settings)
    # A CRM's file may be given any column that a native one may.
    ours = native.BY_TABLE[layout.table].columns if layout.table in native.BY_TABLE else {}
    named = {name: hs for name, hs in named.items() if name in wanted or name in ours}
    positions: Positions = defaultdict(list)
    by_key: dict[str, list[int]] = defaultdict(list)
    for name, headers in named.items():
        for key in map(header_key, headers):
            for at in (at for at, h in enumerate(sheet.headers) if header_key(h) == key):
                positions[name].append(at)
    taken = {at for columns in positions.values() for at in columns}
    for position, header in enumerate(sheet.headers):
        if position not in taken:
            by_key[layout.key(header)].append(position)
    present = set(by_key)
    if layout.system == native.SYSTEM:
        present |= set(map(header_key, positions))
    # The layout's own fields choose first, and no column is read twice. A header that stands
    # twice, as where a contact's company follows it, fills the blanks of the first.
    for name, header_keys in wanted.items():
        is_free = name not in positions and named.get(name) != []
        if is_free and (columns := [at for key in header_keys for at in by_key.pop(key, ())]):
            positions[name] = columns
    return dict(positions), present


def _match(sheet: Sheet, layout: Layout, settings: Settings, system_is_seen: bool) -> Match:
    positions, present = _locate(sheet, layout, settings)
    own = {name: columns for name, columns in positions.items() if name in layout.columns}
    own_headers = [sheet.headers[at].lower() for columns in own.values() for at in columns]
    is_named = bool(layout.file_names and re.search(layout.file_names, stem_of(sheet)))
    prefix_vote = _id_prefix_vote(sheet, layout, own)
    has_mark = (
        any(present.issuperset(together) for together in layout.mark_keys)
        or (layout.is_plain and system_is_seen)
        or any(header.startswith(layout.header_prefixes) for header in own_headers)
    )
    is_marked = has_mark or prefix_vote > 0 or (is_named and len(own) > 1)
    strength = len(own) + _NAME_WEIGHT * is_named + _PREFIX_WEIGHT * prefix_vote
    if layout.system != native.SYSTEM and has_mark:
        strength += _MARK_WEIGHT + _NAME_WEIGHT * layout.is_plain
    return Match(layout, positions, is_marked and present.isdisjoint(keys(layout.unless)), strength)


def _id_prefix_vote(sheet: Sheet, layout: Layout, positions: Positions) -> int:
    """1 if most ids have the layout's prefix, -1 if most lack it, and 0 with nothing to go by."""
    if not layout.id_prefix or not (columns := positions.get(next(iter(layout.columns)))):
        return 0
    ids = sheet.column(columns[0]).head(_IDS_SAMPLED).drop_nulls()
    if ids.is_empty():
        return 0
    pattern = rf"^{layout.id_prefix}[0-9A-Za-z]{{12}}([A-Za-z0-5]{{3}})?$"
    return 1 if 2 * ids.str.contains(pattern).sum() > len(ids) else -1


def _refuse_unused_settings(sheets: list[Sheet], settings: Settings) -> None:
    """Every entry must name a native column, and a header that its files have."""
    layouts = native.BY_TABLE.values()
    fields = {name for layout in layouts for name in (*layout.columns, *common.LOADERS)}
    fields |= {f"{layout.table}.{name}" for layout in layouts for name in layout.columns}
    headers = [header for sheet in sheets for header in sheet.headers]
    _refuse_unused_columns(settings.columns, fields, headers, "no file has")
    for sheet in sheets:
        if (given := settings.of_file(sheet.name)) and given.table in native.BY_TABLE:
            fields = {*native.BY_TABLE[given.table].columns, *common.LOADERS}
            _refuse_unused_columns(given.columns, fields, sheet.headers, f"{sheet.name} lacks")


def _refuse_unused_columns(
    columns: Columns, fields: set[str], headers: list[str], lacking: str
) -> None:
    present = set(map(header_key, headers))
    for name in columns:
        if name not in fields:
            raise InputError(
                f"org.yaml: `columns` has {name!r}, which is not a native column. The native name "
                f"comes first, as in `converted: y`.{did_you_mean(name, sorted(fields))}"
            )
        given = as_list(columns[name])
        if given and present.isdisjoint(map(header_key, given)):
            raise InputError(
                f"org.yaml: `columns` gives {given[0]!r} for {name}, but {lacking} that header."
                + did_you_mean(given[0], headers)
            )
