"""Tells what each sheet is by its headers. Its name only breaks a tie."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from lead_assets.crm.files.sheet import Sheet
from lead_assets.crm.headers import header_key
from lead_assets.crm.mapping import Layout, keys
from lead_assets.crm.systems import LAYOUTS, native
from lead_assets.crm.tables import SCHEMAS
from lead_assets.errors import InputError, did_you_mean
from lead_assets.settings import Settings

# What other evidence is worth, beside one shared header.
_NAME_WEIGHT = 1.5
_PREFIX_WEIGHT = 2.5
_MARK_WEIGHT = 0.25
_IDS_SAMPLED = 50

# Field: the sheet's columns that hold it, best first.
Positions = dict[str, list[int]]


@dataclass(frozen=True)
class Match:
    """How well a sheet fits a layout."""

    layout: Layout
    positions: Positions
    missing: list[str]
    is_named: bool
    fits: bool
    strength: float

    def describe(self) -> str:
        if self.fits:
            return self.layout.title + ("" if self.layout.table else " (not needed)")
        if not self.positions and not self.is_named:
            return "not understood: no header is known"
        nearest = f"not understood: nearest is {self.layout.title}"
        if self.missing:
            return f"{nearest}, but it lacks {' and '.join(self.missing)}"
        is_ours = self.layout.system == native.SYSTEM
        return f"{nearest} (if it is that, name it {self.layout.name}.csv)" if is_ours else nearest


def known_header_keys(settings: Settings) -> set[str]:
    listed = {key for layout in LAYOUTS for ks in layout.header_keys.values() for key in ks}
    return listed | {header_key(h) for name in settings.columns for h in settings.headers_of(name)}


def recognise(sheets: list[Sheet], settings: Settings) -> list[Match]:
    """For each sheet the layout that fits best, or failing that the nearest."""
    _refuse_unused_columns(settings, [header for sheet in sheets for header in sheet.headers])
    matches = [_best_match(sheet, settings, []) for sheet in sheets]
    if from_crms := [m.layout for m in matches if m.fits and m.layout.system != native.SYSTEM]:
        matches = [_best_match(sheet, settings, from_crms) for sheet in sheets]
    for sheet, match in zip(sheets, matches, strict=True):
        if match.missing and _stem(sheet) == match.layout.table and sheet.headers:
            raise InputError(
                f"{sheet.name} has no column for {' and none for '.join(match.missing)}. Name "
                f"yours in org.yaml, as in `columns: {{{match.missing[0].split()[0]}: Header}}`."
            )
    return matches


def _stem(sheet: Sheet) -> str:
    return PurePosixPath(sheet.name).name.split(".")[0].lower()


def _best_match(sheet: Sheet, settings: Settings, from_crms: list[Layout]) -> Match:
    """`from_crms` are the CRM layouts that the drop's files are seen to have."""
    systems = {layout.system for layout in from_crms if layout.table}
    matches = [_match(sheet, layout, settings, layout.system in systems) for layout in LAYOUTS]
    best = max(matches, key=lambda match: (match.fits, match.strength))
    if best.fits and not _is_doubtful(sheet, best, from_crms):
        return best
    named = [m for m in matches if m.is_named and m.missing and m.layout.system == native.SYSTEM]
    return replace(max(named, key=lambda m: m.strength, default=best), fits=False)


def _is_doubtful(sheet: Sheet, match: Match, from_crms: list[Layout]) -> bool:
    """An id or an address is all that our own leads and accounts need. But a log with unknown
    headers has one too, as do a CRM's tables of users and tickets."""
    layout = match.layout
    if layout.system != native.SYSTEM or layout.table not in ("leads", "accounts"):
        return False
    if _stem(sheet).startswith(layout.table) or match.positions.keys() & {
        "converted",
        "converted_at",
    }:
        return False
    beside_crm = any(other.table == "leads" for other in from_crms)
    if beside_crm or re.search(native.LOG_NAMES, _stem(sheet)):
        return True
    key = match.positions.get(SCHEMAS[layout.table].key[0])
    if not key or "modified_at" in match.positions:
        return False
    ids = sheet.column(key[0]).drop_nulls()
    return 2 * ids.n_unique() <= len(ids) > 0


def _locate(sheet: Sheet, layout: Layout, settings: Settings) -> tuple[Positions, set[str]]:
    """Where each field is, and the keys of the headers as `columns:` has renamed them."""
    # A CRM's people and accounts may have any native column too, beside the CRM's own.
    also = SCHEMAS[layout.table].columns if layout.table in ("leads", "accounts") else {}
    wanted = {name: [header_key(name)] for name in also} | layout.header_keys
    renamed = {
        header_key(header): field
        for name in settings.columns
        for table, _, field in [name.rpartition(".")]
        if table in ("", layout.table)
        for header in settings.headers_of(name)
    }
    chosen: Positions = defaultdict(list)
    by_key: dict[str, int] = {}
    for position, header in enumerate(sheet.headers):
        field = renamed.get(header_key(header))
        if field and field in wanted:
            chosen[field].append(position)
        else:
            by_key.setdefault(layout.key(header), position)
    present = set(by_key)
    if layout.system == native.SYSTEM:
        present |= {header_key(renamed[k]) for k in map(header_key, sheet.headers) if k in renamed}
    positions = {}
    # The layout's own fields choose first, and no column is read twice.
    for name in dict.fromkeys([*layout.columns, *also]):
        listed = [by_key.pop(key) for key in wanted[name] if key in by_key and name not in chosen]
        if columns := chosen.get(name, listed):
            positions[name] = columns
    return positions, present


def _match(sheet: Sheet, layout: Layout, settings: Settings, system_is_seen: bool) -> Match:
    positions, present = _locate(sheet, layout, settings)
    own = {name: columns for name, columns in positions.items() if name in layout.columns}
    own_headers = [sheet.headers[at].lower() for columns in own.values() for at in columns]
    missing = [
        need.replace("|", " or ") for need in layout.needs if not own.keys() & need.split("|")
    ]
    is_named = bool(layout.file_names and re.search(layout.file_names, _stem(sheet)))
    prefix_vote = _id_prefix_vote(sheet, layout, own)
    has_mark = (
        not present.isdisjoint(keys(layout.marks))
        or (layout.is_plain and system_is_seen)
        or any(header.startswith(layout.header_prefixes) for header in own_headers)
    )
    is_marked = has_mark or prefix_vote > 0 or (is_named and len(own) > 1)
    fits = is_marked and not missing and present.isdisjoint(keys(layout.unless))
    strength = len(own) + _NAME_WEIGHT * is_named + _PREFIX_WEIGHT * prefix_vote
    if layout.system != native.SYSTEM and has_mark:
        strength += _MARK_WEIGHT + _NAME_WEIGHT * layout.is_plain
    return Match(layout, positions, missing, is_named, fits, strength)


def _id_prefix_vote(sheet: Sheet, layout: Layout, positions: Positions) -> int:
    """1 if most ids have the layout's prefix, -1 if most lack it, and 0 with nothing to go by."""
    if not layout.id_prefix or not (columns := positions.get(next(iter(layout.columns)))):
        return 0
    ids = sheet.column(columns[0]).head(_IDS_SAMPLED).drop_nulls()
    if ids.is_empty():
        return 0
    pattern = rf"^{layout.id_prefix}[0-9A-Za-z]{{12}}([A-Za-z0-5]{{3}})?$"
    return 1 if 2 * ids.str.contains(pattern).sum() > len(ids) else -1


def _refuse_unused_columns(settings: Settings, headers: list[str]) -> None:
    """Every entry of `columns:` must name a native column, and a header that some file has."""
    fields = {name for layout in native.LAYOUTS for name in layout.columns}
    fields |= {f"{layout.table}.{name}" for layout in native.LAYOUTS for name in layout.columns}
    present = set(map(header_key, headers))
    for name in settings.columns:
        if name not in fields:
            raise InputError(
                f"org.yaml: `columns` has {name!r}, which is not a native column. The native name "
                f"comes first, as in `converted: y`.{did_you_mean(name, sorted(fields))}"
            )
        given = settings.headers_of(name)
        if given and present.isdisjoint(map(header_key, given)):
            raise InputError(
                f"org.yaml: `columns` gives {given[0]!r} for {name}, but no file has that header."
                + did_you_mean(given[0], headers)
            )
