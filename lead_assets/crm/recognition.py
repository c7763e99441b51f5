"""Tells what a sheet is by its headers. Its name only breaks a tie."""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import PurePosixPath

from lead_assets.crm.files.sheet import Sheet
from lead_assets.crm.headers import header_key
from lead_assets.crm.mapping import Layout, keys
from lead_assets.crm.systems import LAYOUTS, native
from lead_assets.errors import InputError, did_you_mean
from lead_assets.settings import Settings

# A file's name outweighs one shared header, and no more.
_NAME_WEIGHT = 1.5
# An id prefix belongs to one object, so it outweighs any headers.
_PREFIX_WEIGHT = 100
_IDS_SAMPLED = 50


@dataclass(frozen=True)
class Match:
    """How well a sheet fits a layout."""

    layout: Layout
    positions: dict[str, list[int]]
    """Field: the sheet's columns that hold it, best first."""
    missing: list[str]
    is_named: bool
    fits: bool
    strength: float

    def describe(self) -> str:
        if self.fits:
            return self.layout.title + ("" if self.layout.table else " (not needed)")
        if not self.positions and not self.is_named:
            return "not understood: no header is known"
        lacks = f", but it lacks {' and '.join(self.missing)}" if self.missing else ""
        return f"not understood: nearest is {self.layout.title}{lacks}"


def known_header_keys(settings: Settings) -> set[str]:
    listed = {key for layout in LAYOUTS for ks in layout.header_keys.values() for key in ks}
    return listed | {header_key(h) for name in settings.columns for h in settings.headers_of(name)}


def recognise(sheet: Sheet, settings: Settings) -> Match:
    """The layout that fits best, or failing that the nearest."""
    matches = [_match(sheet, layout, settings) for layout in LAYOUTS]
    best = max(matches, key=lambda match: (match.fits, match.strength))
    # An event log with unknown headers has a `lead_id` too, and must not pass for leads.
    if best.layout.system == native.SYSTEM and not best.is_named:
        has_outcome = {"converted", "converted_at"} & best.positions.keys()
        named = [
            m for m in matches if m.is_named and m.layout.system == native.SYSTEM and m.missing
        ]
        if named and best.layout.table in ("leads", "accounts") and not has_outcome:
            best = max(named, key=lambda match: match.strength)
    stem = PurePosixPath(sheet.name).name.split(".")[0].lower()
    if sheet.headers and not best.fits and best.missing and stem == best.layout.name:
        raise InputError(
            f"{sheet.name} has no column for {' or for '.join(best.missing)}. Rename yours, or "
            f"name it in org.yaml, as in `columns: {{{best.missing[0].split()[0]}: Your Header}}`."
        )
    return best


def refuse_unused_columns(settings: Settings, headers: list[str]) -> None:
    """Every entry of `columns:` must name a native column, and a header that some file has."""
    fields = {name for layout in native.LAYOUTS for name in layout.columns}
    fields |= {f"{layout.table}.{name}" for layout in native.LAYOUTS for name in layout.columns}
    present = {header_key(header) for header in headers}
    for name in settings.columns:
        if name not in fields:
            raise InputError(
                f"org.yaml: `columns` has {name!r}, which is not a native column. The native name "
                f"comes first, as in `converted: y`.{did_you_mean(name, sorted(fields))}"
            )
        given = settings.headers_of(name)
        if not present.intersection(map(header_key, given)):
            raise InputError(
                f"org.yaml: `columns` gives {given[0]!r} for {name}, but no file has that header."
                + did_you_mean(given[0], headers)
            )


def _match(sheet: Sheet, layout: Layout, settings: Settings) -> Match:
    chosen = {
        header_key(header): name.rpartition(".")[2]
        for name in settings.columns
        if name.rpartition(".")[0] in ("", layout.table)
        for header in settings.headers_of(name)
    }
    by_key, by_choice = defaultdict(list), defaultdict(list)
    for position, header in enumerate(sheet.headers):
        name = chosen.get(header_key(header))
        if name in layout.columns:
            by_choice[name].append(position)
        else:
            by_key[layout.key(header)].append(position)
    found = {
        name: by_choice.get(name) or [by_key[key][0] for key in wanted if key in by_key]
        for name, wanted in layout.header_keys.items()
    }
    positions = {name: columns for name, columns in found.items() if columns}
    present = set(by_key)
    if layout.system == native.SYSTEM:
        present |= {header_key(chosen[k]) for k in map(header_key, sheet.headers) if k in chosen}

    missing = [
        " or ".join(need.split("|"))
        for need in layout.needs
        if not positions.keys() & need.split("|")
    ]
    file_name = PurePosixPath(sheet.name).name.lower()
    is_named = bool(layout.file_names and re.search(layout.file_names, file_name))
    has_prefix = _has_id_prefix(sheet, layout, positions)
    marks = present.intersection(keys(layout.marks))
    is_marked = bool(marks) or has_prefix or (is_named and len(positions) > 1)
    fits = is_marked and not missing and not present.intersection(keys(layout.unless))
    strength = len(positions) + _NAME_WEIGHT * is_named + _PREFIX_WEIGHT * has_prefix
    return Match(layout, positions, missing, is_named, fits, strength)


def _has_id_prefix(sheet: Sheet, layout: Layout, positions: dict[str, list[int]]) -> bool:
    columns = positions.get(next(iter(layout.columns)))
    if not layout.id_prefix or not columns:
        return False
    ids = sheet.column(columns[0]).head(_IDS_SAMPLED)
    pattern = rf"^{layout.id_prefix}[0-9A-Za-z]{{12}}([A-Za-z0-5]{{3}})?$"
    return 2 * ids.str.contains(pattern).sum() > len(ids)
