"""The words of the simulated world. Company names are made up from these parts."""

from typing import NamedTuple


def _listed(text: str) -> list[str]:
    return [item.strip() for item in text.split(",")]


class Country(NamedTuple):
    share: float
    spellings: list[str]
    legal_forms: list[str]
    cities: list[str]


def _country(share: float, *lists: str) -> Country:
    return Country(share, *map(_listed, lists))


COUNTRIES = {
    "US": _country(
        40,
        "United States, USA, US, U.S., United States of America",
        "Inc., LLC, Corporation, Co.",
        "New York, Chicago, San Francisco, Austin, Boston, Denver, Atlanta, Seattle, Saint Louis",
    ),
    "GB": _country(
        14, "United Kingdom, UK, GB", "Ltd, PLC, LLP", "London, Manchester, Leeds, Bristol, Glasgow"
    ),
    "DE": _country(
        12, "Germany, DE, Deutschland", "GmbH, AG, GmbH & Co. KG", "München, Berlin, Köln, Hamburg"
    ),
    "FR": _country(7, "France, FR", "SAS, S.A., SARL", "Paris, Lyon, Toulouse, Saint-Étienne"),
    "CA": _country(6, "Canada, CA", "Inc., Ltd, Ltée", "Toronto, Montréal, Vancouver, Calgary"),
    "IN": _country(6, "India, IN", "Pvt Ltd, Ltd", "Bengaluru, Mumbai, Pune, Chennai"),
    "NL": _country(4, "Netherlands, NL, The Netherlands", "B.V., N.V.", "Amsterdam, Utrecht"),
    "AU": _country(4, "Australia, AU", "Pty Ltd, Ltd", "Sydney, Melbourne, Brisbane"),
    "BR": _country(4, "Brazil, Brasil, BR", "Ltda, S.A.", "São Paulo, Curitiba, Recife"),
    "JP": _country(3, "Japan, JP", "K.K., Co. Ltd", "Tokyo, Osaka, Nagoya"),
}

CITY_VARIANTS = {
    "New York": "NYC",
    "Saint Louis": "St. Louis",
    "München": "Munich",
    "Köln": "Koln",
    "Saint-Étienne": "St Etienne",
    "Montréal": "Montreal",
    "Bengaluru": "Bangalore",
    "São Paulo": "Sao Paulo",
}


class Industry(NamedTuple):
    share: float
    fit: float
    """How well the product suits it, in log odds."""
    trades: list[str]


INDUSTRIES = {
    "Software": Industry(18, 0.5, _listed("Technologies, Systems, Software, Labs, Analytics")),
    "Manufacturing": Industry(17, 0.3, _listed("Manufacturing, Industries, Engineering, Tools")),
    "Financial Services": Industry(12, 0.2, _listed("Capital, Bank, Insurance, Asset Management")),
    "Healthcare": Industry(11, -0.1, _listed("Health, Medical, Pharmaceuticals, Diagnostics")),
    "Retail": Industry(11, -0.3, _listed("Stores, Brands, Foods, Trading, Outfitters")),
    "Logistics": Industry(9, 0.4, _listed("Logistics, Freight, Shipping, Distribution")),
    "Consulting": Industry(10, -0.4, _listed("Consulting, Partners, Associates, Services")),
    "Energy": Industry(6, 0.0, _listed("Energy, Power, Solar, Utilities")),
    "Education": Industry(6, -0.9, _listed("Academy, College, Institute, Learning")),
}

STEMS = _listed(
    "Al, Am, Ar, Av, Bel, Bor, Brav, Cal, Cen, Cor, Cyr, Dal, Dex, Dor, El, Em, Ev, Fal, Fen, "
    "Gal, Grav, Hal, Hel, Il, Ind, Jov, Jun, Kal, Kes, Kin, Lum, Lyr, Mar, Mer, Mod, Nex, Nov, "
    "Ol, Or, Pal, Prax, Quil, Quor, Ral, Riv, Sol, Syn, Tal, Ter, Tor, Ul, Val, Ver, Wex, Xan, Zen"
)
LINKS = _listed("ab, ad, am, an, av, ec, el, em, er, et, ig, il, im, iv, od, on, or, ov, ul, um")
ENDINGS = _listed(
    "ara, axis, ence, entis, eon, era, ex, ia, ico, ify, ion, ior, ique, is, ity, ium, ix, o, "
    "ogen, ora, os, otec, us, yne"
)
PLACE_STARTS = _listed(
    "Ash, Birch, Black, Bright, Brook, Cedar, Clear, Copper, Crest, East, Elm, Fair, Fox, Glen, "
    "Gold, Green, Hawk, High, Iron, Kings, Lake, Long, Maple, Mill, North, Oak, Pine, Raven, "
    "Red, River, Rose, Silver, South, Spring, Stone, Thorn, West, White, Willow, Winter"
)
PLACE_ENDS = _listed(
    "bank, bourne, bridge, bury, cliff, croft, dale, field, ford, gate, grove, haven, hill, "
    "hurst, land, mere, mont, moor, point, port, ridge, shore, stead, ton, vale, view, well, wood"
)
QUALIFIERS = _listed("International, Global, Advanced, United, National, Pacific, Precision, First")
FIRST_NAMES = _listed(
    "aisha, alex, ana, ben, carlos, chen, chloe, daniel, david, elena, emma, fatima, felix, "
    "grace, hannah, hiro, ines, ivan, james, jonas, julia, kate, lars, laura, leo, lucas, maria, "
    "mei, nadia, noah, olivia, omar, paul, priya, rahul, rosa, sam, sara, sofia, tom, yuki, zoe"
)
SURNAMES = _listed(
    "Abbott, Almeida, Bakker, Baxter, Becker, Bennett, Brandt, Carver, Castillo, Chandra, Costa, "
    "Dalton, Delacroix, Douglas, Dubois, Ellison, Farrell, Fischer, Fontaine, Garner, Gupta, "
    "Hartmann, Hayashi, Holloway, Iyer, Jansen, Keller, Kowalski, Lambert, Lindqvist, Marsh, "
    "Mehta, Mercer, Moreau, Müller, Nakamura, Novak, Okafor, O'Neill, Palmer, Pereira, Quinn, "
    "Ramos, Reddy, Richter, Rossi, Sato, Schäfer, Sinclair, Sutton, Tanaka, Thornton, Vargas, "
    "Visser, Wagner, Walsh, Whitaker, Yates, Zimmer"
)

ABBREVIATIONS = {
    "Technologies": "Tech",
    "International": "Intl",
    "Manufacturing": "Mfg",
    "Engineering": "Eng.",
    "Management": "Mgmt",
    "Pharmaceuticals": "Pharma",
    "Associates": "Assoc.",
    "Services": "Svcs",
    "Institute": "Inst.",
    "National": "Natl",
    "Corporation": "Corp",
    " Ltd": " Limited",
    " & ": " and ",
}
JUNK_COMPANIES = _listed("n/a, self, none, student, test, -, Self-employed, freelance")
FREE_MAIL = {"gmail.com": 6.0, "outlook.com": 2.0, "yahoo.com": 1.0, "hotmail.com": 1.0}


class Rank(NamedTuple):
    share: float
    authority: float
    """How much likelier they are to be the one who buys, in log odds."""
    titles: list[str]


RANKS = {
    "executive": Rank(9, 0.6, _listed("CEO, COO, Founder, Chief Technology Officer, Owner")),
    "director": Rank(
        19, 0.8, _listed("Director of Operations, VP Operations, Head of IT, Vice President")
    ),
    "manager": Rank(
        30, 0.3, _listed("Operations Manager, IT Manager, Procurement Manager, Sr. Project Mgr")
    ),
    "staff": Rank(36, -0.5, _listed("Analyst, Engineer, Senior Engineer, Consultant, Buyer")),
    "student": Rank(6, -2.0, _listed("Intern, Student, Research Assistant")),
}
