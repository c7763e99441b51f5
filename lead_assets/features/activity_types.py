"""What an activity type means, judged by its name."""

import re
from collections.abc import Iterable, Mapping

import polars as pl

from lead_assets.crm.headers import header_key
from lead_assets.features.names import words_of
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

# The first pattern that starts a word of the name decides. Any other name is a buyer's `digital`.
_PATTERNS: tuple[tuple[Category, str], ...] = (
    (
        "ignored",
        r"convert|opportunit|deal (creat|won|lost|stage|clos)|closed (won|lost)|disqualif|sync"
        r"|(score|owner|stage|lead status|data value) chang|change (score|owner|revenue|data)"
        r"|lifecycle|merge lead|delete lead|new lead",
    ),
    ("negative", r"unsub|bounce|spam|opt(ed)? ?out|no ?show|complain"),
    ("customer", r"inbound|incoming|repl(y|ied)|request|[ei]nquir|contact (us|sales)"),
    ("digital", r"open|click|respon"),
    ("seller", r"sen[dt]\b|deliver|invit|outbound|outreach|impression|voicemail"),
    ("digital", r"webinar|view|download"),
    ("customer", r"forms?\b|submi|trial|sign(ed)? ?up|chat|quote|order|purchas"),
    ("in_person", r"meeting|demo\b|events?\b|trade ?show|conference|seminar|workshop|booth|attend"),
    ("seller", r"member|call|phone|task|notes?\b|e ?mail|mailing|sms|linked ?in|letter"),
)


def default_category(activity_type: str) -> Category:
    """
    >>> [default_category(name) for name in ("Email Sent", "email_open", "DemoRequest", "Won?")]
    ['seller', 'digital', 'customer', 'digital']
    """
    words = words_of(activity_type)
    found = (category for category, pattern in _PATTERNS if re.search(rf"\b({pattern})", words))
    return next(found, "digital")


def classify(types: Iterable[str], overrides: Mapping[str, Category]) -> pl.DataFrame:
    """Each type's category and points."""
    chosen = {header_key(name): category for name, category in overrides.items()}
    categories = {name: chosen.get(header_key(name)) or default_category(name) for name in types}
    rows = [(name, category, _points(name, category)) for name, category in categories.items()]
    return pl.DataFrame(rows, {"type": TEXT, "category": TEXT, "points": NUMBER}, orient="row")


def _points(activity_type: str, category: Category) -> float:
    if category == "digital":
        for pattern, points in _DIGITAL_POINTS.items():
            if re.search(pattern, activity_type, re.IGNORECASE):
                return points
    return _POINTS.get(category, 0.0)
