"""Words in headers and file names that hint at what a column or a file holds.

Each is a pattern over words in lower case and without accents, matched at the start of a word.
"""

import re

from lead_assets.crm.headers import plain_words

TIME = r"\w*(date|time|datum|zeit)|at$|on$|when|ts$|day|fecha|data\b"
CREATED_IN_ENGLISH = (
    r"creat(e|ion date)|sign(ed)? ?up|register|registration|first (seen|contact|touch|visit)"
    r"|add(ed| time)|joined|open|engage date|start|opt ?in|submit|received|enquir|inquir"
)
CREATED = (
    rf"{CREATED_IN_ENGLISH}|creat|regist|erstell|angelegt|anlage|cree|creac|cria|alta|aangemaakt"
)
CLOSED = r"clos|end(ed)?\b|decid|decision|abschluss|geschlossen|clotur|cierre|fechamento"
GAVE_UP = r"^(date |lead )*((dis|un)qual\w+|lost|rejected|verloren)( (at|on|date|time|am|c))*$"
CONVERTED = r"^(date |lead )*(converted|won)( (at|on|date|time|c))*$"
SUCCESS = (
    r"convert|conversion|won\b|win\b|success|bought|purchas|order|sale\b|sold|paid|paying"
    r"|signed$|customer|client|subscri|enrol|booked|target|label|outcome|respon|y$"
    r"|gekauft|kunde|achat|compr"
)
# Plans, edits and running records, as opposed to something that happened once.
NOT_HAPPENING = (
    r"last|latest|recent|next|due|follow|expect|estimat|est\b|forecast|plann|renew|expir|modif"
    r"|updat|chang|edit|sync|fivetran|airbyte|birth|geburt|naissance|nacimiento|founded"
    r"|letzte|geandert|derni|ultim"
)

STATUS = r"\w*(status|stage|phase)|state$|outcome|result|disposition|statut|etat|etap|estado|fase"
PLAIN_STATUS = (
    r"((lead|deal|sales|person|contact|opportunity|prospect|pipeline|funnel|crm|current|lifecycle"
    rf"|custom|label|name|id|type|c|del?|du|fields|properties|{STATUS}|state|etape|etapa) ?)+"
)
TAGS = r"tags?\b|labels\b"
LOST_REASON = (
    r"(lost|loss|disqualif\w+|unqualified) ?reason|reason (for )?(lost|loss|disq)"
    r"|motif de (la )?perte|verlustgrund|motivo de (la )?perd"
)
REMARK = r"reason|note|comment|grund"
PERMITTED = r"allow|permit|grant|enabled|subscribed|consent|opt(ed)? ?in"
STATUS_CHANGED = rf"({STATUS}) (\w+ )?({TIME}|chang|updat|since)|entered (current )?stage"
# The status of something other than the lead or deal itself.
NOT_STATUS = (
    r"prev|prior|last|old|former|reason|e ?mail|sms|call|payment|invoice|billing|ticket|case"
    r"|credit|loan|visa|employ|marital|sync|task|source|campaign|title|industry"
)

KIND = r"typ|kind|event( name)?$|action|activity$|channel|art$|tipo|kanal|canal"
AMOUNT = r"amount|\w*value|price|revenue|total|arr$|acv|betrag|\w*wert|montant|importe|valor"
NOT_ID = (
    r"zip|post|plz|index|row|line|\w*phone|tele?f|mobil|cell|whats ?app|contact (no|num)|tax|vat"
    r"|number of|no of|num of"
)
PHONE = r"\w*phone|tel(ef\w*)?\b|mobil|cell|handy|movil|celular|portable|whats ?app"
# Steps on the way, which a date may record without anything having ended.
STEPS = r"demo|trial|meet|call|webinar|event|[ms]ql|visit|contact|e ?mail|nurtur|quot|propos|sent"
SOMEONE_ELSE = (
    r"owner|rep\b|agent|advisor|assign|manager|teammate|user name|author|(created|modified) by"
    r"|referr|parent (account|company|org)|subsidiary|sender|from"
)

# Whole headers, for `describes`.
DESCRIBED = {
    "company": r"(company|organi[sz]ation|employer|business|firm)( name)?"
    r"|nom de (la societe|l entreprise)"
    r"|firma|firmenname|unternehmen|entreprise|societe|empresa|azienda|bedrijf",
    "website": r"web ?site|homepage|webseite|site web|sitio web|domain",
    "title": r"(job )?title|position|job role|funktion|poste|fonction|cargo|puesto|functie",
    "country": r"(\w+ )?country|(office |hq )?location|land|pays|pais|paese",
    "city": r"(\w+ )?city|town|stadt|ort|ville|ciudad|cidade|citta|plaats",
    "industry": r"industry|sector|vertical|branche|secteur|setor|settore",
    "employees": r"(no |number )?(of )?employees|staff|company size"
    r"|mitarbeiter\w*|effectif|empleados",
    "revenue": r"(annual )?revenue|turnover|umsatz|chiffre d affaires|facturacion",
    "source": r"(original |utm )?source|origin|quelle|herkunft|origine?|origem|fuente|bron",
}

# File names.
PEOPLE_FILES = r"lead|contact|person|people|prospect|signup|subscriber|interessent|kontakt"
DEAL_FILES = r"deal|opp|pipeline|verkaufschance|affaire|negoci|oportunidad"
ACCOUNT_FILES = r"account|compan|organi[sz]|firm|unternehmen|entreprise|societe|empresa"
ACTIVITY_FILES = (
    r"activit|event|interaction|touch|engagement|visit|page ?view|tracks?\b|calls?\b|meeting"
    r"|aktivit|actividad|atividade"
)
CONVERSION_FILES = rf"{SUCCESS}|sales\b|closed|invoice|payment|contract|auftr|bestell|commande|vent"
BLOCK_LIST = r"\b((block|black|deny) ?list|liste noire|sperrliste|lista negra)"
# Words by which a name says that a file is not such a list, but was filtered by one.
NOT_A_LIST = (
    r"\b(without|with|excl\w*|incl\w*|minus|after|post|no|non|not|net|removed|applied|filtered"
    r"|checked|policy|ohne|sans|sin)\b"
)

# These two are for cells.
LEGAL_FORM = r"(?i)\b(inc|llc|ltd|limited|corp|gmbh|ag|s\.?a|sarl|b\.?v|plc|s\.?r\.?l|ltda)\.?$"
TOUCHES = r"(?i)mail|sms|call|phone|view|visit|click|open|form|download|meeting|linkedin|banner"


def describes(header: str, field: str) -> bool:
    return bool(re.fullmatch(DESCRIBED[field], _bare(header)))


def _bare(header: str) -> str:
    """A header's words, without the name of the record that it belongs to.

    >>> _bare("Contact: Job Title"), _bare("Lead")
    ('job title', 'lead')
    """
    return re.sub(r"^(lead|contact|person|customer|prospect|account) ", "", plain_words(header))
