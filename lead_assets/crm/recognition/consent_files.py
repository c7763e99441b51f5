"""Files that say who refuses to be contacted. They bar people, and add none."""

import re

from lead_assets.crm.cells.refusals import channels_in, is_refusal, sense_of
from lead_assets.crm.headers import plain_words
from lead_assets.crm.recognition import hints
from lead_assets.crm.recognition.columns import Column
from lead_assets.crm.recognition.reading import Reading
from lead_assets.crm.recognition.survey import Survey


def list_name(path: str) -> str | None:
    """The part of its path that calls a file a list of refusals, as `unsubscribes.csv` does."""
    for words in map(plain_words, path.split("/")):
        words = re.sub(r" (csv|tsv|txt|xlsx?|jsonl?|gz|zip)$", "", words)
        is_blocked = re.search(hints.BLOCK_LIST, words) and channels_in(words)
        is_negated = re.search(hints.NOT_A_LIST, re.sub(r"\bdo ?not\b", "", words))
        if (is_refusal(words) or is_blocked or re.search(r"\bbounces\b", words)) and not is_negated:
            return words
    return None


def settle_named_lists(survey: Survey) -> None:
    """Unless it is one of several exports of whole records, as a mailing tool writes them."""
    for reading in survey.readings:
        is_open = reading.is_unread or (reading.is_native and reading.table == "leads")
        if is_open and reading.columns and not reading.is_declared and list_name(reading.name):
            others = [each for each in survey.people if not list_name(each.name)]
            is_whole = reading.positions.keys() & {"company", "title", "source"}
            is_export = is_whole and (not others or any(map(reading.has_shape_of, others)))
            if not is_export and survey.fields(reading, "opt_outs").keys() & {
                "lead_id",
                "email",
                "phone",
            }:
                survey.read_as(reading, "opt_outs", "its name says so")
                _adopt_links(survey, reading)


def settle_consent_table(survey: Survey, reading: Reading) -> None:
    if survey.members_link(reading):
        return
    found = survey.fields(reading, "opt_outs")
    has_consent = any(map(is_consent, reading.columns)) or found.keys() >= {"channel", "permitted"}
    # Orders may say who accepts marketing, and that is read whatever they turn out to be.
    has_amounts = any(each.kind == "number" and each.says(hints.AMOUNT) for each in reading.columns)
    if has_consent and found.keys() & {"lead_id", "email"} and not has_amounts:
        survey.read_as(reading, "opt_outs", "it names people, and says what they permit")
        _adopt_links(survey, reading)


def _adopt_links(survey: Survey, reading: Reading) -> None:
    """To read such a file can only make the list stricter, so a likely link is enough."""
    found = survey.fields(reading, "opt_outs")
    reading.adopt({name: each._replace(is_clear=True) for name, each in found.items() if each.why})


def is_consent(column: Column) -> bool:
    sense = sense_of(column.header)
    is_answer = column.is_flag or column.is_choice
    return bool(column.fill) and (sense == "refuses" or (sense == "permits" and is_answer))
