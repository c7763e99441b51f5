"""Everyday words for deeds, amounts and spans of time."""

import re
from functools import lru_cache
from typing import NamedTuple

from lead_assets.crm.headers import words_of
from lead_assets.features.attributes import label_of

# Users' text is cut to this, so that a whole reason fits a 255-character CRM field.
LONGEST_NAME = 80


class Deed(NamedTuple):
    done: str
    """As in "Requested a demo", to be followed by how often and when."""
    noun: str
    """As in "demo request", to follow "No"."""
    done_to: str = "Engaged with"
    """To be followed by an asset's name."""
    advice: str = ""
    """How to bring it about, as in "Ask for a meeting"."""


_EMAIL = r"(e ?mail|newsletter)"
_DEEDS = {
    r"(web ?(site)? ?|page ?)(view|visit)(s|ed)?|(view|visit)(ed)?( (web ?)?page)?": Deed(
        "Visited the website", "website visit", "Visited"
    ),
    rf"{_EMAIL} open(ed)?|open(ed)?( {_EMAIL})?": Deed("Opened our emails", "email open", "Opened"),
    rf"{_EMAIL} click(ed)?|click(ed)? {_EMAIL}": Deed(
        "Clicked in our emails", "email click", "Clicked in"
    ),
    rf"{_EMAIL} sen[dt]|sen[dt] {_EMAIL}": Deed(
        "We sent a marketing email", "marketing email", advice="Add them to an email campaign"
    ),
    rf"sales {_EMAIL}": Deed("Sales emailed", "sales email", advice="Send a personal email"),
    r"(sales |phone |outbound )?call": Deed("Sales called", "sales call", advice="Call them"),
    r"(sales )?meeting": Deed("Met with us", "meeting", advice="Ask for a meeting"),
    r"(content |file )?download(ed)?": Deed("Downloaded content", "download", "Downloaded"),
    r"form( (submit(ted)?|submission|fill(ed)?))?|(fill out|submit(ted)?) form": Deed(
        "Filled in a form", "form fill", "Filled in"
    ),
    r"demo request(ed)?|request(ed)? (a )?demo": Deed(
        "Requested a demo", "demo request", "Requested a demo through"
    ),
    r"webinar( attend\w+)?|attend(ed)? webinar": Deed(
        "Attended a webinar", "webinar attended", "Attended", "Invite them to a webinar"
    ),
    r"event( attend\w+)?|attend(ed)? event|trade ?show": Deed(
        "Attended an event", "event attended", "Attended", "Invite them to an event"
    ),
    r"order|purchase": Deed("Ordered", "order", "Ordered"),
}


@lru_cache(maxsize=1024)
def deed(activity_type: str) -> Deed:
    """An unknown type is quoted as it is, since guessing its grammar would garble it.

    >>> [deed(name).done for name in ("PageView", "SMS click", "SMS sent", "O_SENT_BACK")]
    ['Visited the website', 'Clicked on SMS', 'We reached them by SMS', '“O_SENT_BACK” logged']
    """
    words = words_of(activity_type)
    for pattern, known in _DEEDS.items():
        if re.fullmatch(pattern, words):
            return known
    name = shorten(activity_type)
    channel, _, last = name.rpartition(" ")
    if channel and last == "click":
        return Deed(f"Clicked on {channel}", name, "Clicked on")
    if channel and last == "sent":
        return Deed(
            f"We reached them by {channel}", f"{channel} message", advice=f"Reach them by {channel}"
        )
    return Deed(f"“{name}” logged", f"“{name}”")


def shorten(text: str, longest: int = LONGEST_NAME) -> str:
    """One line, of at most that many characters."""
    line = " ".join(text.split())
    return line if len(line) <= longest else line[: longest - 1] + "…"


def column_name(column: str) -> str:
    return shorten(label_of(column))


def times(count: float) -> str:
    return {1: "once", 2: "twice"}.get(int(count), f"{count:,.0f} times")


def span(days: float) -> str:
    """
    >>> [span(days) for days in (0.2, 1, 13, 20, 125, 800)]
    ['a few hours', '1 day', '13 days', '2 weeks', '4 months', '2 years']
    """
    for unit, length, from_days in (
        ("year", 365, 730),
        ("month", 30, 60),
        ("week", 7, 14),
        ("day", 1, 1),
    ):
        if days >= from_days:
            count = int(days // length)
            return f"{count} {unit}{'s' * (count > 1)}"
    return "a few hours"


def ago(days: float) -> str:
    return "in the last day" if days < 1 else f"{span(days)} ago"


def amount(value: float) -> str:
    """
    >>> [amount(value) for value in (2019, 12500, 3.14159, 0.00123, 42_500_000)]
    ['2019', '12,500', '3.14', '0.00123', '42.5 million']
    """
    for name, size in (("billion", 1e9), ("million", 1e6)):
        if abs(value) >= size:
            return f"{value / size:.3g} {name}"
    if abs(value) >= 100:
        may_be_a_year = 1900 < value < 2100
        return f"{value:.0f}" if may_be_a_year else f"{value:,.0f}"
    return f"{value:.3g}"
