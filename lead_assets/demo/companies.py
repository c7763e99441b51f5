"""The true accounts: who they are, and how well the product suits them."""

import string

import numpy as np
import polars as pl

from lead_assets.demo import vocabulary as words
from lead_assets.demo.dice import Dice
from lead_assets.demo.spelling import slug

_SUBSIDIARY_SHARE = 0.04


def invent_accounts(dice: Dice, count: int) -> pl.DataFrame:
    """One row for each company in each of its countries. Subsidiaries share name and domain."""
    subsidiaries = int(count * _SUBSIDIARY_SHARE)
    companies = _distinct_companies(dice, count - subsidiaries)
    shares = {code: country.share for code, country in words.COUNTRIES.items()}
    companies = companies.with_columns(country=dice.pick(shares, companies.height))
    codes = list(shares)
    abroad = companies.head(subsidiaries).with_columns(
        pl.col("country").replace(codes, codes[1:] + codes[:1])
    )
    accounts = pl.concat([companies, abroad])

    log_size = dice.normal(5.0, 1.6, count).clip(1, 11)
    industry_fit = {name: industry.fit for name, industry in words.INDUSTRIES.items()}
    # Mid-sized companies suit the product best, and much of fit shows in no column.
    size_fit = 0.3 - 0.12 * (log_size - 6) ** 2
    countries = words.COUNTRIES.items()
    return accounts.with_columns(
        account=np.arange(count),
        multinational=pl.col("name").is_duplicated(),
        legal_form=dice.pick_by(accounts["country"], {k: c.legal_forms for k, c in countries}),
        city=pick_cities(dice, accounts["country"]),
        employees=pl.Series(np.exp(log_size)).round_sig_figs(2).cast(pl.Int64),
        revenue=pl.Series(np.exp(log_size + dice.normal(12, 0.5, count)))
        .round_sig_figs(2)
        .cast(pl.Int64),
        fit=pl.col("industry").replace_strict(industry_fit)
        + pl.Series(size_fit.clip(-1.5) + dice.normal(0, 0.5, count)),
        # Sales has loaded some accounts into the CRM as targets, before any lead came.
        targeted=dice.chance(0.3, count),
    )


def pick_cities(dice: Dice, countries: pl.Series) -> pl.Series:
    return dice.pick_by(countries, {code: c.cities for code, c in words.COUNTRIES.items()})


def _distinct_companies(dice: Dice, count: int) -> pl.DataFrame:
    companies = _name_companies(dice, count)
    while (
        companies := companies.unique("domain", keep="first", maintain_order=True)
    ).height < count:
        companies = pl.concat([companies, _name_companies(dice, count)])
    return companies.head(count)


def _name_companies(dice: Dice, count: int) -> pl.DataFrame:
    def any_of(options: list[str]) -> pl.Series:
        return dice.pick(options, count)

    industries = words.INDUSTRIES.items()
    industry = dice.pick({name: each.share for name, each in industries}, count)
    trade = " " + dice.pick_by(industry, {name: each.trades for name, each in industries})
    coined = any_of(words.STEMS) + any_of(words.LINKS) + any_of(words.ENDINGS)
    place = any_of(words.PLACE_STARTS) + any_of(words.PLACE_ENDS)
    family, letters = any_of(words.SURNAMES), list(string.ascii_uppercase)
    shapes = [
        (30, coined + trade),
        (12, coined),
        (20, place + trade),
        (5, place + " " + any_of(words.QUALIFIERS) + trade),
        (5, any_of(words.QUALIFIERS) + " " + coined + trade),
        (6, family + trade),
        (6, family + " & " + any_of(words.SURNAMES)),
        (6, family + " " + place + trade),
        (6, any_of(letters) + any_of(letters) + any_of(letters) + trade),
        (4, coined + " Group"),
    ]
    shape = dice.positions(np.array([share for share, _ in shapes]), count)
    name = pl.concat([names for _, names in shapes]).gather(shape * count + np.arange(count))
    return pl.DataFrame({"name": name, "industry": industry}).with_columns(
        domain=slug(pl.col("name")) + ".example"
    )
