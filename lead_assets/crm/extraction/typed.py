"""Reads the cells of each field as ids, times, numbers, flags or text."""

from collections import defaultdict
from collections.abc import Collection

import polars as pl

from lead_assets.crm.cells.flags import parse_flags
from lead_assets.crm.cells.kinds import NO_VALUE
from lead_assets.crm.cells.reader import CellReader, real_times
from lead_assets.crm.cells.stages import given_meanings, stages_of
from lead_assets.crm.extraction.part import Faults, Fields, Part
from lead_assets.crm.ids import clean_ids
from lead_assets.crm.recognition.reading import Reading
from lead_assets.crm.staging import FIELDS, HAPPENINGS
from lead_assets.parallel import side_by_side
from lead_assets.schema import FLAG, TEXT, TIME
from lead_assets.settings import Settings

# A row is no use if one of these cannot be read. Any other unreadable cell is left blank.
_VITAL = {name for names in HAPPENINGS.values() for name in names}
_ID_FIELDS = ("_id", "_ids", "same_as", "converted_to", "merged_into")
_WORDS_TRIED = 20


def type_of(name: str, table: str) -> pl.DataType:
    return FIELDS[table].get(name, TIME if name.endswith("_at") else TEXT)


def read_fields(
    reading: Reading, skipped: Collection[str], reader: CellReader, settings: Settings, part: Part
) -> tuple[Fields, Faults]:
    given = [
        (name, cells)
        for name in reading.positions
        if name not in skipped
        for cells in reading.cells_of(name)
    ]
    read = side_by_side(lambda pair: _read(*pair, reading, reader), given)
    readings, faults = defaultdict(list), {}
    for (name, cells), values in zip(given, read, strict=True):
        readings[name].append(real_times(values) if values.dtype == TIME else values)
        if values.dtype == TEXT or values.null_count() == cells.null_count():
            continue
        failed = _unreadable(name, cells, values, settings)
        if name in _VITAL:
            faults[f"{cells.name!r} is not a date"] = failed
        elif failed.any():
            part.notes.append(
                f"{reading.name}: {failed.sum():,} cells of {cells.name!r} could not be read, "
                f"the first on line {reading.sheet.rows['line'].filter(failed)[0]}."
            )
    return {name: _combined(name, several) for name, several in readings.items()}, faults


def _read(name: str, cells: pl.Series, reading: Reading, reader: CellReader) -> pl.Series:
    dtype = type_of(name, reading.table or "")
    if name.endswith(_ID_FIELDS):
        return clean_ids(cells, reading.name)
    if dtype == TEXT:
        return cells.str.to_lowercase() if name in ("email", "other_emails") else cells
    if dtype == TIME:
        return reader.times(cells)
    if dtype == FLAG:
        return parse_flags(cells)
    is_whole = name in ("employees", "revenue") or dtype.is_integer()
    return reader.numbers(cells, whole=is_whole).cast(dtype, strict=False)


def _unreadable(name: str, cells: pl.Series, values: pl.Series, settings: Settings) -> pl.Series:
    failed = (values.is_null() & ~cells.str.contains(NO_VALUE)).fill_null(False)
    if name in ("converted_at", "closed_at"):  # People write `pending` until there is a date.
        words = cells.filter(failed).unique(maintain_order=True).head(_WORDS_TRIED)
        stages = stages_of(words, given_meanings(cells.name, settings))
        failed &= ~cells.is_in([word for word in stages if stages[word] == "open"])
    return failed


def _combined(name: str, several: list[pl.Series]) -> pl.Series:
    if name == "other_emails":
        combined = pl.concat_str(several, separator=";", ignore_nulls=True).replace("", None)
    else:
        combined = pl.max_horizontal(several) if several[0].dtype == FLAG else pl.coalesce(several)
    return pl.select(combined).to_series()
