"""Guesses at which of the people's own columns say who converted, and who was given up on."""

import re
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import polars as pl

from lead_assets.crm.asking.proposal import Proposal
from lead_assets.crm.cells.flags import parse_flags
from lead_assets.crm.cells.refusals import sense_of
from lead_assets.crm.cells.stages import given_meanings, stages_of
from lead_assets.crm.headers import header_key, plain_words
from lead_assets.crm.recognition import hints
from lead_assets.crm.recognition.columns import FEW_ROWS, MOSTLY, Column, coincide, count, precedes
from lead_assets.crm.recognition.reading import Finding, Reading
from lead_assets.crm.recognition.status_columns import is_named_status, stages_in
from lead_assets.settings import Settings
from lead_assets.settings.reading import Meaning

# An ending is for the few. What most people have is a step on the way.
_MOST_ENDED = 0.7
# Those who convert have done at least this many times as much as the rest.
_KEENER = 2
# Where chance would give this many, it gives none one time in twenty.
_FEW_BY_CHANCE = 3
# In some CRMs this is a step, and in others the conversion itself.
_MAY_BE_WON = r"^(sales )?(qualified|qualifiziert|qualifie|c?u?alificad[oa]|opportunity)$"


class Group(NamedTuple):
    """The sampled people who have a date, a yes, or one value in a column."""

    column: Column
    rows: pl.Series
    value: str | None = None

    def __str__(self) -> str:
        return (
            f"{self.value!r} in {self.column.header!r}" if self.value else repr(self.column.header)
        )


class OutcomeGuesser:
    def __init__(self, people: Reading, settings: Settings) -> None:
        self._people, self._settings = people, settings
        spoken_for = {header_key(h) for h in (*settings.ignore_columns, *settings.keep_columns)}
        columns = [c for c in people.unused if header_key(c.header) not in spoken_for]
        self._columns = [
            c for c in columns if c.position not in people.lent and sense_of(c.header) != "refuses"
        ]
        self._statuses = [people.columns[at] for at in people.positions.get("status", ())]

    def like(self, known: pl.Series) -> Group | None:
        """The group that holds nearly all of these people, and not many more."""
        fitting = [
            group
            for group in self._groups()
            if count(group.rows & known)
            >= max(MOSTLY * count(known), count(group.rows) / 2, FEW_ROWS)
        ]
        return min(
            fitting, key=lambda group: (count(group.rows), group.value is not None), default=None
        )

    def adds_to_deals(self, group: Group, on_deals: pl.Series) -> bool:
        """Whether anyone would end otherwise than by the deals alone."""
        if (
            group.value
            and (date := self._date_of(group.rows))
            and not coincide(date.rows, group.rows)
        ):
            return True
        is_step = bool(group.value and re.search(_MAY_BE_WON, plain_words(group.value)))
        return not is_step and bool((group.rows & ~on_deals).any())

    def likeliest(self, count_events: Callable[[], pl.Series]) -> Group | None:
        """With nothing to compare with: by its name, else by how much its people have done."""
        if not (groups := self._groups()):
            return None
        events = count_events()

        def is_named(group: Group) -> bool:
            if group.value is None:
                return group.column.says(hints.SUCCESS)
            return bool(re.search(rf"{_MAY_BE_WON}|\b({hints.SUCCESS})", plain_words(group.value)))

        def is_plausible(group: Group) -> bool:
            if group.value is None:
                return (
                    is_named(group)
                    or group.column.kind == "time"
                    or _keenness(group, events) >= _KEENER
                )
            column = group.column
            is_status = column in self._statuses or is_named_status(column)
            is_foreign = (
                not stages_in(column, self._settings).count() and count(group.rows) >= FEW_ROWS
            )
            if is_status and (is_foreign or is_named(group)):
                return True
            return _keenness(group, events) >= _KEENER or bool(self._date_of(group.rows))

        def promise(group: Group) -> tuple:
            is_date = group.column.kind == "time"
            is_dated = is_date or bool(self._date_of(group.rows))
            return (
                is_named(group),
                is_dated,
                round(_keenness(group, events), 1),
                is_date,
                -count(group.rows),
            )

        return max(filter(is_plausible, groups), key=promise, default=None)

    def propose_conversion(self, group: Group, proposal: Proposal) -> Group:
        """Returns what the lines name: the group's date, if it has one of its own."""
        column = group.column
        same_rows = (date for date in self._dates if coincide(date.rows, group.rows))
        if date := group if column.kind == "time" else next(same_rows, None):
            proposal.guess_columns(self._people, {"converted_at": Finding([date.column], "")})
            return date
        if group.value is None:
            proposal.guess_columns(self._people, {"converted": Finding([column], "")})
        else:
            meanings: dict[str, Meaning] = {group.value: "converted"}
            if date := self._date_of(group.rows):
                proposal.guess_columns(self._people, {"status_at": Finding([date.column], "")})
                # Whoever else has that date has ended too, in the other way.
                ended = [each for each in self._values(column) if _within(each.rows, date.rows)]
                meanings = {**{each.value or "": "disqualified" for each in ended}, **meanings}
            proposal.guess_values(column.header, meanings)
        return group

    def gave_up(self, converted: pl.Series, is_asking: bool) -> Group | None:
        """A date that converters lack, though by chance some would have it. While the run
        `is_asking` anyway, little evidence is enough to propose it."""
        known = self._people.positions.keys() & {
            "disqualified_at",
            "disqualified",
            "status_at",
            "lost_reason",
        }
        lost = [stages_in(each, self._settings).eq_missing("lost").any() for each in self._statuses]
        for date in [] if known or any(lost) else self._dates:
            by_chance = count(converted) * count(date.rows) / len(converted)
            is_telling = is_asking or by_chance >= _FEW_BY_CHANCE
            if (
                is_telling
                and not date.column.says(hints.STEPS)
                and count(converted & date.rows) <= by_chance / 2
            ):
                return date
        return None

    def _groups(self) -> list[Group]:
        flags = [
            Group(c, parse_flags(c.sample).fill_null(False)) for c in self._columns if c.is_flag
        ]
        choices = [c for c in self._columns if c.is_choice and not c.says(hints.NOT_STATUS)]
        values = [group for c in (*self._statuses, *choices) for group in self._values(c)]
        # A date that two values of one column have between them is that of either ending.
        dates = [date for date in self._dates if not _is_split(date, values)]
        groups = [*dates, *flags, *values]
        return [g for g in groups if 0 < count(g.rows) <= _MOST_ENDED * len(g.rows)]

    def _values(self, column: Column) -> list[Group]:
        """Those whose meaning is open to doubt."""
        given = given_meanings(column.header, self._settings)
        known = stages_of(column.values, given)
        return [
            Group(column, column.sample.eq_missing(value), value)
            for value in column.values
            if value not in known
            or (re.search(_MAY_BE_WON, plain_words(value)) and value.lower() not in given)
        ]

    @cached_property
    def _dates(self) -> list[Group]:
        created = self._people.column_of("created_at")
        return [
            Group(column, column.sample.is_not_null())
            for column in filter(None, [*self._columns, self._people.column_of("status_at")])
            if column.kind == "time"
            and column.fill < MOSTLY
            and not column.says(hints.NOT_HAPPENING)
            and (not created or precedes(created, column))
        ]

    def _date_of(self, rows: pl.Series) -> Group | None:
        dates = self._dates if count(rows) >= FEW_ROWS else []
        return next((date for date in dates if _within(rows, date.rows)), None)


def _keenness(group: Group, events: pl.Series) -> float:
    """How many times as much its people have done as the rest. 1 where too few tell."""
    own, rest = events.filter(group.rows), events.filter(~group.rows)
    if len(own) < 2 * FEW_ROWS or not rest.sum():
        return 1
    return float(own.sum()) / len(own) / (float(rest.sum()) / len(rest))


def _is_split(date: Group, values: list[Group]) -> bool:
    inside = [
        each for each in values if count(each.rows) >= FEW_ROWS and _within(each.rows, date.rows)
    ]
    columns = [each.column for each in inside]
    return any(columns.count(column) > 1 for column in columns)


def _within(rows: pl.Series, others: pl.Series) -> bool:
    return count(rows & others) >= MOSTLY * count(rows)
