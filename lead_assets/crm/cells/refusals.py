"""The words, in headers, cells and file names, by which someone refuses to be contacted."""

import re
from functools import lru_cache
from typing import Literal

import polars as pl

from lead_assets.crm.cells.flags import parse_flags
from lead_assets.crm.cells.kinds import NO_VALUE
from lead_assets.crm.headers import plain_words
from lead_assets.crm.staging import OPT_OUTS
from lead_assets.settings.reading import Meaning

Sense = Literal["refuses", "permits", "describes"]

_DEAD = (
    r"hard ?bounce[ds]?|bounced|undeliverable|(invalid|bad) (e ?mail|address)|e ?mail invalid"
    r"|^cleaned$|^clean time$"
)
_UNSUBSCRIBED = r"unsub\w*|abgemeldet|abmeldung\w*|desabonn\w+|desinscri\w+|afgemeld"
_REFUSED = (
    rf"{_DEAD}|{_UNSUBSCRIBED}|opt(ed)? ?outs?|dn[ce]|suppress(ed|ions?)"
    r"|spam (complaint|report)\w*|as spam|complained"
    r"|(do ?not|don ?t|not to be|never) ?(bulk ?)?"
    r"(call|phone|e ?mail|mail|contact|text|sms|disturb|solicit|market)(ed)?"
    r"|no (more )?(calls|e ?mails)$|(no|without) consent|consent (withdrawn|revoked)"
    r"|(not|non|un) ?(contact|e ?mail|call)able|not (opted in|subscribed)"
    r"|consent (denied|refused|withheld)"
    r"|nicht (anrufen|kontaktieren)|werbesperre|ne pas (appeler|contacter)|no (llamar|contactar)"
    r"|nao (ligar|contatar)|non (chiamare|contattare)"
)
_NOT_REFUSED = r"^(not|never|non?) ?(unsub|bounce|opt(ed)? ?out)|soft ?bounce"
_PERMITTED = r"^(subscribed|opt(ed)? ?in|allow(ed)?|ok|granted|given|accepted|deliverable)$"
_DENIED = r"^(not?|never|none|denied|declined|refused|rejected|withdrawn|revoked|expired)\b"
_ASKS_PERMISSION = (
    r"opt(ed)? ?in|consent\w*|accepts (\w+ )?marketing|(contact|e ?mail|call)able|einwilligung"
    r"|(acepta|aceita|accepte|accetta) (\w+ )?(e ?mail|sms|marketing|newsletter)\w*"
    r"|(can|may|ok to|allow|permission to) (e ?mail|call|contact|text|sms)"
    r"|(e ?mail|sms|marketing) (subscribed|permission)|subscribed to (e ?mail|sms|marketing)"
)
_DESCRIBES = r"\w*status|reason|subscription|preferences?|tags?|disposition"
# Counts, links, and permissions for things that we never advise.
_UNRELATED = (
    r"soft|rates?|count|number of|num|total|emails bounced|link|url|token|page|fax|postal"
    r"|direct mail|track\w*|cookies?|geo\w*|profiling|processing|record\w*"
    r"|terms|enrich\w*|forecast\w*"
)
_CHANNELS = {
    "email_opt_out": r"e ?mail|\bmail|newsletter|correo|\bdne\b",
    "sms_opt_out": r"sms|whats ?app|^text\b|\b(not|no|to) text|\btext(s|ing| messag| opt| consent)",
    "do_not_call": r"call|phone|telefon|anruf|appel|llama|ligar|chiama",
}
_OF_EMAIL = rf"{_DEAD}|{_UNSUBSCRIBED}|bounce|spam|complain|opt(ed)? ?in|marketing"
# What databases write in a date that was never set.
_NEVER = r"^(0001|1899|1900|1970|9999)-"


def _has(pattern: str, words: str) -> bool:
    return bool(re.search(rf"\b({pattern})\b", words))


def is_refusal(text: str) -> bool:
    """
    >>> [is_refusal(text) for text in ("Asked not to be called", "optOut", "Never bounced")]
    [True, True, False]
    """
    words = plain_words(text)
    return _has(_REFUSED, words) and not re.search(_NOT_REFUSED, words)


@lru_cache(maxsize=2**14)
def sense_of(header: str) -> Sense | None:
    """Whether a yes in the column refuses or permits, or its words may tell of a refusal."""
    words = plain_words(header)
    if _has(_UNRELATED, words):
        return None
    if is_refusal(header):
        return "refuses"
    if _has(_ASKS_PERMISSION, words):
        return "permits"
    return "describes" if _has(_DESCRIBES, words) else None


def channels_in(text: str) -> list[str]:
    """The opt-outs for the channels that a text names."""
    words = plain_words(text)
    return [name for name, pattern in _CHANNELS.items() if re.search(pattern, words)]


def channels_named(*texts: str) -> list[str]:
    """The opt-outs that the first text to name any is about. Where none does, all of them.

    >>> channels_named("SMS status", "Unsubscribed"), channels_named("Status", "Unsubscribed")
    (['sms_opt_out'], ['email_opt_out'])
    """
    if named := next(filter(None, map(channels_in, texts)), None):
        return named
    is_email = any(re.search(_OF_EMAIL, plain_words(text)) for text in texts)
    return ["email_opt_out"] if is_email else OPT_OUTS


def is_about_a_channel(header: str) -> bool:
    """Whether a yes or no under it may be consent, though it does not say so."""
    words = plain_words(header)
    is_fact = _has(
        rf"{_UNRELATED}|has|is|verif\w+|valid\w*|confirm\w*|open\w*|click\w*|sent", words
    )
    return bool(channels_in(header)) and not is_fact


def is_known_answer(value: str) -> bool:
    """Whether it is plain what this answer to a question of consent means."""
    is_flag = parse_flags(pl.Series([value])).count() > 0
    return is_flag or is_refusal(value) or bool(re.match(_DENIED, plain_words(value)))


def refusing(values: pl.Series, sense: Sense, given: dict[str, Meaning]) -> pl.Series:
    """Whether each of a column's distinct values refuses. Blank where it says nothing."""
    flags, lower = parse_flags(values), values.str.to_lowercase()
    worded = values.filter(flags.is_null() & values.str.contains(r"\pL\pL"))
    refuses = values.is_in([value for value in worded if is_refusal(value)])
    barring = pl.Series([value for value in given if given[value] == "opted_out"], dtype=pl.String)
    if sense == "describes":  # To call a status disqualified does not take back its refusal.
        refuses |= lower.is_in(barring.implode())
        return refuses.set(~refuses, None)

    # To be told that a no refuses is to be told that the column asks permission.
    asks = sense == "permits" or parse_flags(barring).not_().any()
    permits = lower.str.replace_all(r"[\W_]+", " ").str.contains(f"{_PERMITTED}|{_NOT_REFUSED}")
    is_blank = values.str.contains(NO_VALUE) | values.str.contains(_NEVER)
    told = {
        value: meaning in ("opted_out", "no" if asks else "yes") for value, meaning in given.items()
    }
    said = lower.replace_strict(told, default=None, return_dtype=pl.Boolean)
    # Whatever else is written there, such as a date or a reason, it is not consent.
    answer = (~flags if asks else flags).fill_null(True)
    usual = pl.when(refuses).then(True).when(permits).then(False).when(~is_blank).then(answer)
    return pl.select(pl.coalesce(said, usual)).to_series()
