"""Decides, for each column of the drop, whether it is a feature."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np
import polars as pl

from lead_assets.crm.headers import header_key, words_of
from lead_assets.errors import did_you_mean
from lead_assets.features.attributes import DERIVED_FROM, read_attribute
from lead_assets.features.leaks.by_activity import ActivityTotals, outcome_codes
from lead_assets.features.leaks.by_name import reason_in_name
from lead_assets.features.leaks.by_outcome import Outcome, reason_in_outcomes
from lead_assets.features.plan import Attribute
from lead_assets.features.timelines import ACCOUNT_PREFIX, Timelines
from lead_assets.schema import NUMBER, TIME
from lead_assets.settings.features import FeatureSettings

# Rules may read these, but they name a lead rather than describe it.
_FOR_RULES_ONLY = ("email", "company")
# A column with more distinct values than this share of its rows names rows, and cannot generalize.
NEAR_UNIQUE_SHARE = 0.9
MIN_ROWS_TO_TELL = 30
NEAR_UNIQUE = "Nearly every row has its own value, as with an id or free text"
# Whole numbers drawn by chance from so narrow a range, relative to their count, would repeat.
SERIAL_SPREAD = 2
_SERIAL_NAME = re.compile(r"\b(number|no|nr|ref|reference|key|index)( c)?$")
_CODE_NAME = re.compile(r"\b(id|code|zip|postcode)( c)?$")


@dataclass
class Verdicts:
    attributes: list[Attribute] = field(default_factory=list)
    dropped: dict[str, str] = field(default_factory=dict)
    ignored_types: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def guard_columns(timelines: Timelines, settings: FeatureSettings) -> Verdicts:
    verdicts = Verdicts(dropped=dict(timelines.withheld_columns))
    ignored = _resolve("ignore_columns", settings.ignore_columns, timelines, verdicts.notes)
    kept = _resolve("keep_columns", settings.keep_columns, timelines, verdicts.notes)
    inspector = _Inspector(timelines)
    for values in timelines.attributes:
        name = values.name
        if not values.count():
            continue
        attribute = Attribute(column=name, kind=_kind(values))
        if name in ignored:
            verdicts.dropped[name] = "Listed in `ignore_columns`"
        elif name in _FOR_RULES_ONLY and name not in kept:
            continue
        elif name not in kept and (reason := inspector.objection(attribute)):
            verdicts.dropped[name] = reason
        elif values.n_unique() > 1:
            verdicts.attributes.append(attribute)

    # What is made from a column goes with it.
    for name, origin in DERIVED_FROM.items():
        reason = verdicts.dropped.get(origin, NEAR_UNIQUE)
        if reason != NEAR_UNIQUE and name not in kept:
            verdicts.attributes = [each for each in verdicts.attributes if each.column != name]

    chosen = set(map(header_key, settings.activity_categories))
    for name, reason in outcome_codes(timelines).items():
        if header_key(name) not in chosen:
            verdicts.ignored_types.append(name)
            verdicts.dropped[f"activity: {name}"] = reason
    return verdicts


class _Inspector:
    def __init__(self, timelines: Timelines) -> None:
        self._timelines, self._in_funnel = timelines, timelines.kind == "funnel"
        # In a flat table, a blank outcome is unknown rather than not yet.
        self._known = timelines.is_lead & (
            timelines.people["converted"].is_not_null() | self._in_funnel
        )
        until = timelines.outcomes_until if self._in_funnel else None
        self._outcomes = Outcome.of(timelines.people.filter(self._known), until)

    def objection(self, attribute: Attribute) -> str | None:
        values = read_attribute(self._timelines.attributes, attribute)
        if reason := reason_in_name(attribute.column, self._in_funnel):
            return reason
        if _names_rows(attribute.column, values.drop_nulls()):
            return NEAR_UNIQUE
        if attribute.kind == "date" and not self._in_funnel:
            return "A date, and without conversion dates it cannot be placed before the outcome"
        if self._in_funnel and attribute.kind != "text" and (reason := self._totals.reason(values)):
            return reason
        if attribute.kind == "date":  # a snapshot sees only earlier dates; what tells is having one
            values = values.dt.strftime("dated")
        return reason_in_outcomes(values.filter(self._known), self._outcomes)

    @cached_property
    def _totals(self) -> ActivityTotals:
        return ActivityTotals(self._timelines)


def columns_called(typed: str, timelines: Timelines) -> list[str]:
    """The columns that a name in the settings means: the lead's, then the account's."""
    keys = (header_key(typed), header_key(ACCOUNT_PREFIX + typed))
    return [name for name in timelines.attributes.columns if header_key(name) in keys]


def _resolve(setting: str, names: list[str], timelines: Timelines, notes: list[str]) -> set[str]:
    found = set()
    for typed in names:
        columns = columns_called(typed, timelines)
        found.update(columns)
        if not columns and header_key(typed) not in map(header_key, timelines.withheld_columns):
            hint = did_you_mean(typed, timelines.attributes.columns)
            notes.append(f"`{setting}` names {typed!r}, which matches no candidate feature.{hint}")
    return found


def _kind(values: pl.Series) -> Literal["text", "number", "date"]:
    if values.dtype == TIME:
        return "date"
    is_amount = values.dtype == NUMBER and not _CODE_NAME.search(words_of(values.name))
    return "number" if is_amount else "text"


def _names_rows(column: str, filled: pl.Series) -> bool:
    if len(filled) < MIN_ROWS_TO_TELL or filled.n_unique() < NEAR_UNIQUE_SHARE * len(filled):
        return False
    if filled.dtype != NUMBER:
        return filled.dtype != TIME
    # Amounts can all differ too, but they are not handed out one after another.
    numbers = filled.to_numpy()
    serial = np.ptp(numbers) < SERIAL_SPREAD * len(numbers) or filled.is_sorted()
    return bool((numbers % 1 == 0).all() and (serial or _SERIAL_NAME.search(words_of(column))))
