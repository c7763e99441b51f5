"""Further columns that are never copied out of the drop."""

import re

from lead_assets.crm.headers import header_key, plain_words
from lead_assets.crm.mapping import Layout
from lead_assets.settings import Settings

# Patterns over a header's words, in lower case and joined by single spaces.
_SECRET = (
    r"pass ?(word|code|phrase)|\b(passwd|pwd|secret|ssn|iban|cvv|api key)\b|\btoken( c)?$"
    r"|social security|passport|(credit )?card (number|no)\b|national (id|insurance)"
    r"|licen[sc]e number|\btax id|bank account|identification number"
)
_ANYONES_NAME = r"\b(first|last|full|given|family|sur) ?name\b"
_OWN_NAME = (
    r"^(person |contact |lead |customer )?((first|last|full|given|family|sur) ?)?name$"
    r"|^(vorname|nachname|prenom|nom|nombre|apellidos?|(sobre|cog)?nome|(voor|achter)?naam)$"
)
_PERSONAL = {
    "a sensitive trait": (
        r"\b(gender|sex|pronouns|salutation|dob|race|ethnicity|religion|disability)\b"
        r"|birth|geburt|naissance|nacimiento|geschlecht|anrede"
        r"|marital status|military status|relationship status|sexual"
    ),
    "a person's name": (
        rf"{_OWN_NAME}|\b(middle|nick|assistant|contact) ?name\b|^suffix$|{_ANYONES_NAME}"
    ),
    "a way to reach a person": (
        r"^(?!(has|is|num|number of) ).*"
        r"(\b((tele|cell|mobile)?phone|fax|mobile|telefo\w+|handy\w*|movil|celular|whats ?app)"
        r"( number| no| work| home| other| value)?( c| \d)?$"
        r"|street|\baddress( one| two| line)?( \d)?$|latitude|longitude)"
        r"|^(work|member|other|personal|secondary|alternate)? ?e ?mail( \d)?( c)?$"
        r"|linked ?in( url| c)?$|twitter username|photo url"
    ),
    "free text": r"^(description|comments?|notes?)$",
    "another tool's score": (
        r"\b(pardot|account engagement|pi|marketo|mkto( \d+)?|hubspot|einstein"
        r"|eloqua|madkudu|6 ?sense)"
        r" (\w+ ){0,2}(score|grade)\b|^member rating$"
    ),
}
_BOOKKEEPING = r"(?i)^(_(fivetran|airbyte|ab|sdc|dlt)|dbt|__hevo)_"
_OUR_EXPORT = r"^(lead assets |(next action|best channel|reason [123])$)"


def is_personal_name(header: str) -> bool:
    return bool(re.search(_OWN_NAME, _words(header)))


def reason_to_withhold(
    header: str, layout: Layout, settings: Settings, *, by_content: str | None = None
) -> str | None:
    """`keep_columns` lets any column through, but for secrets, our own scores and ignored ones.

    `by_content` is a reason that the cells give, whatever the header.
    """
    words = _words(header)
    key = layout.key(header)
    if re.search(_SECRET, words):
        return "a password or an official number"
    ours = {header_key(name) for name in settings.write_back_fields.model_dump().values()}
    if key in ours or key.removesuffix("c") in ours or re.search(_OUR_EXPORT, words):
        return "our own score, written back"
    # To name an object is to name each field nested in it.
    paths = {header_key(header[: dot.start()]) for dot in re.finditer(r"\.|$", header)}
    if paths.intersection(map(header_key, settings.ignore_columns)):
        return "listed in `ignore_columns`"
    if header_key(header) in map(header_key, settings.keep_columns):
        return None
    if re.search(_BOOKKEEPING, header):
        return "the warehouse's bookkeeping"
    if by_content:
        return by_content
    # A nested field is as private as its own name, or that of any object around it.
    *around, last = map(_words, header.split("."))
    names = [words, *around, *([last] if last != "name" else [])]
    for reason, pattern in _PERSONAL.items():
        if any(re.search(pattern, name) for name in names):
            return reason
    return next((why for why, pattern in layout.withheld.items() if re.search(pattern, key)), None)


def _words(header: str) -> str:
    words = plain_words(re.sub(r"(?<=[a-z])(?=[0-9])", " ", header))
    return re.sub(r"^(propert(y|ies)|fields|traits|person|organization) ", "", words)
