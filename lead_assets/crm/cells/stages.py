"""The words for won, lost and open."""

import re
from collections.abc import Iterable
from typing import Literal

from lead_assets.crm.headers import header_key, plain_words
from lead_assets.settings import Settings
from lead_assets.settings.reading import Meaning

Stage = Literal["won", "lost", "open"]

# The first pattern that is found in a value's words decides. For a lead, lost is disqualified.
_WORDS: tuple[tuple[Stage, str], ...] = (
    ("open", r"(not yet|almost|nearly|to be|pre) \w+|not \w+ yet"),
    (
        "lost",
        r"(closed ?)?lost|(un|dis|not |non )qualifi\w+|(not|non|never) (converted|won)"
        r"|closed not \w+"
        r"|junk|spam|dead|bad data|dq|(not |in)eligible"
        # A meeting may be cancelled and a quote declined, while the lead goes on.
        r"|^(\d+ )?(closed |lead |deal |sales )?"
        r"(rejected|declined|abandoned|cancell?ed|withdrawn|failed)"
        r"|(not|no longer) interested|no (interest|decision|sale)|(no|not a|bad|poor) fit"
        r"|verloren|abgelehnt|kein interesse|perdue?|perdid[oa]|pers[oa]|des(ca|qua)lificad[oa]"
        r"|descartad[oa]|afgewezen",
    ),
    (
        "won",
        r"(closed ?)?won(?! t\b)|converted"
        r"|^(\d+ )?(sold|purchased|signed|enrolled|paid|succeeded|evangelist)$"
        r"|^(\d+ )?((active|existing|current|new|paying|former|past) )?(customer|client)$"
        r"|gewonnen|konvertiert|gagnee?|convertie?|ganad[oa]|convertid[oa]|ganh[oa]|vint[oa]"
        r"|vendid[oa]|vendue?|verkauft"
        r"|^(kunde|cliente|klant)$",
    ),
    (
        "open",
        r"open\w*|new|working|(un)?contacted|contact|attempt\w*|connected|nurtur\w+|recycled?"
        r"|prospect\w*|engag\w+|qualif\w+|[ms]ql|sal|lead|subscriber|discovery|demo|meeting|trial"
        r"|proposal|proposition|quot\w+|negotiat\w+|evaluat\w+|analysis|contract ?sent|review"
        r"|\w*scheduled|decision ?maker\w*|in (progress|process)|pending|on hold|bad timing"
        r"|follow ?up|active|assigned|accepted|interested|potential|hot|warm|cold|opportunity"
        r"|offen|neu|in bearbeitung|kontaktiert|angebot|verhandlung|qualifiziert|interessent"
        r"|ouverte?|nouveau|en cours|em andamento"
        r"|contacte|negoc\w+|abiert[oa]|nuev[oa]|contactad[oa]"
        r"|propuesta|abert[oa]|n(u?)ovo|apert[oa]|nieuw",
    ),
)
_DENIAL = (
    r"\b(not?|never|bad|wrong|out of|invalid|inactive|duplicate"
    r"|competitor|elsewhere|kein\w*|nicht|pas|sans"
    r"|sem|sin)\b"
)
_WAITING = r"yet|answer|show|reply|start|now|timing|contact|kontakt|as+ign|reach"
_PATTERNS = [(stage, re.compile(rf"\b({words})\b")) for stage, words in _WORDS]
_STAGES: dict[Meaning, Stage] = {
    "converted": "won",
    "won": "won",
    "yes": "won",
    "disqualified": "lost",
    "lost": "lost",
}


def given_meanings(header: str, settings: Settings) -> dict[str, Meaning]:
    """What `values` in org.yaml says of a column, by each value in lower case."""
    return {
        value.strip().lower(): meaning
        for name, meanings in settings.values.items()
        if header_key(name) == header_key(header)
        for value, meaning in meanings.items()
    }


def guess_meaning(value: str, usual: Meaning) -> Meaning:
    """For the user to confirm: a status that denies something is most often an ending.

    >>> guess_meaning("No intent to buy", "open"), guess_meaning("Parked", "open")
    ('lost', 'open')
    """
    return "lost" if usual == "open" and _is_denial(plain_words(value)) else usual


def _is_denial(words: str) -> bool:
    return bool(re.search(_DENIAL, words)) and not re.search(_WAITING, words)


def stages_of(values: Iterable[str], given: dict[str, Meaning]) -> dict[str, Stage]:
    """The stage that each of a column's distinct values stands for, where that is known.

    >>> stages_of(["7 - Closed Won", "Unqualified", "Demo booked", "Parked"], {})
    {'7 - Closed Won': 'won', 'Unqualified': 'lost', 'Demo booked': 'open'}
    """
    stages: dict[str, Stage] = {}
    for value in values:
        words = plain_words(value)
        stage = next((stage for stage, known in _PATTERNS if known.search(words)), None)
        # "No useful lead" has a word for open in it, and means the opposite.
        if stage and not (stage == "open" and _is_denial(words)):
            stages[value] = stage
        if meaning := given.get(value.lower()):
            stages[value] = _STAGES.get(meaning, "open")
    if "open" not in stages.values():  # Then "not converted" is only the other of two answers.
        for value in stages:
            if (
                re.fullmatch("(not|non|never) converted", plain_words(value))
                and value.lower() not in given
            ):
                stages[value] = "open"
    return stages
