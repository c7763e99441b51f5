"""Decides, for each column of the drop, whether it is a feature."""

import re
from dataclasses import dataclass, field
from typing import Literal

import polars as pl

from lead_assets.errors import did_you_mean
from lead_assets.features.leaks.by_name import reason_in_name
from lead_assets.features.names import key_of, words_of
from lead_assets.features.plan import Attribute
from lead_assets.features.timelines import ACCOUNT_PREFIX, Timelines
from lead_assets.schema import NUMBER, TIME
from lead_assets.settings.features import FeatureSettings

# Rules may read these, but they name a lead rather than describe it.
_NEVER_FEATURES = ("email", "company")
# A column with more distinct values than this share of its rows names rows, and cannot generalize.
NEAR_UNIQUE_SHARE = 0.9
MIN_ROWS_TO_TELL = 30
NEAR_UNIQUE = "Nearly every row has its own value, as with an id or free text"
_CODE_NAME = re.compile(r"\b(id|code|zip|postcode)( c)?$")


@dataclass
class Verdicts:
    attributes: list[Attribute] = field(default_factory=list)
    dropped: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def guard_columns(timelines: Timelines, settings: FeatureSettings) -> Verdicts:
    verdicts = Verdicts(dropped=dict(timelines.withheld_columns))
    ignored = _resolve("ignore_columns", settings.ignore_columns, timelines, verdicts.notes)
    kept = _resolve("keep_columns", settings.keep_columns, timelines, verdicts.notes)
    for values in timelines.attributes:
        name = values.name
        if name in _NEVER_FEATURES or not values.count():
            continue
        attribute = Attribute(column=name, kind=_kind(values))
        if name in ignored:
            reason = "Listed in `ignore_columns`"
        elif name in kept:
            reason = None
        else:
            reason = reason_in_name(name, timelines.kind == "funnel") or _reason_in_shape(values)
        if reason:
            verdicts.dropped[name] = reason
        elif values.n_unique() > 1:
            verdicts.attributes.append(attribute)
    return verdicts


def columns_called(typed: str, timelines: Timelines) -> list[str]:
    """The columns that a name in the settings means: the lead's, then the account's."""
    keys = (key_of(typed), key_of(ACCOUNT_PREFIX + typed))
    return [name for name in timelines.attributes.columns if key_of(name) in keys]


def _resolve(setting: str, names: list[str], timelines: Timelines, notes: list[str]) -> set[str]:
    found = set()
    for typed in names:
        columns = columns_called(typed, timelines)
        found.update(columns)
        if not columns and key_of(typed) not in map(key_of, timelines.withheld_columns):
            hint = did_you_mean(typed, timelines.attributes.columns)
            notes.append(f"`{setting}` names {typed!r}, which matches no candidate feature.{hint}")
    return found


def _kind(values: pl.Series) -> Literal["text", "number", "date"]:
    if values.dtype == TIME:
        return "date"
    is_amount = values.dtype == NUMBER and not _CODE_NAME.search(words_of(values.name))
    return "number" if is_amount else "text"


def _reason_in_shape(values: pl.Series) -> str | None:
    filled = values.drop_nulls()
    if len(filled) < MIN_ROWS_TO_TELL or filled.n_unique() < NEAR_UNIQUE_SHARE * len(filled):
        return None
    return NEAR_UNIQUE if _kind(values) == "text" else None
