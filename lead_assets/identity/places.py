"""Countries as ISO codes, cities as comparable text, and the regions that they lie in."""

from functools import cache

import polars as pl
from babel import Locale
from babel.core import get_global

from lead_assets.identity.text import fold, map_distinct, via_distinct

# The languages in which a country may be typed. An earlier one wins a disputed spelling.
_LANGUAGES = "en de fr es pt it nl sv da nb fi pl cs hu ro tr ru uk el ar he ja zh ko id vi th"

# Everyday names that the Unicode locale data lacks.
_COUNTRY_NICKNAMES = {
    "US": "united states of america, america, eeuu, etats unis damerique",
    "GB": "uk, great britain, britain, england, scotland, wales, northern ireland, grossbritannien",
    "NL": "holland",
    "AE": "uae",
    "SA": "ksa",
    "KR": "korea, republic of korea, korea republic of, korea south",
    "CN": "prc, peoples republic of china, mainland china",
    "HK": "hong kong",
    "MO": "macau, macao",
    "TW": "taiwan province of china",
    "RU": "russian federation",
    "CZ": "czech republic",
    "TR": "turkey",
    "CI": "ivory coast",
    "IE": "republic of ireland",
    "MM": "myanmar, burma",
}

# Best-known cities whose English and local names differ by more than accents.
_CITY_NICKNAMES = {
    "new york": "nyc, new york city",
    "los angeles": "la",
    "san francisco": "sf",
    "washington": "washington dc, washington d c",
    "mexico city": "ciudad de mexico, cdmx",
    "munchen": "munich",
    "koln": "cologne",
    "nurnberg": "nuremberg",
    "frankfurt": "frankfurt am main, frankfurt main, frankfurt a m",
    "wien": "vienna",
    "geneve": "geneva, genf",
    "bruxelles": "brussels, brussel",
    "antwerpen": "antwerp, anvers",
    "den haag": "the hague, s gravenhage",
    "kobenhavn": "copenhagen",
    "goteborg": "gothenburg",
    "milano": "milan",
    "roma": "rome",
    "torino": "turin",
    "lisboa": "lisbon",
    "praha": "prague",
    "warszawa": "warsaw",
    "moskva": "moscow",
    "kyiv": "kiev",
    "bengaluru": "bangalore",
    "mumbai": "bombay",
    "chennai": "madras",
    "gurugram": "gurgaon",
}

_NO_PLACE = ["n a", "none", "null", "unknown", "other", "not provided", "remote", "test", "tbd"]

# The United Nations' M49 regions and sub-regions.
_REGIONS = {
    ("Africa", "Northern Africa"): "DZ EG EH LY MA SD TN",
    ("Africa", "Sub-Saharan Africa"): (
        "AO BF BI BJ BW CD CF CG CI CM CV DJ ER ET GA GH GM GN GQ GW IO KE KM LR LS MG ML MR MU "
        "MW MZ NA NE NG RE RW SC SH SL SN SO SS ST SZ TD TF TG TZ UG YT ZA ZM ZW"
    ),
    ("Americas", "Northern America"): "BM CA GL PM US",
    ("Americas", "Latin America and the Caribbean"): (
        "AG AI AR AW BB BL BO BQ BR BS BV BZ CL CO CR CU CW DM DO EC FK GD GF GP GS GT GY HN HT "
        "JM KN KY LC MF MQ MS MX NI PA PE PR PY SR SV SX TC TT UY VC VE VG VI"
    ),
    ("Asia", "Central Asia"): "KG KZ TJ TM UZ",
    ("Asia", "Eastern Asia"): "CN HK JP KP KR MN MO TW",
    ("Asia", "South-eastern Asia"): "BN ID KH LA MM MY PH SG TH TL VN",
    ("Asia", "Southern Asia"): "AF BD BT IN IR LK MV NP PK",
    ("Asia", "Western Asia"): "AE AM AZ BH CY GE IL IQ JO KW LB OM PS QA SA SY TR YE",
    ("Europe", "Eastern Europe"): "BG BY CZ HU MD PL RO RU SK UA",
    ("Europe", "Northern Europe"): "AX DK EE FI FO GB GG IE IM IS JE LT LV NO SE SJ",
    ("Europe", "Southern Europe"): "AD AL BA ES GI GR HR IT ME MK MT PT RS SI SM VA XK",
    ("Europe", "Western Europe"): "AT BE CH DE FR LI LU MC NL",
    ("Oceania", "Australia and New Zealand"): "AU CC CX HM NF NZ",
    ("Oceania", "Melanesia"): "FJ NC PG SB VU",
    ("Oceania", "Micronesia"): "FM GU KI MH MP NR PW UM",
    ("Oceania", "Polynesia"): "AS CK NU PF PN TK TO TV WF WS",
}
REGION = {code: region for (region, _), codes in _REGIONS.items() for code in codes.split()}
SUB_REGION = {code: part for (_, part), codes in _REGIONS.items() for code in codes.split()}


def clean_countries(typed: pl.Series) -> pl.Series:
    """The ISO code of each country. One that we don't know is kept, in lower case.

    >>> clean_countries(pl.Series(["U.S.", "Vereinigte Staaten", "DEU", "Narnia", "N/A"])).to_list()
    ['US', 'US', 'DE', 'narnia', None]
    """
    return map_distinct(via_distinct(typed, _country_keys), _country_code)


def clean_cities(typed: pl.Series) -> pl.Series:
    """Text that is equal for the spellings of one city.

    >>> clean_cities(pl.Series(["München", "Muenchen", "Munich", "80331 Munchen, BY"])).n_unique()
    1
    """
    return via_distinct(typed, _city_keys)


def _city_keys(typed: pl.Series) -> pl.Series:
    usual = {
        nickname: city
        for city, nicknames in _CITY_NICKNAMES.items()
        for nickname in nicknames.split(", ")
    }
    return (
        _place_words(typed.str.replace(r"[,(].*", "").str.replace_all(r"\d", ""))
        .replace(usual)
        .str.replace_many(["ae", "oe", "ue"], ["a", "o", "u"])
        .str.replace_all(r"\b(sainte?|sankt|ste)\b", "st")
        .str.replace_all(r"\b(f)ort\b|\b(m)ount\b", "${1}${2}t")
        .str.replace_all(" ", "")
    )


def _place_words(typed: pl.Series) -> pl.Series:
    return fold(typed).replace(_NO_PLACE, None)


def _country_keys(typed: pl.Series) -> pl.Series:
    return _place_words(typed).str.replace_all(r"\b(the|and)\b| ", "").replace("", None)


def _country_code(key: str) -> str:
    # Three-letter and numeric codes are aliases of the two-letter ones.
    code, *successors = get_global("territory_aliases").get(key.upper(), [key.upper()])
    if code in REGION and not successors:
        return code
    for language in _LANGUAGES.split():
        if known := _country_names(language).get(key):
            return known
    return key


@cache
def _country_names(language: str) -> dict[str, str]:
    names = [(name, code) for code, name in Locale(language).territories.items() if code in REGION]
    names += [(name, code) for code, own in _COUNTRY_NICKNAMES.items() for name in own.split(", ")]
    spellings, codes = zip(*names, strict=True)
    return dict(zip(_country_keys(pl.Series(spellings)), codes, strict=True))
