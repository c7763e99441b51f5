"""Reads one sheet's cells by that sheet's own conventions."""

from datetime import datetime
from functools import cached_property

import polars as pl

from lead_assets.crm.cells.kinds import DATE_LIKE, NO_VALUE
from lead_assets.crm.cells.numbers import depends_on_mark, parse_numbers, proven_decimal_mark
from lead_assets.crm.cells.times import parse_times, proven_orders
from lead_assets.crm.files.sheet import Sheet
from lead_assets.errors import InputError
from lead_assets.settings import Settings

# Dates outside these, such as 9999-12-31 and 1970-01-01, stand for "never".
_REAL_TIMES = (datetime(1970, 1, 3), datetime(2200, 1, 1))
# Rows enough to show a sheet's conventions.
_SAMPLE_ROWS = 1_000
STANDARD_TIME = "%Y-%m-%d %H:%M:%S"
# A date that begins with its day or its month.
_SHORT_FIRST = r"^(\pL+,? )?\d\d?[-/. ]+\d"
_NUMBER_LIKE = (
    r"^[-+−(]?(\p{Sc}|[A-Z]{3})?\s?-?\d[\d.,\s'’]*([eE][-+]?\d+)?(\p{Sc}|%|[A-Z]{3})?[-)]?$"
)


def real_times(times: pl.Series) -> pl.Series:
    return times.set(~times.is_between(*_REAL_TIMES), None)


class CellReader:
    """A convention is settled by the column, else by the settings, else by the whole sheet."""

    def __init__(self, sheet: Sheet, settings: Settings) -> None:
        self._sheet = sheet
        self._settings = settings

    def times(self, cells: pl.Series, *, serials: bool = True) -> pl.Series:
        def read(texts: pl.Series, day_first: bool) -> pl.Series:
            zone = self._settings.timezone
            return parse_times(texts, day_first=day_first, timezone=zone, serials=serials)

        local = cells.filter(cells.str.contains(_SHORT_FIRST)).unique()
        if local.is_empty() or read(local, True).equals(read(local, False)):
            return read(cells, False)
        return read(cells, self._day_first(local))

    def numbers(self, cells: pl.Series, *, whole: bool = False, ranges: bool = True) -> pl.Series:
        """`whole` says that three digits after a mark are thousands, as in a head count."""
        plain = cells.cast(pl.Float64, strict=False)
        if plain.null_count() == cells.null_count() and not self._has_lone_thousands(cells):
            return plain.set(~plain.is_finite(), None)
        distinct = cells.drop_nulls().unique()
        mark = proven_decimal_mark(distinct) or self._settings.decimal_mark
        unsure = distinct.filter(depends_on_mark(distinct))
        if not mark and whole and len(unsure):
            mark = "," if unsure.str.contains(".", literal=True).all() else "."
        mark = mark or self._sheet_mark
        if not mark and len(unsure):
            raise InputError(
                f"{self._sheet.name}: column {cells.name!r} has numbers like {unsure.sort()[0]}, "
                "which may be thousands or decimals. "
                'Set `decimal_mark: ","` or `decimal_mark: "."` in org.yaml.'
            )
        return parse_numbers(cells, mark or ".", ranges=ranges)

    def standardised(self, cells: pl.Series) -> pl.Series:
        """A further column, still as text, with its dates and numbers spelled one way.

        Each month gives it a type, from the rows that the month knows.
        """
        sample = _sample(cells.drop_nulls())
        if sample.str.contains(r"^(?i)(true|false)$").all():
            return cells.str.to_lowercase()
        if _mostly(sample, _NUMBER_LIKE) and not _mostly(sample, DATE_LIKE):
            styled = cells.set(cells.str.contains(r"^-?[0-9]+$").fill_null(False), None)
            numbers = self.numbers(styled, ranges=False)
            return numbers.cast(pl.String).str.strip_suffix(".0").fill_null(cells)
        # Every date is respelled, however few, so that later rows of text change no month's type.
        is_date = cells.str.contains(DATE_LIKE).fill_null(False)
        if not is_date.any():
            return cells
        dates = cells.set(~is_date, None)
        if not _mostly(sample, DATE_LIKE):  # A stray date is not worth a refusal.
            dates = dates.set(dates.str.contains(_SHORT_FIRST).fill_null(False), None)
        return self.times(dates, serials=False).dt.to_string(STANDARD_TIME).fill_null(cells)

    def _day_first(self, cells: pl.Series) -> bool:
        orders = proven_orders(cells)
        if len(orders) != 1 and self._settings.date_order:
            return self._settings.date_order == "day_first"
        orders = orders or proven_orders(self._sheet_sample)
        if len(orders) == 1:
            return orders.pop()
        problem = "some put the day first and some the month" if orders else "no row shows which"
        raise InputError(
            f"{self._sheet.name}: the dates in column {cells.name!r} may have the day or the month "
            f"first, and {problem}. "
            "Set `date_order: day_first` or `date_order: month_first` in org.yaml."
        )

    @staticmethod
    def _has_lone_thousands(cells: pl.Series) -> bool:
        """Whether every full stop has three digits after it, so that it may group thousands."""
        for some in (cells.head(_SAMPLE_ROWS), cells):  # The first rows nearly always settle it.
            dotted = some.filter(some.str.contains(".", literal=True))
            if not (dotted.str.slice(-4, 1) == ".").all():
                return False
        return len(dotted) > 0

    @cached_property
    def _sheet_mark(self) -> str | None:
        return proven_decimal_mark(self._sheet_sample) or self._sheet.decimal_mark

    @cached_property
    def _sheet_sample(self) -> pl.Series:
        return pl.concat(_sample(column) for column in self._sheet.rows.drop("line", "overflows"))


def _sample(cells: pl.Series) -> pl.Series:
    return cells.gather_every(len(cells) // _SAMPLE_ROWS + 1)


def _mostly(cells: pl.Series, pattern: str) -> bool:
    values = cells.filter(~cells.str.contains(NO_VALUE))
    return 2 * values.str.contains(pattern).sum() > len(values)
