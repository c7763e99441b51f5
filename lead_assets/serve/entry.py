"""From a request's names and cells to native columns and typed values, as a file is read."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import polars as pl

from lead_assets.crm.cells.flags import parse_flags
from lead_assets.crm.cells.kinds import NO_VALUE
from lead_assets.crm.cells.reader import CellReader, real_times
from lead_assets.crm.cells.refusals import channels_named, sense_of
from lead_assets.crm.files.sheet import Sheet
from lead_assets.crm.headers import header_key
from lead_assets.crm.ids import clean_ids
from lead_assets.crm.mapping import keys as keys_of
from lead_assets.crm.staging import OPT_OUTS
from lead_assets.crm.systems import LAYOUTS, common, native
from lead_assets.crm.withholding import reason_to_withhold
from lead_assets.errors import InputError, did_you_mean
from lead_assets.identity.tables import PEOPLE
from lead_assets.schema import FLAG, NUMBER, TEXT, TIME
from lead_assets.serve.schemas import Activity, Lead, Refusal, Value
from lead_assets.settings import Settings
from lead_assets.settings.reading import as_list

# The native columns that can be entered. The others are outcomes, or the CRM's bookkeeping.
NATIVE = (
    *("email", "company", "website", "account_id", "title", "industry", "employees", "revenue"),
    *("country", "city", "source", "created_at", *OPT_OUTS),
)
_ACTIVITY_TYPES = {"type": TEXT, "occurred_at": TIME, "asset": TEXT, "value": NUMBER}
# What a header stands for if a file may have it, and it is never read.
_UNUSED = ""
_REMEMBERED_CELLS = 2**12
_EXAMPLES = {
    NUMBER: "a number, such as 1200",
    TIME: "a date, such as 2025-03-31 or 2025-03-31T14:30:00Z",
    FLAG: "yes or no",
}


@dataclass(frozen=True)
class Entry:
    lead_id: str | None
    values: dict[str, Any]
    """By column of `people`. Blanks are left out."""
    activities: list[dict[str, Any]]
    places: dict[str, str]
    """Column: where the request gave it."""
    unused: list[str]
    """Fields that are never read, such as outcomes and personal names."""


def header_of(column: str, columns: Collection[str]) -> str:
    """The user's own name for a column, which gained an underscore if it was taken."""
    bare = column.rstrip("_")
    return bare if bare and bare not in (*columns, *NATIVE) else column


class EntryReader:
    def __init__(self, people: pl.DataFrame, withheld: Collection[str], settings: Settings) -> None:
        self._settings = settings
        self._types = {name: people.schema[name] for name in (*NATIVE, *PEOPLE.extras(people))}
        self._by_key = _columns_by_key(self._types, withheld, settings)
        # One lead cannot show its conventions as a file does: they are the settings', or JSON's.
        nothing = pl.DataFrame(schema={"0": TEXT, "line": pl.Int64, "overflows": FLAG})
        self._cells = CellReader(Sheet("The request", [], nothing), settings)
        # Reading a cell takes milliseconds, and cells repeat.
        self._value = lru_cache(_REMEMBERED_CELLS, typed=True)(self._read_value)

    def read(self, lead: Lead) -> Entry:
        values: dict[str, Any] = {}
        places: dict[str, str] = {}
        unused = []
        for name, cell in lead.fields.items():
            place, column = f"fields.{name}", self._column(name)
            if column == _UNUSED:
                unused.append(name)
            elif (value := self._value(place, column, cell)) is not None:
                if column in places and column not in OPT_OUTS:
                    raise Refusal(place, f"It is the same field as {places[column]}.")
                # Of two ways to refuse a channel, either one does.
                values[column] = values.get(column) or value
                places[column] = place
        if "email" in values:
            values["email"] = values["email"].lower()
        lead_id = self._id("lead_id", lead.lead_id)
        return Entry(lead_id, values, self._activities(lead.activities), places, unused)

    def _column(self, name: str) -> str:
        column = name if name in self._types else self._by_key.get(header_key(name))
        if column == "lead_id":
            raise Refusal(f"fields.{name}", "Give the id as `lead_id`, beside `fields`.")
        if column is None and sense_of(name) in ("refuses", "permits"):
            channels = channels_named(name)
            # Any other answer, such as the date of a bounce, is known from the drop.
            is_plain = (
                sense_of(name) == "refuses"
                and len(channels) == 1
                and not re.search("(?i)date|time|reason|_at$", name)
            )
            return channels[0] if is_plain else _UNUSED
        if column is None and reason_to_withhold(name, native.LAYOUTS[0], self._settings):
            return _UNUSED
        if column is None:
            hint = did_you_mean(name, (header_of(each, self._types) for each in self._types))
            raise Refusal(f"fields.{name}", f"The org's leads have no such column.{hint}")
        return column

    def _read_value(self, place: str, column: str, cell: Value) -> Any:
        if column == "account_id":
            return self._id(place, cell)
        if self._types[column] == TEXT and column not in NATIVE and isinstance(cell, str):
            try:
                return self._cells.standardised(pl.Series([cell])).item()
            except InputError:  # Text that only looks like a date is a category like any other.
                return cell
        return self._typed({place: cell}, self._types[column], column in ("employees", "revenue"))[
            0
        ]

    def _id(self, place: str, cell: Value) -> str | None:
        try:
            return clean_ids(pl.Series([_text(cell)], dtype=TEXT), place).item()
        except InputError:
            raise Refusal(place, "A spreadsheet has rounded this id.") from None

    def _activities(self, activities: list[Activity]) -> list[dict[str, Any]]:
        columns = [
            self._typed(
                {f"activities.{at}.{name}": getattr(a, name) for at, a in enumerate(activities)},
                dtype,
            )
            for name, dtype in _ACTIVITY_TYPES.items()
        ]
        return [dict(zip(_ACTIVITY_TYPES, row, strict=True)) for row in zip(*columns, strict=True)]

    def _typed(self, cells: dict[str, Value], dtype: pl.DataType, whole: bool = False) -> list[Any]:
        """The values of one column, whose cells are given by their places."""
        texts = list(map(_text, cells.values()))
        if dtype == TEXT or not any(texts):
            return texts
        if dtype == NUMBER and not any(isinstance(cell, str | bool) for cell in cells.values()):
            return [None if cell is None else float(cell) for cell in cells.values()]
        try:
            values = self._parse(pl.Series(texts, dtype=TEXT), dtype, whole).to_list()
        except InputError:
            # Only dates can be ambiguous. Those written with the year first never are.
            place = next(at for at, cell in cells.items() if re.match(r"\D*\d\d?\D", str(cell)))
            raise Refusal(
                place, "The day or the month may come first. Write it as 2025-03-31."
            ) from None
        for place, text, value in zip(cells, texts, values, strict=True):
            if value is None and text is not None and not re.match(NO_VALUE, text):
                raise Refusal(place, f"It must be {_EXAMPLES[dtype]}.")
        return values

    def _parse(self, cells: pl.Series, dtype: pl.DataType, whole: bool) -> pl.Series:
        if dtype == TIME:
            return real_times(self._cells.times(cells))
        return parse_flags(cells) if dtype == FLAG else self._cells.numbers(cells, whole=whole)


def _text(cell: Value) -> str | None:
    """
    >>> [_text(cell) for cell in (True, 2.0, 7, "007", None)]
    ['true', '2', '7', '007', None]
    """
    if cell is None or isinstance(cell, str):
        return cell
    return str(cell).lower().removesuffix(".0")


def _columns_by_key(
    columns: Collection[str], withheld: Collection[str], settings: Settings
) -> dict[str, str]:
    """Every header by which a column may be known. Of two meanings, the later one here wins."""
    layouts = [layout for layout in reversed(LAYOUTS) if layout.table == "leads"]
    loaders = (key for headers in common.LOADERS.values() for key in keys_of(headers))
    known = dict.fromkeys([*map(header_key, withheld), *loaders], _UNUSED)
    for layout in layouts:
        for name, keys in layout.header_keys.items():
            meaning = name if name in (*NATIVE, "lead_id") else _UNUSED
            known |= dict.fromkeys(keys, meaning)
    known |= {header_key(header_of(each, columns)): each for each in reversed(list(columns))}
    of_people = (file.columns for file in settings.files.values() if file.table == "leads")
    for name, headers in (pair for each in (settings.columns, *of_people) for pair in each.items()):
        ours = name.removeprefix("leads.")
        if "." not in ours:
            meaning = ours if ours in (*NATIVE, "lead_id") else _UNUSED
            known |= dict.fromkeys(map(header_key, as_list(headers)), meaning)
    return known
