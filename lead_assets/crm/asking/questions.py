"""Decides which doubts about a drop stop a run, and which only warn."""

from collections.abc import Callable

import polars as pl

from lead_assets.crm.asking.files import FileGuess, guess_files, guess_people
from lead_assets.crm.asking.outcomes import OutcomeGuesser
from lead_assets.crm.asking.proposal import Proposal
from lead_assets.crm.cells.flags import parse_flags
from lead_assets.crm.cells.refusals import is_about_a_channel, sense_of
from lead_assets.crm.cells.stages import given_meanings, guess_meaning
from lead_assets.crm.extraction.part import Part
from lead_assets.crm.ids import comparable
from lead_assets.crm.recognition import hints
from lead_assets.crm.recognition.by_headers import stem_of
from lead_assets.crm.recognition.columns import FEW_ROWS, MOSTLY, Column
from lead_assets.crm.recognition.consent_files import is_consent
from lead_assets.crm.recognition.fields import find_fields
from lead_assets.crm.recognition.reading import Finding, Reading, of_table
from lead_assets.crm.recognition.survey import Survey
from lead_assets.crm.staging import OPT_OUTS
from lead_assets.crm.systems import native
from lead_assets.settings import Settings

Parts = dict[Reading, Part]

_VALUES_NAMED = 5


def ask(
    survey: Survey, parts: Parts, reread: Callable[[Settings], tuple[Survey, Parts]]
) -> Proposal:
    """`reread` reads the drop under other settings, so that one guess can build on another."""
    proposal = Proposal([reading.name for reading in survey.readings])
    if guesses := guess_people(survey):
        proposal.questions.append(
            f"The people seem to be in {guesses[0].reading.name}, but that is not certain."
        )
        for guess in guesses:
            proposal.guess_file(guess.reading, guess.table, guess.findings)
        survey, parts = reread(proposal.applied_to(survey.settings))
    elif not of_table(survey.readings, "leads", "opportunities"):
        proposal.questions.append("No file holds leads or contacts. Add an export of them.")
        return proposal
    _Doubts(survey, parts, proposal).raise_all()
    return proposal


class _Doubts:
    def __init__(self, survey: Survey, parts: Parts, proposal: Proposal) -> None:
        self._survey, self._parts, self._proposal = survey, parts, proposal
        self._settings = survey.settings
        people = [each for each in survey.people if each.sheet.rows.height]
        self._people = max(
            people, key=lambda each: each.sheet.rows.height * len(each.columns), default=None
        )
        self._has_deals = any(part.rows.height for part in self._parts_of("opportunities"))
        self._has_own_outcome = bool(self._parts_of("conversions")) or any(
            part.rows["converted"].any() for part in self._parts_of("leads")
        )
        wanted = self._settings.outcome
        self._may_be_own = wanted in (None, "lead_converted")
        self._has_outcome = (self._has_own_outcome and self._may_be_own) or (
            self._has_deals and wanted != "lead_converted"
        )
        lacks = self._may_be_own and not (
            self._has_own_outcome or (self._has_deals and survey.has_crm_people)
        )
        dated = (part.rows["converted_at"].count() for part in self._parts_of("leads"))
        is_dated = self._has_deals or any(dated) or bool(self._parts_of("conversions"))
        self._guesses = guess_files(survey, lacks, self._may_be_own and not is_dated)

    def raise_all(self) -> None:
        if people := self._people:
            self._ask_about_outcome(people)
            self._ask_about_status(people)
            self._ask_about_consent(people)
            self._ask_about_channels(people)
        self._ask_about_files()
        self._ask_about_values()

    def _ask_about_files(self) -> None:
        proposal = self._proposal
        for reading, table, findings, link in self._guesses:
            proposal.guess_file(reading, table, findings)
            if link and link.target is reading:  # The people's column leads to this file.
                name = "conversion_id" if table == "conversions" else "account_id"
                source = next(r for r in self._survey.readings if r.name == link.column.file)
                proposal.guess_columns(source, {name: Finding([link.column], "")})
            unread = f"{reading.name} is not understood"
            if table == "suppression_list":
                proposal.questions.append(
                    f"{reading.name} only lists people. Are they to be left out "
                    "(suppression_list), not contacted (opt_outs), converted (conversions), or "
                    "scored (leads)?"
                )
            elif link and (consent := next(filter(is_consent, reading.columns), None)):
                proposal.questions.append(f"{unread}, and {consent.header!r} may bar people.")
            elif link and self._people and not self._has_outcome:
                proposal.questions.append(
                    f"No outcome was found, and {unread}, though {link.column.header!r} in "
                    f"{link.column.file} leads to {link.target.name}."
                )
            elif self._people and not self._has_outcome and reading.is_called(hints.DEAL_FILES):
                proposal.questions.append(f"No outcome was found, and {unread}.")
            elif table == "conversions" and link and not self._settings.outcome:
                proposal.questions.append(f"{unread}, and may say who converted, and when.")
            elif stem_of(reading.sheet) in native.BY_TABLE:
                proposal.questions.append(f"{unread}, though it is named as one of our tables.")
            else:
                proposal.warnings.append(
                    f"{unread}, so its {reading.sheet.rows.height:,} rows are not used."
                )

    def _ask_about_outcome(self, people: Reading) -> None:
        guesser = OutcomeGuesser(people, self._settings)
        converted, group = self._converted(people), None
        has_column = people.positions.keys() & {"converted", "converted_at"}
        if people.is_native and not (converted.any() or has_column or self._settings.outcome):
            converted = self._named_in(people, "opportunities") > 0
            if converted.any():
                group = guesser.like(converted)
                if group and self._has_deals and not guesser.adds_to_deals(group, converted):
                    group = None
            elif not (self._has_deals or self._has_own_outcome):
                group = guesser.likeliest(lambda: self._named_in(people, "activities"))
        if group:
            usual = "opportunity_created" if converted.any() else "lead_converted"
            converted = group.rows
            group = guesser.propose_conversion(group, self._proposal)
            self._proposal.questions.append(
                f"No column of {people.name} is known to say who converted, but {group} may. If "
                f"it does not, set `outcome: {usual}` and leave out the lines about it."
            )
        else:
            self._ask_about_deals(people)
        is_asking = bool(self._proposal.questions) or not (
            people.is_by_headers or people.is_declared
        )
        if people.is_native and converted.any() and (date := guesser.gave_up(converted, is_asking)):
            self._proposal.guess_columns(people, {"disqualified_at": Finding([date.column], "")})
            self._proposal.questions.append(
                f"Those who converted lack {date} in {people.name}, so it may say when sales gave "
                "up on a lead. If it does not, list it in `ignore_columns`."
            )

    def _ask_about_status(self, people: Reading) -> None:
        if not people.is_native or "status" not in people.positions:
            return
        found = find_fields(people, "leads", people.positions, [], self._settings)
        if reason := found.get("lost_reason"):
            self._proposal.guess_columns(people, {"lost_reason": reason})
            self._proposal.warnings.append(
                f"Some in {people.name} have {reason.columns[0].header!r} and an open status. They "
                "count as open. If they are, write `[]` in its place."
            )
        if date := found.get("status_at"):
            self._proposal.guess_columns(people, {"status_at": date})
            self._proposal.questions.append(
                f"The conversions in {people.name} have no dates, unless "
                f"{date.columns[0].header!r} is when each status was set. If it is not, write "
                "`[]` in its place."
            )

    def _ask_about_deals(self, people: Reading) -> None:
        """Where nearly everyone has a deal, to open one tells nobody apart."""
        if self._settings.outcome or self._has_own_outcome or not self._has_deals:
            return
        on_deals = self._named_in(people, "opportunities") > 0
        if on_deals.sum() >= max(MOSTLY * len(on_deals), 2 * FEW_ROWS):
            self._proposal.guesses["outcome"] = "opportunity_won"
            self._proposal.questions.append(
                "Nearly everyone has a deal. Is the outcome that one is won (opportunity_won), or "
                "that one is opened (opportunity_created)?"
            )

    def _ask_about_consent(self, people: Reading) -> None:
        """Under headers that we cannot read, any yes may be a refusal."""
        created, email = people.column_of("created_at"), people.column_of("email")
        is_foreign = ("email" in people.inferred and email and not email.says("e ?mail")) or (
            "created_at" in people.inferred
            and created
            and not created.says(hints.CREATED_IN_ENGLISH)
        )
        if not (email and is_foreign) or people.is_declared:
            return
        lacking = [
            name for name in OPT_OUTS if name not in {*people.absent, *self._parts[people].barring}
        ]
        flags = [
            column
            for column in people.unused
            if column.is_flag
            and not (
                column.says("soft|has|is\\b")
                or sense_of(column.header)
                or self._proposal.mentions(column.header)
            )
            and 0 < 2 * parse_flags(column.sample).sum() < len(column.sample)
        ]
        if flags and lacking:
            self._proposal.guess_columns(people, dict.fromkeys(lacking, Finding(flags, "")))
            self._proposal.questions.append(
                f"Does any of {', '.join(repr(each.header) for each in flags)} in {people.name} "
                "say who refuses to be contacted? The guess is that all do, which is the safe "
                "side. Write `[]` for a channel that none is about."
            )

    def _ask_about_channels(self, people: Reading) -> None:
        """Most people can be contacted, so of a channel's yes and no the rarer is the refusal."""
        uses = self._parts[people].uses
        for column in [c for c in people.unused if not self._proposal.mentions(c.header)]:
            header = column.header
            is_settled = header in uses or given_meanings(header, self._settings)
            if is_settled or not (
                is_about_a_channel(header) and column.is_flag and len(column.values) == 2
            ):
                continue
            usual = column.sample.drop_nulls().mode().sort()[0]
            self._proposal.guess_values(
                header, {v: "open" if v == usual else "opted_out" for v in column.values}
            )
            self._proposal.warnings.append(
                f"{people.name}: {header!r} bars nobody, but may say who refuses. If it does not, "
                "write `open` for both of its values."
            )

    def _ask_about_values(self) -> None:
        deals = self._parts_of("opportunities")
        has_wins = any(part.rows["won"].any() or "won" in part.rows["stage_is"] for part in deals)
        lacks_wins = self._settings.outcome == "opportunity_won" and not has_wins
        readings = self._survey.readings
        for reading in of_table(readings, "opportunities"):
            if found := find_fields(
                reading, "opportunities", reading.positions, readings, self._settings
            ):
                self._proposal.guess_columns(reading, found)
                doubt = (
                    f"It is not clear which columns of {reading.name} hold {' and '.join(found)}."
                )
                is_vital = lacks_wins or ("lead_id" in found and not self._has_own_outcome)
                (self._proposal.questions if is_vital else self._proposal.warnings).append(doubt)
        for part in self._parts.values():
            is_deals = part.layout.table == "opportunities"
            for header, meanings in (
                part.unknown.items() if not (is_deals and self._parts_of("stages")) else ()
            ):
                self._proposal.guess_values(
                    header, {v: guess_meaning(v, m) for v, m in meanings.items()}
                )
                named = ", ".join(map(repr, list(meanings)[:_VALUES_NAMED]))
                more = " and others" * (len(meanings) > _VALUES_NAMED)
                doubt = (
                    f"{part.file}: {header!r} has values that are not understood: {named}{more}."
                )
                if is_deals and lacks_wins:
                    self._proposal.questions.append(
                        f"No deal is known to be won. {doubt} Say which mean won or lost."
                    )
                else:
                    taken = "refusals" if "opted_out" in meanings.values() else "open"
                    self._proposal.warnings.append(f"{doubt} They count as {taken}.")

    def _parts_of(self, table: str) -> list[Part]:
        return [part for part in self._parts.values() if part.layout.table == table]

    def _converted(self, people: Reading) -> pl.Series:
        """For each sampled person."""
        key = people.key or people.columns[0]
        converted = self._parts[people].rows["converted"].fill_null(False)
        own = converted.gather_every(key.sample_step)
        return own if own.any() else self._named_in(people, "conversions") > 0

    def _named_in(self, people: Reading, table: str) -> pl.Series:
        """For each sampled person, how many rows of the table name them, in files read or not."""
        links: list[tuple[str, Column]] = [
            (name, column)
            for reading in of_table(self._survey.readings, table)
            for name in ("lead_id", "email")
            if (column := reading.column_of(name))
        ]
        links += [pair for guess in self._guesses if guess.table == table for pair in _party(guess)]
        counts = pl.zeros(len(people.columns[0].sample), pl.UInt32, eager=True)
        for name, column in links:
            if own := people.column_of(name):
                values, rows = column.cells.drop_nulls().alias("id").value_counts()
                named = pl.DataFrame([comparable(values), rows]).group_by("id").sum()
                counts += comparable(own.sample).replace_strict(*named, default=0)
        field = {"opportunities": "opportunity_id", "conversions": "conversion_id"}.get(table, "")
        backs = [
            g.link.column
            for g in self._guesses
            if g.table == table and g.link and g.link.column.file == people.name
        ]
        for column in filter(None, [people.column_of(field), *backs]):
            counts += column.sample.is_not_null()
        return counts


def _party(guess: FileGuess) -> list[tuple[str, Column]]:
    return [(n, guess.findings[n].columns[0]) for n in ("lead_id", "email") if n in guess.findings]
