"""Reads who refuses which channel, from whichever of a sheet's columns say so."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

import polars as pl

from lead_assets.crm.cells.flags import parse_flags
from lead_assets.crm.cells.refusals import Sense, channels_named, is_refusal, refusing, sense_of
from lead_assets.crm.cells.stages import given_meanings
from lead_assets.crm.headers import header_key
from lead_assets.crm.recognition.by_content import is_opt_out_list
from lead_assets.crm.recognition.columns import Column
from lead_assets.crm.recognition.reading import Reading
from lead_assets.crm.staging import OPT_OUTS
from lead_assets.settings import Settings
from lead_assets.settings.reading import Meaning

# A column with more different values is free text, and only a sample of it is searched.
_MOST_VALUES = 2_000
_MANY_ROWS = 200
_WAY_OF_ASKING = re.compile("explicit|implicit|double|single")


@dataclass
class Consent:
    opt_outs: dict[str, pl.Series] = field(default_factory=dict)
    barring: dict[str, list[str]] = field(default_factory=dict)
    """Opt-out: the headers that decide it."""
    used_up: dict[int, list[str]] = field(default_factory=dict)
    """The position of each column that is about nothing else: the opt-outs that it gives."""
    unknown: dict[str, dict[str, Meaning]] = field(default_factory=dict)

    def add(self, name: str, header: str, refuses: pl.Series) -> None:
        """Of several columns, any one that refuses does."""
        if name in self.opt_outs:
            refuses = pl.select(pl.max_horizontal(self.opt_outs[name], refuses)).to_series()
        self.opt_outs[name] = refuses
        self.barring.setdefault(name, []).append(header)


def read_consent(reading: Reading, settings: Settings) -> Consent:
    consent = Consent()
    kinds_of_opt_in: dict[str, list[Column]] = defaultdict(list)
    for column in reading.columns:
        fields = [name for name, held in reading.positions.items() if column.position in held]
        mapped = [name for name in fields if name in OPT_OUTS]
        given = given_meanings(column.header, settings)
        sense = _sense(column, fields, given)
        if not sense or column.position in reading.lent:
            continue
        if sense == "permits" and not (mapped or given):
            kinds_of_opt_in[_WAY_OF_ASKING.sub("", header_key(column.header))].append(column)
        else:
            _read(column, sense, mapped, given, consent)
    for columns in kinds_of_opt_in.values():
        _read_opt_ins(columns, consent)
    is_list = reading.table == "opt_outs" or (is_opt_out_list(reading) and not reading.is_declared)
    # A list whose own columns say no of some rows is read by those.
    if is_list and not any(each.not_().any() for each in consent.opt_outs.values()):
        everyone = pl.repeat(True, reading.sheet.rows.height, eager=True)
        for name in channels_named(reading.name.rpartition("/")[2]):
            consent.add(name, "being listed", everyone)
    return consent


def _sense(column: Column, fields: list[str], given: dict[str, Meaning]) -> Sense | None:
    sense = sense_of(column.header)
    if set(fields) & set(OPT_OUTS):
        is_worded = sense == "describes" and not column.says("reason") and column.is_choice
        return sense if sense == "permits" or is_worded else "refuses"
    if "status" in fields or "opted_out" in given.values():
        return sense or "describes"
    if fields:
        return None
    if sense == "permits" and not (column.is_flag or column.is_choice):
        return None
    return sense or ("describes" if column.is_choice and _is_about_consent(column) else None)


def _read_opt_ins(columns: list[Column], consent: Consent) -> None:
    """One permission may be recorded in several ways, and any yes gives it."""
    answers = [_verdicts(column.cells, "permits", {}) for column in columns]
    refuses = pl.select(pl.min_horizontal(answers)).to_series()
    # A checkbox that nobody has ever ticked is not in use.
    if refuses.all() and refuses.count() >= _MANY_ROWS:
        return
    for column in columns:
        consent.used_up[column.position] = channels_named(column.header)
        for name in consent.used_up[column.position]:
            consent.add(name, column.header, refuses)


def _verdicts(cells: pl.Series, sense: Sense, given: dict[str, Meaning]) -> pl.Series:
    values = cells.drop_nulls().unique()
    verdicts = refusing(values, sense, given)
    if verdicts.has_nulls():
        return cells.replace_strict(values, verdicts, default=None, return_dtype=pl.Boolean)
    return cells.is_in(values.filter(verdicts).implode())


def _is_about_consent(column: Column) -> bool:
    """Whatever its header, one of its few choices is a refusal or a subscription."""
    words = column.values.str.contains(r"(?i)subscri|opt|bounce|do ?not|don.t|dnc|abgemeldet")
    return any(is_refusal(v) or v.lower() == "subscribed" for v in column.values.filter(words))


def _read(
    column: Column, sense: Sense, mapped: list[str], given: dict[str, Meaning], consent: Consent
) -> None:
    cells = column.cells
    if sense == "describes":
        values = (
            cells.drop_nulls().unique() if len(column.values) <= _MOST_VALUES else column.values
        )
        barred = values.filter(refusing(values, sense, given))
        channels = {value: mapped or channels_named(column.header, value) for value in barred}
        for name in OPT_OUTS:
            if refusals := [value for value in channels if name in channels[value]]:
                refuses = cells.is_in(refusals)
                consent.add(name, column.header, refuses.set(~refuses, None))
        return
    refuses = _verdicts(cells, sense, given)
    consent.used_up[column.position] = mapped or channels_named(column.header)
    for name in consent.used_up[column.position]:
        consent.add(name, column.header, refuses)
    if column.is_choice and not column.says("reason"):
        barred = cells.filter(refuses).unique().sort()
        worded = barred.filter(parse_flags(barred).is_null())
        if unknown := [v for v in worded if not is_refusal(v) and v.lower() not in given]:
            consent.unknown[column.header] = dict.fromkeys(unknown, "opted_out")
