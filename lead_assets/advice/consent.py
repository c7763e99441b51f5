"""Which channels each person and each account permits."""

import re
from collections.abc import Iterable

import polars as pl
from anyascii import anyascii

from lead_assets.schema import FLAG, TEXT, Schema

CONSENT = Schema(
    {
        "subject_id": (TEXT, "A person's id or an account's key"),
        "call": (FLAG, "May be called"),
        "sms": (FLAG, "May be sent an SMS"),
        "email": (FLAG, "May be emailed"),
    },
    key=("subject_id",),
)

_OPT_OUTS = {"call": "do_not_call", "sms": "sms_opt_out", "email": "email_opt_out"}

# Matched against a channel's words. In doubt a word is listed: contacting someone who has refused
# costs more than passing over a channel.
_SYNONYMS = {
    "call": r"\b(cold|robo|phone)?call(s|ing|back|cent(er|re))?\b(?! to action)|\b(tele|cell)?phon"
    r"|\btele(fon|market|sales|call)|\b(tel|voice|voicemail|dial+er|ivr|anruf|appel|llamada)\b",
    "sms": r"sms|\b(mms|rcs|txt|texto|text(s|ing|messages?)?|whats ?app|i ?message)\b(?! ads?\b)",
    "email": r"e ?mail(?<!voicemail)(?<!voice mail)|newsletter|\b(edm|e ?blast|courriel|correo)\b"
    r"|(?<!direct )(?<!postal )(?<!voice )(?<!\bin )\bmail",
}


def consents_needed(channel: str) -> list[str]:
    """The consent columns that a channel, or a kind of activity, needs.

    >>> [consents_needed(name) for name in ("E-Mail", "sales_call", "TextMessage", "Direct mail")]
    [['email'], ['call'], ['sms'], []]
    """
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", anyascii(channel))
    words = " ".join(re.findall("[a-z]+", spaced.lower()))
    return [consent for consent, pattern in _SYNONYMS.items() if re.search(pattern, words)]


def permitted(consent: pl.DataFrame, channels: Iterable[str]) -> pl.DataFrame:
    """For each row of `consent`, a flag for each channel, in order."""
    anyone = pl.repeat(True, pl.len())
    return consent.select(
        pl.all_horizontal(anyone, *consents_needed(channel)).alias(str(position))
        for position, channel in enumerate(channels)
    )


def person_consent(people: pl.DataFrame) -> pl.DataFrame:
    """A blank opt-out is no refusal."""
    flags = {consent: ~pl.col(opt_out).fill_null(False) for consent, opt_out in _OPT_OUTS.items()}
    return people.select(subject_id="person_id", **flags)


def account_consent(people: pl.DataFrame, account_groups: pl.DataFrame) -> pl.DataFrame:
    """An account permits what any scored member permits.

    An account record with no known people has refused nothing.
    """
    members = account_groups.select("account_key", subject_id="person_id").join(
        person_consent(people.filter(pl.col("status") == "scored")),
        on="subject_id",
        how="left",
        maintain_order="left",
    )
    return (
        members.group_by(pl.col("account_key").alias("key"), maintain_order=True)
        .agg(pl.col(*_OPT_OUTS).any() | pl.col("subject_id").is_null().all())
        .rename({"key": "subject_id"})
    )
