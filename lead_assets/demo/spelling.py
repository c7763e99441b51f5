"""How people type names into forms."""

import string

import polars as pl

from lead_assets.demo import vocabulary as words
from lead_assets.demo.dice import Dice


def slug(text: pl.Expr) -> pl.Expr:
    return text.str.normalize("NFKD").str.to_lowercase().str.replace_all("[^a-z]", "")


def type_company(dice: Dice, names: pl.Series, legal_forms: pl.Series) -> pl.Series:
    count = len(names)
    typed = _sometimes(dice, 0.06, _mistype(dice, names), names)
    form = _sometimes(dice, 0.3, legal_forms.str.replace_all(".", "", literal=True), legal_forms)
    typed = _sometimes(dice, 0.4, typed + dice.pick({" ": 4, ", ": 1}, count) + form, typed)
    typed = _sometimes(dice, 0.2, typed.str.replace_many(words.ABBREVIATIONS), typed)
    typed = _sometimes(dice, 0.01, "The " + typed, typed)
    return _vary_case(dice, typed)


def type_country(dice: Dice, codes: pl.Series) -> pl.Series:
    return dice.pick_by(codes, {code: c.spellings for code, c in words.COUNTRIES.items()})


def type_city(dice: Dice, cities: pl.Series) -> pl.Series:
    return _vary_case(dice, _sometimes(dice, 0.3, cities.replace(words.CITY_VARIANTS), cities))


def _sometimes(dice: Dice, share: float, changed: pl.Series, usual: pl.Series) -> pl.Series:
    return changed.zip_with(dice.chance(share, len(usual)), usual)


def _vary_case(dice: Dice, text: pl.Series) -> pl.Series:
    shouted = _sometimes(dice, 0.05, text.str.to_uppercase(), text)
    return _sometimes(dice, 0.1, text.str.to_lowercase(), shouted)


def _mistype(dice: Dice, text: pl.Series) -> pl.Series:
    """One letter dropped, doubled, swapped with the next or replaced. Never the first."""
    count = len(text)
    draws = pl.DataFrame(
        {
            "text": text,
            "where": dice.random(count),
            "slip": dice.integers(4, size=count),
            "stray": dice.pick(list(string.ascii_lowercase), count),
        }
    )
    typed, slip = pl.col("text"), pl.col("slip")
    at = (1 + pl.col("where") * (typed.str.len_chars() - 2)).cast(pl.Int64)
    this, following = typed.str.slice(at, 1), typed.str.slice(at + 1, 1)
    middle = (
        pl.when(slip == 0)
        .then(following)
        .when(slip == 1)
        .then(this + this + following)
        .when(slip == 2)
        .then(following + this)
        .otherwise(pl.col("stray") + following)
    )
    return draws.select(typed.str.head(at) + middle + typed.str.slice(at + 2)).to_series()
