"""Reads won, lost and open from a sheet's flags, statuses and reasons."""

from typing import NamedTuple

import polars as pl

from lead_assets.crm.cells.flags import parse_flags
from lead_assets.crm.cells.kinds import NO_VALUE
from lead_assets.crm.cells.refusals import is_refusal
from lead_assets.crm.cells.stages import given_meanings, stages_of
from lead_assets.crm.extraction.part import Faults, Fields, Part
from lead_assets.crm.headers import has_word
from lead_assets.crm.recognition.hints import TAGS
from lead_assets.crm.recognition.reading import Reading
from lead_assets.errors import InputError
from lead_assets.schema import FLAG, TEXT
from lead_assets.settings import Settings, guessed_lines
from lead_assets.settings.reading import Meaning

# More values than anyone would map by hand.
_MOST_UNKNOWN = 50
_WORDS_SHOWN = 20

OUTCOME_FLAGS = {"leads": "converted", "conversions": "converted", "opportunities": "won"}
# An ending: the fields that decide it, statuses apart.
_DECIDING = {
    "converted": ("converted", "converted_at", "converted_to", "conversion_id", "lifecycle"),
    "disqualified": ("disqualified", "disqualified_at", "lost_reason"),
}


def read_outcome(reading: Reading, fields: Fields, settings: Settings, part: Part) -> Faults:
    """Adds the outcome to the fields. The faults are of rows whose outcome cannot be read."""
    flag, faults = OUTCOME_FLAGS[reading.table or ""], {}
    for ending, names in _DECIDING.items():
        part.decides(ending, [cells.name for name in names for cells in reading.cells_of(name)])
    worded = reading.cells_of("stage" if flag == "won" else "status")
    flags = []
    for cells in reading.cells_of(flag):
        values, stages = _read_flags(cells, settings)
        if stages is not None:
            worded.insert(0, cells)
            values = values.fill_null(stages == "won") if reading.table == "conversions" else values
        flags.append(values)
        if values.null_count() > cells.null_count():
            is_unknown = (values.is_null() & ~cells.str.contains(NO_VALUE)).fill_null(False)
            is_unknown &= True if stages is None else stages.is_null()
            _refuse_unknown_words(cells, is_unknown, reading, settings)
            faults[f"{cells.name!r} is not yes or no"] = is_unknown
    if flags:
        fields[flag] = pl.select(pl.max_horizontal(flags)).to_series()
    if worded and reading.table == "opportunities":
        fields["stage_is"], unknown, _ = _read_statuses(worded, reading, settings)
        part.unknown |= {} if flags else unknown
    elif worded and reading.table == "leads":
        _read_lead_statuses(worded, reading, fields, settings, part)
    if "lost_reason" in fields:
        _disqualify(~fields["lost_reason"].str.contains(NO_VALUE).fill_null(True), fields)
    return faults


def _read_lead_statuses(
    columns: list[pl.Series], reading: Reading, fields: Fields, settings: Settings, part: Part
) -> None:
    stages, unknown, deciding = _read_statuses(columns, reading, settings)
    part.unknown |= unknown
    part.open_words = columns[0].filter(stages == "open").drop_nulls().unique().sort().to_list()
    part.decides("converted", deciding.get("won", []))
    part.decides("disqualified", deciding.get("lost", []))
    _disqualify(stages.eq_missing("lost"), fields)
    if "won" not in deciding:
        return
    if fields.keys() & {"converted", "converted_at"}:  # It then only adds the wins that they lack.
        wins = stages.eq_missing("won")
        wins = wins.set(~wins, None)
        fields["converted"] = fields.get("converted", wins).fill_null(wins)
    else:
        fields["converted"] = _outcome_of(stages)
        is_mapped = any(given_meanings(cells.name, settings) for cells in columns)
        part.wins_by_words = not (reading.is_declared or is_mapped)


def _disqualify(rows: pl.Series, fields: Fields) -> None:
    fields["disqualified"] = rows | fields.get("disqualified", rows).fill_null(False)


def _refuse_unknown_words(
    cells: pl.Series, is_unknown: pl.Series, reading: Reading, settings: Settings
) -> None:
    """A few slips are bad rows. More are words that only the user can explain."""
    if is_unknown.sum() > max(1, settings.max_rejected_share * len(cells)):
        words = cells.filter(is_unknown).unique().sort().head(_WORDS_SHOWN)
        raise InputError(
            f"{reading.name}: {cells.name!r} has values that are not understood, the first on "
            f"line {reading.sheet.rows['line'].filter(is_unknown)[0]}. Say which mean won, lost "
            "or open. " + guessed_lines({"values": {cells.name: dict.fromkeys(words, "open")}})
        )


class _Statuses(NamedTuple):
    stages: pl.Series
    """Each row's `won`, `lost` or `open`. Blank where no column says."""
    unknown: dict[str, dict[str, Meaning]]
    """Header: the values that left a row with no stage, each with what it then counts as."""
    deciding: dict[str, list[str]]
    """`won` or `lost`: the headers that say so of some row."""


def _read_statuses(columns: list[pl.Series], reading: Reading, settings: Settings) -> _Statuses:
    """Of several columns, the first that tells of an ending decides."""
    flags = [cells.name for cells in reading.cells_of(OUTCOME_FLAGS[reading.table or ""])]
    stages, strange = [], []
    deciding: dict[str, list[str]] = {}
    for cells in columns:
        values = cells.drop_nulls().unique()
        known = stages_of(values, given_meanings(cells.name, settings))
        stages.append(cells.replace_strict(known, default=None, return_dtype=TEXT))
        for ending in {"won", "lost"}.intersection(known.values()):
            deciding.setdefault(ending, []).append(cells.name)
        worded = values.filter(~values.str.contains(NO_VALUE))
        if cells.name in flags:  # Its yes and no have been read.
            worded = worded.filter(parse_flags(worded).is_null())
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
        if counts.height and not has_word(cells.name, TAGS):
            unknown[cells.name] = dict.fromkeys(counts["value"].head(_MOST_UNKNOWN), "open")
    return _Statuses(stage, unknown, deciding)


def _read_flags(cells: pl.Series, settings: Settings) -> tuple[pl.Series, pl.Series | None]:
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
    return flags.fill_null(_outcome_of(stage)), stage


def _outcome_of(stages: pl.Series) -> pl.Series:
    """Where losses are written out, an open record is neither a win nor a loss."""
    won = stages == "won"
    return won.set(stages == "open", None) if (stages == "lost").any() else won
