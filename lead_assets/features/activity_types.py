"""What an activity type means, judged by its name."""

import re
from collections.abc import Iterable, Mapping

import polars as pl

from lead_assets.crm.headers import header_key, words_of
from lead_assets.schema import NUMBER, TEXT
from lead_assets.settings.features import Category

BUYER_CATEGORIES: tuple[Category, ...] = ("digital", "in_person", "customer")

CATEGORY_LABELS: dict[Category, str] = {
    "digital": "digital activity",
    "in_person": "event or meeting",
    "customer": "enquiry",
    "seller": "touch from us",
    "negative": "unsubscribe or bounce",
}

# Points follow effort: reaching out beats turning up, which beats a click, which beats an open.
_POINTS: dict[Category, float] = {"customer": 10, "in_person": 8, "digital": 2, "negative": -5}
_DIGITAL_POINTS = {"open": 1.0, "click": 3.0, "download|webinar": 5.0}

# A name is record keeping only if all its words are about records: `lead_converted` is, while
# `file_converted` is the buyer's.
_RECORD_WORDS = (
    r"convert(ed)?|conversion|sync\w*|lead|contact|person|prospect|account|mql|sql|deal|customer"
    r"|client|trial|paid|program|to|from|with|into|was|is|as|crm|sfdc|salesforce|hubspot|marketo"
    r"|pardot|updates?|\d+"
)
# A name with one of our channels in it is our touch, unless it is about the product's workings.
_CHANNELS = r"call|(tele)?phone|dial|e ?mail|mail(ing|er)|sms|whats ?app|linked ?in|(news)?letter"
_WORKINGS = r"api|function|rpc|webhook|verif|chang|updat|confirm|import|creat|delet|setting|templat"
# With no channel, these may be a product's too, as in `invite_sent`. So all words must be sales'.
_TOUCHES = (
    r"campaign|banner|ads?|push|sequence|cadence|brochure|catalog(ue)?|program"
    r"|(proposal|quote|contract|offer|text) sent|sen[dt] (proposal|quote|contract|offer)"
    r"|(webinar|event|meeting|demo) invit\w+|invited to \w+|(sales|follow up) (task|note)"
    r"|note added|^(tasks?|notes?|invitation|invited|sent)$"
)
_TOUCH_WORDS = (
    rf"{_TOUCHES}|sen[dt]|deliver\w*|invit\w+|member|added|log(ged)?|sales|marketing|web|display"
    r"|message|to|a|\d+"
)


def _made_of(words: str, one_of: str) -> str:
    return rf"^(?=.*\b({one_of})\b)(({words})( |$))+$"


# The first pattern that starts a word of the name decides. Any other name is a buyer's `digital`.
_PATTERNS: tuple[tuple[Category, str], ...] = (
    (
        "ignored",
        r"opportunit|deal (creat|won|lost|stage|clos)|closed (won|lost)|disqualif"
        r"|(score|owner|stage|lead status|data value) chang|change (score|owner|revenue|data)"
        r"|lifecycle|merge lead|delete lead|new lead|"
        + _made_of(_RECORD_WORDS, r"convert(ed)?|sync\w*"),
    ),
    ("negative", r"unsub|bounce|spam|opt(ed)? ?out|no ?show|complain"),
    ("customer", r"inbound|incoming|repl(y|ied)|request|[ei]nquir|contact (us|sales)"),
    ("digital", r"open|click|respon"),
    ("seller", r"outbound|outgoing|outreach|impression|voicemail|cold (call|e ?mail)"),
    # A bare `Program`, as before a colon, says nothing.
    ("seller", "^(?!program$)" + _made_of(_TOUCH_WORDS, _TOUCHES)),
    ("seller", rf"^(?!.*\b({_WORKINGS}))(?=.*\b({_CHANNELS})).*\b(sen[dt]\b|deliver|invit)"),
    ("digital", r"webinar|view|download"),
    ("customer", r"forms?\b|submi|trial|sign(ed)? ?up|chat|quote|order|purchas"),
    ("in_person", r"meeting|demo\b|events?\b|trade ?show|conference|seminar|workshop|booth|attend"),
    ("in_person", r"(showroom|site|store|campus) visit"),
    ("seller", rf"^(?!.*\b({_WORKINGS})).*\b({_CHANNELS})"),
)
_LONGEST_NAME = 100
# What follows is a subject or a campaign, as in `Call: pricing`.
_SUBJECT = r":| [-–] |\("


def default_category(activity_type: str) -> Category:
    """
    >>> [default_category(name) for name in ("Email Sent", "invite_sent", "DemoRequest", "Won?")]
    ['seller', 'digital', 'customer', 'digital']
    """
    names = [words_of(activity_type), words_of(re.split(_SUBJECT, activity_type)[0])]
    for category, pattern in _PATTERNS:
        if any(re.search(rf"\b({pattern})", words[:_LONGEST_NAME]) for words in names):
            return category
    return "digital"


def classify(types: Iterable[str], overrides: Mapping[str, Category]) -> pl.DataFrame:
    """Each type's category and points."""
    chosen = {header_key(name): category for name, category in overrides.items()}
    categories = {name: chosen.get(header_key(name)) or default_category(name) for name in types}
    rows = [(name, category, _points(name, category)) for name, category in categories.items()]
    return pl.DataFrame(rows, {"type": TEXT, "category": TEXT, "points": NUMBER}, orient="row")


def categories_of(
    activities: pl.DataFrame, messages: pl.DataFrame, overrides: Mapping[str, Category]
) -> dict[str, Category]:
    """The category of every type in a drop. A message is our own touch, on whatever channel."""
    sends = (messages["channel"].unique().drop_nulls() + " sent").sort().to_list()
    types = [*activities["type"].unique().drop_nulls().sort(), *sends]
    ours: dict[str, Category] = dict.fromkeys(sends, "seller")
    kinds = classify(types, ours | dict(overrides))
    return dict(kinds["type", "category"].iter_rows())


def _points(activity_type: str, category: Category) -> float:
    if category == "digital":
        for pattern, points in _DIGITAL_POINTS.items():
            if re.search(pattern, activity_type, re.IGNORECASE):
                return points
    return _POINTS.get(category, 0.0)
