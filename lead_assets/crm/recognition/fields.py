"""Which of a sheet's columns hold the fields that its headers did not give away."""

import re
from collections.abc import Callable
from datetime import timedelta

import polars as pl

from lead_assets.crm.cells.refusals import channels_in, sense_of
from lead_assets.crm.cells.stages import given_meanings
from lead_assets.crm.mapping import Positions
from lead_assets.crm.recognition import hints
from lead_assets.crm.recognition.columns import FEW_ROWS, MOSTLY, Column, coincide, precedes
from lead_assets.crm.recognition.links import best_link, has_any_id, is_about
from lead_assets.crm.recognition.reading import Finding, Findings, Reading, of_table
from lead_assets.crm.recognition.status_columns import agrees, is_named_status, is_status, stages_in
from lead_assets.crm.staging import KEYS
from lead_assets.crm.systems import native
from lead_assets.crm.withholding import reason_to_withhold
from lead_assets.settings import Settings

# A date that is usually longer before everything else is a birthday or a founding.
_LONGEST_WAIT = timedelta(days=3 * 365)
_BY_HEADER = "its header and its values say so"


def find_fields(
    reading: Reading, table: str, positions: Positions, drop: list[Reading], settings: Settings
) -> Findings:
    """What the sheet's other columns hold, if it is this table and has these fields already."""
    finder = _Finder(reading, table, positions, drop, settings)
    steps: dict[str, list[Callable[[], None]]] = {
        "leads": [finder.key, finder.address, finder.links, finder.status, finder.lead_times],
        "accounts": [finder.key, finder.account_name],
        "opportunities": [finder.links, finder.key, finder.status, finder.deal_facts],
        "activities": [finder.links, lambda: finder.event("occurred_at", "type")],
        "messages": [finder.links, lambda: finder.event("sent_at", "channel"), finder.counts],
        "conversions": [finder.links, finder.conversion],
        "opt_outs": [finder.links, finder.address, finder.permission],
    }
    if reading.layout and not reading.is_native:
        steps = {"leads": [finder.mapped_status], "opportunities": [finder.mapped_status]}
    for step in steps.get(table, ()):
        step()
    if not reading.is_by_headers:
        finder.described()
    return finder.found


class _Finder:
    def __init__(
        self,
        reading: Reading,
        table: str,
        positions: Positions,
        drop: list[Reading],
        settings: Settings,
    ) -> None:
        self.found: Findings = {}
        self._reading, self._table, self._settings = reading, table, settings
        self._others = [other for other in drop if other is not reading]
        self._held = {name: [reading.columns[at] for at in ats] for name, ats in positions.items()}
        self._fields = native.BY_TABLE[table].columns.keys() - reading.absent

    def key(self) -> None:
        name = KEYS[self._table]
        if not self._lacks(name):
            return
        unique = [each for each in self._free() if self._may_be_key(each)]
        for other in self._others if unique else ():
            columns = [column] if (column := other.column_of(name)) else other.unused
            is_sibling = other.table == self._table or other.is_shaped_like(self._reading)
            link = None if is_sibling else best_link(columns, [self._reading])
            if link and link.is_clear and link.key in unique and self._is_id(link.key, True):
                self._take(name, [link.key], f"it is unique, and {other.name} refers to it")
                return
        ids = sorted(filter(self._is_id, unique), key=lambda each: not each.is_named_as_id)
        self._take(name, ids[:1], "it is unique")

    def address(self) -> None:
        addresses = [
            column
            for column in self._free(hints.SOMEONE_ELSE)
            if column.kind == "address" and column.is_nearly_unique
        ]
        self._take("email", sorted(addresses, key=lambda c: -c.fill)[:1], "it holds addresses")

    def links(self) -> None:
        if self._table != "leads" and not self._names_people():
            columns = self._free(hints.SOMEONE_ELSE)
            columns = [
                c for c in columns if is_about(c, "leads") or not is_about(c, "opportunities")
            ]
            link = best_link(columns, of_table(self._others, "leads"))
            if link and (link.is_clear or "lead_id" not in self._held):
                name = "email" if link.column.kind == "address" else "lead_id"
                self._held.pop(name, None)
                self._take(name, [link.column], link.why, link.is_clear)
        for name, table in (("account_id", "accounts"), ("opportunity_id", "opportunities")):
            if table != self._table and self._lacks(name):
                # A company's name finds its account by the rules for names, and not as a link.
                avoided = hints.DESCRIBED["company"] if self._table == "leads" else None
                columns = [
                    c for c in self._free(hints.SOMEONE_ELSE) if c not in self._hinted(avoided)
                ]
                if link := best_link(columns, of_table(self._others, table)):
                    self._take(name, [link.column], link.why, link.is_clear)

    def mapped_status(self) -> None:
        """A column whose values org.yaml calls won or lost is a status."""
        self._add_status(
            [each for each in self._free() if self._is_mapped(each)], "org.yaml says so"
        )

    def status(self) -> None:
        self.mapped_status()
        columns = [each for each in self._free() if is_status(each, self._settings)]
        named = [c for c in columns if is_named_status(c) or c.says(hints.TAGS)]
        if "status" in self._held or "stage" in self._held or any(map(is_named_status, named)):
            columns = named
        outcomes = [c for n in ("converted", "converted_at", "won") for c in self._held.get(n, ())]
        columns = [
            c for c in columns if all(agrees(c, o, self._settings) for o in outcomes if o.fill)
        ]
        self._add_status(columns, "its words tell who has ended")
        # A CRM that keeps a lost lead at the stage that it had reached gives it a reason.
        statuses = self._held.get("status", ())
        if not any("lost" in stages_in(each, self._settings) for each in statuses):
            reasons = [
                c for c in self._free() if c.says(hints.LOST_REASON) and c.kind and c.fill < MOSTLY
            ]
            # Beside a status that we know, it may be left over from before a lead was reopened.
            is_clear = not (statuses and self._reading.is_by_headers)
            self._take("lost_reason", reasons[:1], "only those who were lost have one", is_clear)

    def lead_times(self) -> None:
        if not self._held.keys() & {"disqualified_at"}:
            ended = [each for each in self._times(hints.GAVE_UP) if each.fill < MOSTLY]
            self._take("disqualified_at", ended[:1], _BY_HEADER)
        if not self._held.keys() & {"converted", "status"}:
            ended = [each for each in self._times(hints.CONVERTED) if each.fill < MOSTLY]
            self._take("converted_at", ended[:1], _BY_HEADER)
        if self._lacks("status_at") and (statuses := self._held.get("status")):
            self._date_statuses(stages_in(statuses[0], self._settings))
        if self._lacks("created_at") and not self._is_supplement():
            self._creation()

    def account_name(self) -> None:
        texts = [c for c in self._free() if c.kind == "text" and c.is_nearly_unique]
        named = [c for c in texts if c.says("nam|nom") or is_about(c, "accounts")]
        legal = [c for c in texts if c.values.str.contains(hints.LEGAL_FORM).sum() >= FEW_ROWS]
        key = [each for each in self._held.get("account_id", ()) if each.kind == "text"]
        self._take("name", (key or named or legal)[:1], "it names each company")

    def deal_facts(self) -> None:
        self._take("won_at", self._times("won|win|gewonnen"), _BY_HEADER)
        self._take("lost_at", self._times("lost|loss|verloren"), _BY_HEADER)
        self._take("closed_at", self._times(hints.CLOSED)[:1], _BY_HEADER)
        self._take("created_at", self._times(hints.CREATED)[:1], _BY_HEADER)
        times = sorted(self._times(), key=lambda each: -each.fill)
        opened = self._held.get("created_at") or sorted(
            times, key=lambda one: -sum(precedes(one, other) for other in times)
        )
        self._take("created_at", opened[:1], "it is the first date", len(times) <= 2)
        later = [each for each in self._times() if precedes(opened[0], each)]
        if not self._held.keys() & {"stage", "won_at"}:
            flags = [each for each in self._free() if each.is_flag]
            closings = [*self._held.get("closed_at", ()), *later]
            sure = [each for each in flags if each.says("won|win|success")] or [
                each
                for each in flags
                for date in closings
                if each.fill < 1 and coincide(each.sample.is_not_null(), date.sample.is_not_null())
            ]
            self._take("won", sure[:1], "it says yes or no once a deal has closed")
            flags = [each for each in flags if len(each.values) > 1]
            self._take("won", flags[:1] if closings else [], "it says yes or no", is_clear=False)
        if not self._held.keys() & {"closed_at", "won_at"}:
            has_outcome = bool(self._held.keys() & {"stage", "won"})
            is_clear = has_outcome and len(later) == 1 and later[0].fill < 1
            self._take("closed_at", later[:1], "it follows the opening", is_clear)
        numbers = [c for c in self._free() if c.kind == "number" and c.says(hints.AMOUNT)]
        own = [each for each in numbers if each.position not in self._reading.lent]
        self._take("amount", own[:1], _BY_HEADER)

    def event(self, time: str, kind: str) -> None:
        times = self._times() or self._times(hints.TIME)
        self._pick(time, times, hints.TIME, "it is the only time")
        choices = [each for each in self._free() if each.kind == "text" and each.fill > MOSTLY]
        choices = [c for c in choices if c.is_choice or c.says(hints.KIND)]
        choices = [
            c for c in choices if not c.says(f"{hints.SOMEONE_ELSE}|{hints.STATUS}|parent|related")
        ]
        choices.sort(
            key=lambda each: -each.values.str.contains(hints.TOUCHES).sum() / len(each.values)
        )
        ways = [
            c for c in choices if c.values.str.contains("(?i)^(in|out)(bound|coming|going)$").all()
        ]
        self._take(
            "direction", [] if self._reading.is_by_headers else ways[:1], "it says in or out"
        )
        choices = [each for each in choices if each not in ways]
        self._pick(kind, choices, hints.KIND, "it is the only list of choices")

    def counts(self) -> None:
        counts = [each for each in self._free() if each.is_whole_number or each.is_flag]
        counts.sort(key=lambda each: -each.sample.is_in(["0", "false"]).sum())
        self._pick("clicks", counts, "click", "it is often 0")
        self._pick("impressions", counts[1:], "impression", "it is the other count")

    def permission(self) -> None:
        """For a table with a row for each person and channel, or a list of phone numbers."""
        choices = [each for each in self._free() if each.is_choice]
        channels = [
            c for c in choices if 2 * sum(bool(channels_in(v)) for v in c.values) >= len(c.values)
        ]
        self._take(
            "channel", [c for c in channels if not c.says(hints.REMARK)][:1], "it names channels"
        )
        answers = [
            c for c in self._free() if c.says(hints.PERMITTED) and (c.is_flag or c.is_choice)
        ]
        self._take("permitted", answers[:1] if "channel" in self._held else [], _BY_HEADER)
        phones = [
            c for c in self._free() if c.kind == "phone" or (c.says(hints.PHONE) and not c.is_flag)
        ]
        self._take("phone", phones[:1], "it holds phone numbers")

    def conversion(self) -> None:
        self._pick("converted_at", self._times(), hints.SUCCESS, "it is the only time")
        flags = [c for c in self._free() if c.is_flag and c.says(hints.SUCCESS)]
        statuses = [c for c in self._free() if is_named_status(c) and is_status(c, self._settings)]
        self._take("converted", statuses[:1], "its words tell which succeeded")
        lone = self._free() if len(self._reading.columns) == 2 else []
        self._take("converted", (flags or [c for c in lone if c.is_flag])[:1], "it says yes or no")

    def described(self) -> None:
        """Headers in other words and languages, for what describes a person or a company."""
        for name, pattern in hints.DESCRIBED.items():
            kinds = ("number", "code") if name in ("employees", "revenue") else ("text", "website")
            self._take(name, [c for c in self._hinted(pattern) if c.kind in kinds][:1], _BY_HEADER)
        sites = [c for c in self._free() if c.kind == "website" and c.is_nearly_unique]
        self._take("website", sites[:1] if self._table == "accounts" else [], "it holds websites")
        named = [
            c for c in self._free() if c.values.str.contains(hints.LEGAL_FORM).sum() >= FEW_ROWS
        ]
        self._take("company", [c for c in named if c.kind == "text"][:1], "it names companies")

    def _date_statuses(self, stages: pl.Series) -> None:
        """A date that is filled for just those with one status is the date of that status."""
        won, lost = stages.eq_missing("won"), stages.eq_missing("lost")
        for reason in self._held.get("lost_reason", ()):
            lost |= reason.sample.is_not_null()
        if (won | lost).all() and won.all() == won.any():  # One ending for all, as on a tab.
            dates = self._times(f"{hints.CLOSED}|{hints.GAVE_UP}|won|lost")
            self._take("status_at", dates[:1], _BY_HEADER)
            return
        wanted = [won & ("converted_at" not in self._held), lost, won | lost]
        if "disqualified_at" in self._held:
            wanted[1] = wanted[0]
        dates = [
            each
            for rows in wanted
            for each in self._times()
            if coincide(each.sample.is_not_null(), rows)
            and (rows.sum() >= FEW_ROWS or each.says(f"{hints.CLOSED}|{hints.SUCCESS}"))
        ]
        dates = list(dict.fromkeys(dates))
        self._take("status_at", dates, "it is filled for just those who have ended")
        self._take("status_at", self._times(hints.STATUS_CHANGED, avoid=False)[:1], _BY_HEADER)
        if won.any() and "converted_at" not in self._held:
            # The date of a status may be filled for everyone, but so may many another.
            full = [each for each in self._times() if each.fill > MOSTLY]
            starts = self._held.get("created_at") or full
            later = [c for c in full if any(precedes(s, c) and not precedes(c, s) for s in starts)]
            self._take("status_at", later[:1], "it follows the creation", is_clear=False)

    def _creation(self) -> None:
        ends = [c for name in ("converted_at", "status_at") for c in self._held.get(name, ())]
        if "converted" in self._held and not ends:  # A flat table needs no dates.
            return

        def is_start(column: Column) -> bool:
            waits = [(end.times - column.times).median() for end in ends]
            is_near = all(isinstance(wait, timedelta) and wait < _LONGEST_WAIT for wait in waits)
            return is_near and all(precedes(column, end) for end in ends if end.fill)

        ends = [end for end in ends if end.fill]
        full = [each for each in self._times() if each.fill > MOSTLY and is_start(each)]
        full = [each for each in full if not self._is_withheld(each)]
        full.sort(key=lambda one: -sum(precedes(one, other) for other in full))
        named = [each for each in self._times(hints.CREATED) if each.fill > MOSTLY]
        self._take("created_at", named[:1], _BY_HEADER)
        self._take("created_at", full[:1], "it is the first date that everyone has")

    def _is_supplement(self) -> bool:
        """It has no addresses, and a wider file has the same people."""
        key, width = self._held.get("lead_id"), len(self._reading.columns)
        wider = [each for each in of_table(self._others, "leads") if len(each.columns) > width]
        return bool(key and "email" not in self._held and best_link(key, wider))

    def _names_people(self) -> bool:
        """A header can mislead: in some CRMs a lead is a company."""
        if not self._held.get("lead_id") or not self._held["lead_id"][0].fill:
            return "email" in self._held or "lead_id" in self._held
        people = of_table(self._others, "leads")
        return "email" in self._held or any(has_any_id(p, self._held["lead_id"][0]) for p in people)

    def _add_status(self, columns: list[Column], why: str) -> None:
        name = "status" if self._table == "leads" else "stage"
        if columns and name in self._fields:
            self._held[name] = [*self._held.get(name, ()), *columns]
            self.found[name] = Finding(self._held[name], why)

    def _is_mapped(self, column: Column) -> bool:
        """Another file may have the same header over other values."""
        given = given_meanings(column.header, self._settings)
        endings = [
            v for v, meaning in given.items() if meaning not in ("open", "opted_out", "yes", "no")
        ]
        return bool(endings) and column.cells.str.to_lowercase().is_in(endings).any()

    def _may_be_key(self, column: Column) -> bool:
        is_secret = self._table == "leads" and self._is_withheld(column)
        return column.may_be_id and column.kind != "address" and not is_secret and column.is_unique

    def _is_id(self, column: Column, is_referred_to: bool = False) -> bool:
        if column.kind in ("text", "website"):  # A person's name is no id, but a company's may be.
            is_company = self._table == "accounts" and (is_referred_to or column.position == 0)
            return is_company or (
                column.is_named_as_id and not column.values.str.contains(" ").any()
            )
        if is_referred_to:
            return True
        if column.says(hints.NOT_ID) or (column.is_counter and not column.says(r"\w*id$")):
            return False
        if column.is_named_as_id:
            return True
        has_letters = column.values.str.contains(r"\pL").all()
        return has_letters and (column.position == 0 or len(column.cells) >= FEW_ROWS)

    def _is_withheld(self, column: Column) -> bool:
        return bool(reason_to_withhold(column.header, native.BY_TABLE["leads"], self._settings))

    def _times(self, hint: str | None = None, *, avoid: bool = True) -> list[Column]:
        """Columns of times, whose headers have the hint. With one, a number may be a time too."""
        return [
            column
            for column in self._free(hints.NOT_HAPPENING if avoid else None)
            if (column.says(hint) if hint else True)
            and (column.kind == "time" or (hint and _is_serial_time(column)))
        ]

    def _hinted(self, pattern: str | None) -> list[Column]:
        return [c for c in self._free() if pattern and re.fullmatch(pattern, hints.bare(c.header))]

    def _free(self, avoided: str | None = None) -> list[Column]:
        held = [column for columns in self._held.values() for column in columns]
        return [
            column
            for column in self._reading.columns
            if column not in held
            and column.fill
            and not (avoided and column.says(avoided))
            and sense_of(column.header) != "refuses"
        ]

    def _lacks(self, name: str) -> bool:
        return name in self._fields and name not in self._held

    def _pick(self, name: str, columns: list[Column], hint: str, why: str) -> None:
        self._take(name, [each for each in columns if each.says(hint)][:1], _BY_HEADER)
        self._take(name, columns[:1], why, is_clear=len(columns) == 1)

    def _take(self, name: str, columns: list[Column], why: str, is_clear: bool = True) -> None:
        if columns and self._lacks(name):
            self._held[name] = columns
            self.found[name] = Finding(columns, why, is_clear)


def _is_serial_time(column: Column) -> bool:
    is_dated = column.kind == "number" and column.says(f"{hints.TIME}|sign|creat|regist")
    return is_dated and column.times.count() >= MOSTLY * column.sample.count()
