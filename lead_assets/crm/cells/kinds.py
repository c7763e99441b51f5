"""What kind of thing a cell holds, judged by its look."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Literal

Kind = Literal["time", "phone", "number", "address", "website", "code", "text"]

# In a column of numbers, times or flags, these mean that there is no value.
NO_VALUE = r"(?i)^(n/?a|nan|nat|none|null|unknown|[-–?.]+|#[a-z/0]+[!?]?|0000-00-00.*)$"
# Takes no `1.2.10`, which is likelier a version.
DATE_LIKE = (
    r"^(\d{4}[-/.]\d\d?[-/.]\d|\d\d?[-/]\d\d?[-/]\d\d|\d\d?\. ?\d\d?\. ?\d{4}|\d\d\.\d\d\.\d\d\b"
    r"|([A-Z][a-z]+,? )?(\d\d?\.?[- ][^\W\d_]{3,9}[-,. ]+\d\d|[^\W\d_]{3,9}\.? \d\d?,? \d{4}))"
)
ADDRESS = r"[\w%+-][\w.%+'&=-]*@[\w-]+(?:\.[\w-]+)+"

_PATTERNS: dict[Kind, re.Pattern[str]] = {
    "time": re.compile(DATE_LIKE),
    "phone": re.compile(
        r"(\+\d[\d ()./-]{7,}|\(?0\d{1,4}\)?[ /-][\d -]{5,}|\(?\d{3}\)?[ -]\d{3}-\d{3})\d$"
    ),
    "number": re.compile(r"[-+(]?[$€£¥₹]?\s?-?\d[\d.,\s'’]*([eE][-+]?\d+)?\s?[$€£%]?\)?$"),
    "address": re.compile(rf"([^@]*[<:(])?{ADDRESS}"),
    "website": re.compile(r"(https?://\S+|([\w-]+\.)+[a-z]{2,}(/\S*)?)$"),
    "code": re.compile(r"\S*\d\S*$"),
}
_NO_VALUE = re.compile(NO_VALUE)
# A column is of a kind if this share of its cells are. The rest are slips.
_USUAL_SHARE = 0.7


def kind_of(cell: str | None) -> Kind | None:
    """None for a blank.

    >>> [kind_of(cell) for cell in ("3/5/2024", "1,200", "jo@acme.com", "L-17", "Acme", "n/a")]
    ['time', 'number', 'address', 'code', 'text', None]
    """
    text = (cell or "").strip()[:100]
    if not text or _NO_VALUE.match(text):
        return None
    return next((kind for kind, pattern in _PATTERNS.items() if pattern.match(text)), "text")


def usual_kind(kinds: Iterable[Kind | None]) -> Kind | None:
    """The kind of a column, from those of its cells. None if all are blank."""
    counts = Counter(kind for kind in kinds if kind)
    if not counts:
        return None
    if counts["code"]:  # Some codes happen to have no letter.
        counts["code"] += counts.pop("number", 0) if counts["code"] > counts["number"] else 0
    kind, count = counts.most_common(1)[0]
    return kind if count >= _USUAL_SHARE * counts.total() else "text"
