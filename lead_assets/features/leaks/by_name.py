"""Columns that are known by their names to carry the outcome."""

import re

from lead_assets.crm.headers import header_key, words_of
from lead_assets.features.timelines import ACCOUNT_PREFIX

# What CRMs and their connectors put around a field's own name.
_WRAPPING = re.compile(
    r"^((property|properties|hs|hubspot|pi|mkto\d*|sfdc|crm|lead|contact|person|prospect|account"
    r"|company|current|sales|record) )+| c$"
)

_OUTCOME = "Sales changes it as a lead moves on, so it gives the outcome away"
_SCORE = "A score, which already reflects what happened"
OVERWRITTEN = "Overwritten as things happen, so its earlier values are lost"
RUNNING_TOTAL = "A running total, which includes what happened after each past snapshot"

# Matched against the whole name, so `marital_status` and `credit_rating` are left to the data.
_WHOLE_NAMES = {
    r"(status|stage|rating|disposition|outcome|lifecycle|pipeline)( ?(name|id|reason|detail|code))?"
    r"|(is ?)?(won|lost|closed|qualified|customer|deleted|unread by owner)|quality": _OUTCOME,
    r"(ai |predictive |behaviou?r |demographic |relative |fit |engagement |conversion )?"
    r"(score|grade|probability|tier|priority|urgency)"
    r"|score (reasons?|status|model)|as of|key": _SCORE,
}
# Matched against any run of whole words.
_PARTS = {
    r"life ?cycle( ?stage)?|(deal|pipeline|funnel|revenue) ?stage"
    r"|(?<!home )(?<!business )owner(id)?"
    r"|converted|opportunit(y|ies)|deals?|closed? ?(date|won|lost)|(lost|loss|won|win) reason"
    r"|(dis|un)qualif\w+|days to close|became an? \w+|(entered|exited|time in) \w+ ?\w*"
    r"|assigned( to)?|total revenue|[ms]ql": _OUTCOME,
    r"lead ?score|hubspot ?score"
    r"|predictive ?(contact ?)?scor\w+|likelihood to close": _SCORE,
    r"(last ?)?modified\w*|updated|modstamp": OVERWRITTEN,
}
_ACTIVITY = (
    r"visits|(page ?)?views|clicks|clicked|opens|opened|sessions|submissions|downloads|touches"
    r"|touchpoints|activities|calls|emails|meetings|notes|contacted|replies|logins"
)
# Only a funnel looks back in time, so only there does it matter that these have changed since.
_FUNNEL_PARTS = {
    rf"{_ACTIVITY}|(visit|view|click|open|session|activity|call|email|touch|login) count"
    r"|time (spent|on site)|num \w* ?conversion events"
    r"|email (open|click|delivered|bounce)$": RUNNING_TOTAL,
    r"(last|latest|recent|next) (activity|contact|touch|engagement|visit|seen|login|email|call"
    r"|conversion|source|url|referrer|meeting|step)\w*|days since": OVERWRITTEN,
}


def reason_in_name(column: str, in_funnel: bool) -> str | None:
    """
    >>> [bool(reason_in_name(name, True)) for name in ("Lead Status", "marital_status", "visits")]
    [True, False, True]
    >>> reason_in_name("visits", in_funnel=False)
    """
    words = words_of(column)
    if header_key(column) in (header_key(ACCOUNT_PREFIX + "type"), "accountaccounttype"):
        return _OUTCOME  # "Prospect" becomes "Customer"
    bare = _WRAPPING.sub("", words)
    for pattern, reason in _WHOLE_NAMES.items():
        if re.fullmatch(f"(lead)?({pattern})", bare):
            return reason
    for pattern, reason in (_PARTS | _FUNNEL_PARTS if in_funnel else _PARTS).items():
        if re.search(rf"\b({pattern})\b", words):
            return reason
    return None
