"""Numbers and names as a reader would write them. A blank is a dash.

Each function here is also a filter in the templates.
"""

from datetime import datetime

from lead_assets.advice.next_actions import LEARNED, UNLEARNED
from lead_assets.advice.reasons.sentences import DIRECTIONS
from lead_assets.features.plan import Feature

BLANK = "–"

_NAMES = {
    "sms": "SMS",
    "auc": "AUC",
    "catboost": "CatBoost",
    "lightgbm": "LightGBM",
    "xgboost": "XGBoost",
    "crm": "CRM",
}
# Below this, a whole number would hide a large part of the value.
_NEEDS_DECIMALS = 9.95


def number(value: float | None) -> str:
    """
    >>> number(12345.6), number(2.34), number(3.0), number(0.0123), number(-0.0), number(None)
    ('12,346', '2.3', '3', '0.012', '0', '–')
    """
    if value is None:
        return BLANK
    if abs(value) >= _NEEDS_DECIMALS:
        return f"{value:,.0f}"
    return f"{round(value, 4) + 0:.2g}"


def exact(value: float) -> str:
    """For a tick or the edge of a range, which rounding would move.

    >>> exact(1.25), exact(4.857), exact(60000.0), exact(0.1 + 0.2)
    ('1.25', '4.857', '60,000', '0.3')
    """
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value + 0:.4g}"


def expected(count: float | None) -> str:
    """
    >>> expected(0.07), expected(4.3)
    ('<1', '4')
    """
    if count is None:
        return BLANK
    return f"{count:,.0f}" if count >= 1 else "<1"


def percent(share: float | None) -> str:
    """
    >>> percent(0.256), percent(0.0234), percent(0.00001), percent(0.999), percent(1)
    ('26%', '2.3%', '<0.1%', '>99%', '100%')
    """
    if share is None:
        return BLANK
    if 0 < share < 0.001:
        return "<0.1%"
    return ">99%" if 0.995 <= share < 1 else f"{number(round(share * 100, 1))}%"


def signed(value: float | None, decimals: int = 1) -> str:
    """
    >>> signed(1.26), signed(-3, 0), signed(-0.01)
    ('+1.3', '−3', '0')
    """
    if value is None:
        return BLANK
    return f"{value:+,.{decimals}f}".replace("-", "−") if round(value, decimals) else "0"


def counted(count: int, noun: str) -> str:
    """
    >>> counted(1, "lead"), counted(1200, "lead")
    ('1 lead', '1,200 leads')
    """
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def name(identifier: str | None) -> str:
    """One of the product's own names, such as a tier or an entrant.

    >>> name("xgboost_ranker"), name("open_deal")
    ('XGBoost ranker', 'Open deal')
    """
    return label(" ".join(_NAMES.get(word, word) for word in (identifier or BLANK).split("_")))


def label(text: str) -> str:
    """A feature's label, which may hold an activity type as the CRM spells it.

    >>> label("page_view in the last 7 days")
    'Page view in the last 7 days'
    """
    return (text[:1].upper() + text[1:]).replace("_", " ")


def day(moment: datetime) -> str:
    return f"{moment.day} {moment:%B %Y}"


def month(key: str) -> str:
    return f"{datetime.strptime(key, '%Y-%m'):%B %Y}"


def reason(text: str) -> tuple[str, int]:
    """A reason without its direction, which the page shows as an arrow, and that direction.

    >>> reason("No activity for 4 months" + DIRECTIONS[-1])
    ('No activity for 4 months', -1)
    """
    sign = next((sign for sign in (1, -1) if text.endswith(DIRECTIONS[sign])), 0)
    return text.removesuffix(DIRECTIONS[sign]), sign


def action(text: str | None) -> str:
    """A next action without its caveat, which the page gives once, above the lists."""
    return (text or "").removesuffix(LEARNED).removesuffix(UNLEARNED)


def feature_value(feature: Feature, value: float | str | None) -> str:
    if value is None:
        return "none" if feature.unit == "days_ago" else "unknown"
    if isinstance(value, str):
        return value
    if feature.unit == "flag":
        return "yes" if value else "no"
    if feature.unit == "share":
        return percent(value)
    return exact(value) if feature.family == "attribute" else number(value)
