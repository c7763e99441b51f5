"""Industries and job titles, each brought to one of a few."""

import polars as pl

from lead_assets.identity.text import fold, via_distinct

# Each pattern matches from the start of a word, and the first that matches wins.
_SEGMENTS = {
    "healthcare": r"health|medic|hospitals?\b|pharma|biotech|life science|clinic|dental|gesundheit"
    r"|sante|salud|veterinar",
    "education": r"educat|universit|school|e ?learning|academ|research|bildung",
    "public and non-profit": r"government|public (sector|admin|safety|policy)|non ?profit|ngo\b"
    r"|not for profit|charit|military|civic|religio|philanthrop",
    "finance": r"financ|finanz|fintech|bank|banque|insur|invest|capital|equity"
    r"|versicherung|assurance",
    "media and telecoms": r"media|telecom|communications|entertain|publish|broadcast|wireless|music"
    r"|gam(es|ing)|film|news",
    "technology": r"tech|software|saas|it\b|information|informati[kq]|computer|internet|cyber|cloud"
    r"|semiconductor|electronics|data",
    "energy and resources": r"energ|utilit|oil|gas\b|mining|renewable|environment|agri|farm|forest",
    "construction and property": r"construct|real estate|propert|architect|building|civil eng|bau"
    r"|immobili",
    "transport": r"transport|logisti|shipping|airline|aviation|freight|warehous|maritime|rail",
    "manufacturing": r"manufact|industrial|machin|automo|aerospace|chemi|engineering|defen[cs]e"
    r"|metal|plastic|textile|packaging|fertigung",
    "retail and hospitality": r"retail|e ?commerce|wholesale|consumer|apparel|fashion|food|beverage"
    r"|restaurant|hospitality|hotel|travel|leisure|recreation|sport|(einzel)?handel",
    "professional services": r"consult|legal|law\b|account|marketing|advertis|staffing|recruit"
    r"|human resources|agency|design|services|beratung",
}

_SENIORITIES = {
    "student": r"(student|intern|trainee|apprentice|praktikant(in)?|stagiaire|werkstudent(in)?)\b",
    "staff": r"assistant (to|of)\b|(executive|personal|ceo) assistant"
    r"|product owner|business partner",
    "vice president": r"[sear]?vp\b|v p\b|vice ?president",
    "executive": r"(c[etfoimrdps]o|ciso|chro|c e o|pdg|owner)\b|chief|president|(co)?founder"
    r"|managing (director|partner)|partner$|chair|geschae?ftsf|inhaber|vorstand"
    r"|direct(or|eur) general|executive director",
    "director": r"direct(or|eur|rice)|direktor|dir\b|head\b|general manager|\w*leiter",
    "manager": r"manager|mgr\b|lead(er)?\b|supervisor|gerente|responsable",
}


def segments(industries: pl.Series) -> pl.Series:
    """
    >>> segments(pl.Series(["Computer Software", "Hospitality", "Origami", None])).to_list()
    ['technology', 'retail and hospitality', 'other', None]
    """
    return _classify(industries, _SEGMENTS, "other")


def seniorities(titles: pl.Series) -> pl.Series:
    """
    >>> seniorities(pl.Series(["Vice President, Sales", "President", "Analyst"])).to_list()
    ['vice president', 'executive', 'staff']
    """
    return _classify(titles, _SENIORITIES, "staff")


def _classify(typed: pl.Series, patterns: dict[str, str], otherwise: str) -> pl.Series:
    words = pl.col("words")
    matches = [
        pl.when(words.str.contains(rf"\b(?:{pattern})")).then(pl.lit(name))
        for name, pattern in patterns.items()
    ]
    first_match = pl.coalesce(*matches, pl.when(words.is_not_null()).then(pl.lit(otherwise)))
    return via_distinct(
        typed, lambda each: fold(each).to_frame("words").select(first_match).to_series()
    )
