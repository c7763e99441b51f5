"""Reads won, lost and open from a sheet's columns of words."""

import re
from typing import NamedTuple

import polars as pl

from lead_assets.crm.cells.flags import parse_flags
from lead_assets.crm.cells.kinds import NO_VALUE
from lead_assets.crm.cells.refusals import is_refusal
from lead_assets.crm.cells.stages import given_meanings, stages_of
from lead_assets.crm.headers import plain_words
from lead_assets.crm.recognition.hints import TAGS
from lead_assets.schema import FLAG, TEXT
from lead_assets.settings import Settings
from lead_assets.settings.reading import Meaning

# More values than anyone would map by hand.
_MOST_UNKNOWN = 50


class Statuses(NamedTuple):
    stages: pl.Series
    """Each row's `won`, `lost` or `open`. Blank where no column says."""
    unknown: dict[str, dict[str, Meaning]]
    """Header: the values that left a row with no stage, each with what it then counts as."""
    deciding: dict[str, list[str]]
    """`won` or `lost`: the headers that say so of some row."""


def read_statuses(columns: list[pl.Series], settings: Settings) -> Statuses:
    """Of several columns, the first that tells of an ending decides."""
    stages, strange = [], []
    deciding: dict[str, list[str]] = {}
    for cells in columns:
        values = cells.drop_nulls().unique()
        known = stages_of(values, given_meanings(cells.name, settings))
        stages.append(cells.replace_strict(known, default=None, return_dtype=TEXT))
        for ending in {"won", "lost"}.intersection(known.values()):
            deciding.setdefault(ending, []).append(cells.name)
        worded = values.filter(~values.str.contains(NO_VALUE) & parse_flags(values).is_null())
        strange.append([value for value in worded if value not in known and not is_refusal(value)])
    stage = stages[0]
    if len(stages) > 1:
        endings = (each.set(each == "open", None) for each in stages)
        stage = pl.select(pl.coalesce(*endings, *stages)).to_series()
    unknown: dict[str, dict[str, Meaning]] = {}
    for cells, words in zip(columns, strange, strict=True):
        undecided = cells.filter(stage.is_null() & cells.is_in(words)) if words else cells.clear()
        counts = (
            undecided.alias("value").value_counts().sort("count", "value", descending=[True, False])
        )
        if counts.height and not re.search(rf"\b({TAGS})", plain_words(cells.name)):
            unknown[cells.name] = dict.fromkeys(counts["value"].head(_MOST_UNKNOWN), "open")
    return Statuses(stage, unknown, deciding)


def read_outcome_flags(cells: pl.Series, settings: Settings) -> tuple[pl.Series, pl.Series | None]:
    """A column such as `converted` as flags. If it has words, also the stage that each names."""
    given = given_meanings(cells.name, settings)
    values = cells.drop_nulls().unique()
    plain = parse_flags(values)
    told = {value: meaning == "yes" for value, meaning in given.items() if meaning in ("yes", "no")}
    plain = values.str.to_lowercase().replace_strict(told, default=plain, return_dtype=FLAG)
    is_word = plain.is_null() | values.str.contains("(?i)^(won|lost|converted)$")
    is_word |= values.str.to_lowercase().is_in(list(given.keys() - told.keys()))
    stages = stages_of(values.filter(is_word), given)
    flags = cells.replace_strict(values, plain.set(is_word, None), default=None, return_dtype=FLAG)
    if not stages:
        return flags, None
    stage = cells.replace_strict(stages, default=None, return_dtype=TEXT)
    return flags.fill_null(outcome_of(stage)), stage


def outcome_of(stages: pl.Series) -> pl.Series:
    """Where losses are written out, an open record is neither a win nor a loss."""
    won = stages == "won"
    return won.set(stages == "open", None) if (stages == "lost").any() else won
