"""Which columns of words are the status of a lead or a deal."""

import re

import polars as pl

from lead_assets.crm.cells.flags import parse_flags
from lead_assets.crm.cells.stages import given_meanings, stages_of
from lead_assets.crm.headers import plain_words
from lead_assets.crm.recognition import hints
from lead_assets.crm.recognition.columns import MOSTLY, Column, coincide
from lead_assets.settings import Settings

# Of all the words for an ending, these are said of little but a lead or a deal.
_UNMISTAKABLE = r"(?i)won\b|converted|(dis|un)qualified|customer|client|gewonnen|gagn|ganad|kunde"


def stages_in(column: Column, settings: Settings) -> pl.Series:
    """The stage of each sampled row."""
    stages = stages_of(column.values, given_meanings(column.header, settings))
    return column.sample.replace_strict(stages, default=None, return_dtype=pl.String)


def is_named_status(column: Column) -> bool:
    """`Stage` and `Lead status label` are, and `NDA status` is that of something else."""
    words = plain_words(column.header)
    return column.says(hints.STATUS) and bool(re.fullmatch(hints.PLAIN_STATUS, words))


def is_status(column: Column, settings: Settings) -> bool:
    if column.says(hints.TAGS):
        return bool(column.values.cast(pl.String).str.contains(r"(?i)(dis|un)qualified").any())
    if not column.is_choice or column.says(hints.NOT_STATUS):
        return False
    stages = stages_in(column, settings)
    said = set(stages.drop_nulls())
    if is_named_status(column):
        # A state may be a place, and a result that of a call.
        return bool(said) or column.says(r"\w*(status|stage)|statut|etap")
    is_understood = stages.count() > MOSTLY * column.sample.count() or said >= {"won", "lost"}
    is_unmistakable = column.values.str.contains(_UNMISTAKABLE).any()
    return len(said) > 1 and column.fill > MOSTLY and is_understood and is_unmistakable


def agrees(status: Column, outcome: Column, settings: Settings) -> bool:
    """Whether a status tells the same story as a column of flags or dates for the outcome."""
    stages = stages_in(status, settings)
    won = parse_flags(outcome.sample) if outcome.is_flag else outcome.sample.is_not_null()
    said = stages.replace_strict({"won": True, "lost": False}, default=None)
    verdicts = (said == won).drop_nulls()
    if said.any() and not is_named_status(status):
        return coincide(said.fill_null(False), won.fill_null(False))
    return verdicts.sum() >= MOSTLY * len(verdicts)
