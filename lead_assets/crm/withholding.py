"""Further columns that are never copied out of the drop."""

import re

from lead_assets.crm.headers import header_key
from lead_assets.crm.mapping import Layout
from lead_assets.settings import Settings

# Patterns over a header's words, in lower case and joined by single spaces.
_SECRET = (
    r"pass ?(word|code|phrase)|\b(passwd|pwd|secret|ssn|iban|cvv|api key)\b|\btoken( c)?$"
    r"|social security|passport|(credit )?card (number|no)\b|national (id|insurance)"
    r"|licen[sc]e number|\btax id|bank account|identification number"
)
_PERSONAL = {
    "a sensitive trait": (
        r"\b(gender|sex|pronouns|salutation|dob|race|ethnicity|religion|disability)\b"
        r"|birth|marital status|military status|relationship status|sexual"
    ),
    "a person's name": (
        r"\b(first|last|middle|full|given|family|sur|nick|assistant|contact) ?name\b"
        r"|^(name|suffix)$"
    ),
    "a way to reach a person": (
        r"^(?!(has|is|num|number of) ).*(\b((tele|cell|mobile)?phone|fax|mobile)"
        r"( number| no)?( c| \d)?$"
        r"|street|\baddress( one| two| line)?( \d)?$|latitude|longitude)"
        r"|^(work|member|other|personal|secondary|alternate)? ?e ?mail( \d)?( c)?$"
        r"|linked ?in( url| c)?$|twitter username|photo url"
    ),
    "free text": r"^(description|comments?|notes?)$",
}
_BOOKKEEPING = r"(?i)^_(fivetran|airbyte|sdc)_"
_OUR_EXPORT = r"^(lead assets |(next action|best channel|reason [123])$)"


def reason_to_withhold(header: str, layout: Layout, settings: Settings) -> str | None:
    """`keep_columns` lets any column through, but for secrets, our own scores and ignored ones."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z0-9])", " ", header).lower()
    words = " ".join(re.findall(r"[^\W_]+", spaced))
    words = re.sub(r"^propert(y|ies) ", "", words)
    key = layout.key(header)
    if re.search(_SECRET, words):
        return "a password or an official number"
    ours = {header_key(name) for name in settings.write_back_fields.model_dump().values()}
    if key in ours or key.removesuffix("c") in ours or re.search(_OUR_EXPORT, words):
        return "our own score, written back"
    if header_key(header) in map(header_key, settings.ignore_columns):
        return "listed in `ignore_columns`"
    if header_key(header) in map(header_key, settings.keep_columns):
        return None
    if re.search(_BOOKKEEPING, header):
        return "the warehouse's bookkeeping"
    for reason, pattern in _PERSONAL.items():
        if re.search(pattern, words):
            return reason
    return next((why for why, pattern in layout.withheld.items() if re.search(pattern, key)), None)
