"""Reads who refuses which channel, from whichever of a sheet's columns say so."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

import polars as pl

from lead_assets.crm.cells.refusals import (
    Sense,
    channels_in,
    channels_named,
    is_known_answer,
    is_refusal,
    refusing,
    sense_of,
)
from lead_assets.crm.cells.stages import given_meanings
from lead_assets.crm.headers import header_key
from lead_assets.crm.recognition.columns import Column
from lead_assets.crm.recognition.consent_files import list_name
from lead_assets.crm.recognition.hints import BLOCK_LIST
from lead_assets.crm.recognition.reading import Reading
from lead_assets.crm.recognition.status_columns import is_named_status
from lead_assets.crm.staging import OPT_OUTS
from lead_assets.settings import Settings
from lead_assets.settings.reading import Meaning

# A column with more different values is free text, and only a sample of it is searched.
_MOST_VALUES = 2_000
# A checkbox that none of this many has ticked is not in use.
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

    def add_column(self, column: Column, names: list[str], refuses: pl.Series) -> None:
        self.used_up[column.position] = names
        for name in names:
            self.add(name, column.header, refuses)


def read_consent(reading: Reading, settings: Settings) -> Consent:
    consent = Consent()
    opt_ins: dict[str, list[tuple[Column, pl.Series]]] = defaultdict(list)
    denied: set[str] = set()  # The channels that some row is said not to refuse.
    channel = reading.column_of("channel")
    for column in reading.columns:
        fields = [name for name, held in reading.positions.items() if column.position in held]
        given = given_meanings(column.header, settings)
        sense = _sense(column, fields, given)
        if not sense or column.position in reading.lent:
            continue
        mapped = [name for name in fields if name in OPT_OUTS]
        if sense == "describes":
            _read_words(column, given, consent)
            if reading.table == "opt_outs" and is_named_status(column) and column.kind == "number":
                codes = [code for code in column.values.sort() if code not in given]
                consent.unknown |= {column.header: dict.fromkeys(codes, "open")} if codes else {}
            continue
        refuses = _verdicts(column, sense, given, consent)
        names = mapped or channels_named(column.header)
        if channel and not (mapped or channels_in(column.header)):
            _read_by_channel(column, refuses, channel, consent)
        elif sense == "permits" and not given:
            opt_ins[_WAY_OF_ASKING.sub("", header_key(column.header))].append((column, refuses))
        else:
            consent.add_column(column, names, refuses)
            denied.update(names if refuses.not_().any() else ())
    for kinds in opt_ins.values():  # One permission may be asked in several ways. Any yes gives it.
        refuses = pl.select(pl.min_horizontal(answers for _, answers in kinds)).to_series()
        for column, _ in kinds if not refuses.all() or refuses.count() < _MANY_ROWS else ():
            consent.add_column(column, channels_named(column.header), refuses)

    name = (
        list_name(reading.name) if reading.table == "opt_outs" or not reading.is_declared else None
    )
    if name or (reading.table == "opt_outs" and not consent.opt_outs):
        listed = pl.repeat(True, reading.sheet.rows.height, eager=True).alias("being listed")
        if channel and not consent.opt_outs:
            _read_by_channel(channel, listed, channel, consent)
        barred = set(channels_named(name or ""))
        if re.search(BLOCK_LIST, name or "") and "do_not_call" in barred:
            barred.add("sms_opt_out")  # A blocked number takes no texts either.
        for each in () if channel else sorted(barred - denied):
            consent.add(each, listed.name, listed)
    return consent


def _sense(column: Column, fields: list[str], given: dict[str, Meaning]) -> Sense | None:
    sense = sense_of(column.header)
    if set(fields) & set(OPT_OUTS):
        return "refuses"
    if "permitted" in fields:
        return "permits"
    if "status" in fields or "opted_out" in given.values():
        return sense or "describes"
    if sense == "describes" and column.is_flag and channels_in(column.header) and not fields:
        return "permits"  # Such as `Email status: true`.
    if fields or (sense == "permits" and not (column.is_flag or column.is_choice)):
        return None
    return sense or ("describes" if column.is_choice and _is_about_consent(column) else None)


def _is_about_consent(column: Column) -> bool:
    """Whatever its header, one of its few choices is a refusal or a subscription."""
    return any(is_refusal(value) or value.lower() == "subscribed" for value in column.values)


def _verdicts(
    column: Column, sense: Sense, given: dict[str, Meaning], consent: Consent
) -> pl.Series:
    values = column.cells.drop_nulls().unique().sort()
    verdicts = refusing(values, sense, given)
    barred = values.filter(verdicts)
    if column.is_choice and not column.says("reason"):
        unknown = [v for v in barred if not is_known_answer(v) and v.lower() not in given]
        consent.unknown |= {column.header: dict.fromkeys(unknown, "opted_out")} if unknown else {}
    if verdicts.has_nulls():
        return column.cells.replace_strict(values, verdicts, default=None, return_dtype=pl.Boolean)
    return column.cells.is_in(barred.implode())


def _read_words(column: Column, given: dict[str, Meaning], consent: Consent) -> None:
    """A status or a reason, in which only some words are refusals."""
    is_free_text = len(column.values) > _MOST_VALUES
    values = column.values if is_free_text else column.cells.drop_nulls().unique()
    barred = values.filter(refusing(values, "describes", given))
    for name in OPT_OUTS:
        if words := [value for value in barred if name in _channels(column.header, value)]:
            refuses = column.cells.is_in(words)
            consent.add(name, column.header, refuses.set(~refuses, None))


def _channels(header: str, value: str) -> set[str]:
    """A cell of tags may hold several refusals."""
    refusals = list(filter(is_refusal, re.split("[,;|]", value))) or [value]
    return {name for refusal in refusals for name in channels_named(header, refusal)}


def _read_by_channel(column: Column, refuses: pl.Series, channel: Column, consent: Consent) -> None:
    """A row for each person and channel. A row for post or for a topic bars none of ours."""
    values = channel.cells.drop_nulls().unique()
    consent.used_up[column.position] = OPT_OUTS
    for name in OPT_OUTS:
        about = [v for v in values if name in channels_in(v) or v.lower() in ("all", "any")]
        consent.add(name, column.header, refuses & channel.cells.is_in(about).fill_null(True))
