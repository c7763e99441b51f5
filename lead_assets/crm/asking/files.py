"""Guesses at what the unread files are."""

from typing import NamedTuple

from lead_assets.crm.recognition import hints
from lead_assets.crm.recognition.columns import FEW_ROWS
from lead_assets.crm.recognition.consent_files import is_consent
from lead_assets.crm.recognition.links import Link
from lead_assets.crm.recognition.people_files import is_bare_list, is_staff
from lead_assets.crm.recognition.reading import Finding, Findings, Reading, of_table
from lead_assets.crm.recognition.survey import Survey


class FileGuess(NamedTuple):
    reading: Reading
    table: str
    findings: Findings
    link: Link | None = None
    """What ties it to the people or their accounts, if anything does."""


def guess_people(survey: Survey) -> list[FileGuess]:
    """Where no file is known to hold the people, or the wrong one seems to."""
    if survey.people:
        unread = [] if survey.has_crm_people else survey.unread
        return next(filter(None, (_guess_members(survey, each) for each in unread)), [])
    deals = of_table(survey.readings, "opportunities")
    # Deals may come alone, unless each is somebody's own, or they name the rows of another file.
    possible = [each for each in deals if each.is_native and each.own_addresses]
    possible += [r for r in survey.unread if not deals or survey.link_from(r, "opportunities")]

    def promise(reading: Reading) -> tuple:
        others = (other for other in survey.unread if other is not reading)
        referrers = sum(bool(survey.link_between(other, reading)) for other in others)
        has_key = "lead_id" in survey.fields(reading, "leads")
        return bool(reading.own_addresses), referrers, has_key, reading.sheet.rows.height

    best = max(possible, key=promise, default=None)
    return [FileGuess(best, "leads", survey.fields(best, "leads"))] if best else []


def _guess_members(survey: Survey, reading: Reading) -> list[FileGuess]:
    if not (link := survey.members_link(reading)):
        return []
    keys = [c for c in reading.columns if c.is_named_as_id and c.is_unique]
    own = {"lead_id": Finding(keys[:1], ""), "account_id": Finding([link.column], "")}
    companies = survey.fields(link.target, "accounts") | {"account_id": Finding([link.key], "")}
    if status := link.target.column_of("status"):
        companies["people_status"] = Finding([status], "")
    return [
        FileGuess(reading, "leads", survey.fields(reading, "leads") | own),
        FileGuess(link.target, "accounts", companies),
    ]


def guess_files(survey: Survey, lacks_outcome: bool, lacks_dates: bool) -> list[FileGuess]:
    """Of several files that may hold the outcome, only the likeliest is proposed for it."""
    guesses = [
        _guess_file(
            survey,
            each,
            lacks_outcome
            or (
                lacks_dates and each.is_called(hints.CONVERSION_FILES) and not survey.has_crm_people
            ),
        )
        for each in survey.unread
    ]

    def promise(guess: FileGuess) -> tuple:
        is_named = guess.reading.is_called(hints.CONVERSION_FILES)
        return is_named, "converted" in guess.findings, "converted_at" in guess.findings

    best = max((g for g in guesses if g.table == "conversions"), key=promise, default=None)
    return [
        _guess_file(survey, guess.reading, lacks_outcome=False)
        if best and guess.table == "conversions" and not guess.reading.is_shaped_like(best.reading)
        else guess
        for guess in guesses
    ]


def _guess_file(survey: Survey, reading: Reading, lacks_outcome: bool) -> FileGuess:
    if survey.is_side_table(reading) and not lacks_outcome:
        return FileGuess(reading, "ignored", {})
    link = survey.link_to(reading, "leads") or survey.link_to(reading, "accounts")

    def guess(table: str) -> FileGuess:
        return FileGuess(reading, table, survey.fields(reading, table), link)

    if is_bare_list(survey, reading):
        is_outcome = lacks_outcome or reading.is_called(hints.CONVERSION_FILES)
        return (
            guess("conversions") if is_outcome else FileGuess(reading, "suppression_list", {}, link)
        )
    if not link:
        return _guess_unlinked(survey, reading, lacks_outcome)

    deal = guess("opportunities")
    is_about_people = link.target.table == "leads"
    is_named = reading.is_called(hints.CONVERSION_FILES)
    if (
        "created_at" in deal.findings
        and deal.findings.keys() & {"stage", "won"}
        and not (is_named and is_about_people)
    ):
        has_own_key = "opportunity_id" in deal.findings
        if has_own_key or ("closed_at" in deal.findings and "stage" in deal.findings):
            return deal
    is_once_each = link.column.is_nearly_unique
    is_subset = link.column.cells.n_unique() < link.key.cells.count()
    if is_named or (is_once_each and lacks_outcome):
        conversions = guess("conversions")
        if not is_about_people and "created_at" in deal.findings:
            return deal
        if is_about_people and lacks_outcome and (is_subset or "converted" in conversions.findings):
            return conversions
    if is_about_people and any(map(is_consent, reading.columns)):
        return guess("opt_outs")
    if is_named:  # What only customers have is no feature.
        return FileGuess(reading, "ignored", {}, link)
    if is_once_each and is_about_people and link.key is link.target.key:
        own = {"lead_id": Finding([link.column], link.why)}
        found = survey.fields(reading, "leads")
        kept = found.keys() & {"status", "status_at"}
        return FileGuess(reading, "leads", own | {name: found[name] for name in kept}, link)
    if (messages := guess("messages")).findings.keys() >= {"sent_at", "channel", "clicks"}:
        clicks, channel = (messages.findings[name].columns[0] for name in ("clicks", "channel"))
        is_sent = channel.values.str.contains(hints.TOUCHES).all()
        if is_about_people and is_sent and (clicks.is_flag or "0" in clicks.values):
            return messages
    if "occurred_at" in (log := guess("activities")).findings:
        return log
    return FileGuess(reading, "ignored", {}, link)


def _guess_unlinked(survey: Survey, reading: Reading, lacks_outcome: bool) -> FileGuess:
    back = survey.link_from(reading, "leads")
    if back and back.column.is_nearly_unique and back.column.fill < 1 and lacks_outcome:
        # Some people name a row of it each, as a converted lead does its order.
        found = survey.fields(reading, "conversions") | {"conversion_id": Finding([back.key], "")}
        return FileGuess(reading, "conversions", found, back)
    is_team = back and (back.column.says(hints.SOMEONE_ELSE) or len(back.key.cells) < 2 * FEW_ROWS)
    if back and back.key.is_unique and not is_team:
        found = survey.fields(reading, "accounts") | {"account_id": Finding([back.key], "")}
        return FileGuess(reading, "accounts", found, back)
    people = survey.fields(reading, "leads")
    if (
        "email" in people
        and survey.people
        and not (survey.has_crm_people or is_staff(reading, survey.people))
    ):
        return FileGuess(reading, "leads", people)
    return FileGuess(reading, "ignored", {})
