"""Guesses at what the unread files are."""

from typing import NamedTuple

from lead_assets.crm.recognition import hints
from lead_assets.crm.recognition.by_content import Survey
from lead_assets.crm.recognition.links import Link
from lead_assets.crm.recognition.reading import Finding, Findings, Reading


class FileGuess(NamedTuple):
    reading: Reading
    table: str
    findings: Findings
    link: Link | None = None
    """What ties it to the people or their accounts, if anything does."""


def guess_people(survey: Survey) -> Reading | None:
    """The file that most others refer to, else one with a key, else the largest."""

    def promise(reading: Reading) -> tuple:
        others = (other for other in survey.unread if other is not reading)
        referrers = sum(bool(survey.link_between(other, reading)) for other in others)
        return referrers, "lead_id" in survey.fields(reading, "leads"), reading.sheet.rows.height

    return max(survey.unread, key=promise, default=None)


def guess_file(survey: Survey, reading: Reading, lacks_outcome: bool) -> FileGuess:
    link = survey.link_to(reading, "leads") or survey.link_to(reading, "accounts")

    def guess(table: str) -> FileGuess:
        return FileGuess(reading, table, survey.fields(reading, table), link)

    if survey.is_bare_list(reading):
        is_outcome = lacks_outcome or reading.is_called(hints.CONVERSION_FILES)
        return (
            guess("conversions") if is_outcome else FileGuess(reading, "suppression_list", {}, link)
        )
    if not link:
        return _guess_unlinked(survey, reading, lacks_outcome)

    deal = guess("opportunities")
    is_about_people = link.target.table == "leads"
    if "created_at" in deal.findings and deal.findings.keys() & {"stage", "won"}:
        has_own_key = "opportunity_id" in deal.findings
        if has_own_key or ("closed_at" in deal.findings and "stage" in deal.findings):
            return deal
    is_once_each = link.column.is_nearly_unique
    is_subset = link.column.cells.n_unique() < link.key.cells.count()
    if reading.is_called(hints.CONVERSION_FILES) or (is_once_each and lacks_outcome):
        conversions = guess("conversions")
        if not is_about_people and "created_at" in deal.findings:
            return deal
        if is_about_people and lacks_outcome and (is_subset or "converted" in conversions.findings):
            return conversions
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
    if back and back.key.is_unique:
        found = survey.fields(reading, "accounts") | {"account_id": Finding([back.key], "")}
        return FileGuess(reading, "accounts", found, back)
    people = survey.fields(reading, "leads")
    if "email" in people and not survey.has_crm_people:
        return FileGuess(reading, "leads", people)
    return FileGuess(reading, "ignored", {})
