"""The leads: where they really work, and what they typed."""

import numpy as np
import polars as pl

from lead_assets.demo import vocabulary as words
from lead_assets.demo.companies import pick_cities
from lead_assets.demo.dice import Dice
from lead_assets.demo.spelling import slug, type_city, type_company, type_country

_DUPLICATE_SHARE = 0.02


def invent_leads(dice: Dice, accounts: pl.DataFrame, count: int) -> pl.DataFrame:
    """Each lead beside its account's true columns. A few records repeat a colleague's person."""
    pull = accounts["employees"].to_numpy() ** 0.45 * dice.lognormal(0, 0.9, accounts.height)
    further = dice.positions(pull, count - accounts.height)
    account = np.sort(np.concatenate([np.arange(accounts.height), further]))
    is_first = np.diff(account, prepend=-1) > 0
    repeats = ~is_first & (dice.random(count) < _DUPLICATE_SHARE)
    person = np.maximum.accumulate(np.where(repeats, 0, np.arange(count)))

    rank = dice.pick({name: rank.share for name, rank in words.RANKS.items()}, count)[person]
    authority = {name: rank.authority for name, rank in words.RANKS.items()}
    return accounts[account].with_columns(
        lead=np.arange(count),
        person=person,
        rank=rank,
        authority=rank.replace_strict(authority),
        # Someone at head office always has a work address, so the account can be pieced together.
        is_first=is_first,
        free_mail=pl.Series(~is_first & (dice.random(count) < 0.13))[person],
        colleagues=pl.len().over("account"),
    )


def fill_in_forms(dice: Dice, leads: pl.DataFrame) -> pl.DataFrame:
    """The columns that leads typed. Only those whom a work address identifies leave gaps."""
    count = leads.height
    can_be_vague = ~leads["free_mail"] & ~leads["is_first"]

    def mostly(values: pl.Series, blank: float, where: pl.Series | bool = True) -> pl.Expr:
        return pl.when(~(dice.chance(blank, count) & where)).then(values)

    at_branch = can_be_vague & dice.chance(0.25, count) & (leads["employees"] > 200)
    city = pick_cities(dice, leads["country"]).zip_with(at_branch, leads["city"])
    company = dice.pick(words.JUNK_COMPANIES, count).zip_with(
        can_be_vague & dice.chance(0.015, count),
        type_company(dice, leads["name"], leads["legal_form"]),
    )
    titles = {name: rank.titles for name, rank in words.RANKS.items()}
    return leads.select(
        email=_addresses(dice, leads),
        company=mostly(company, 0.025, can_be_vague),
        country=mostly(
            type_country(dice, leads["country"]), 0.03, can_be_vague & ~leads["multinational"]
        ),
        city=mostly(type_city(dice, city), 0.1, can_be_vague),
        title=mostly(dice.pick_by(leads["rank"], titles)[leads["person"]], 0.08),
        industry=mostly(leads["industry"], 0.12),
        employees=mostly(leads["employees"], 0.2),
        revenue=mostly(leads["revenue"], 0.45),
        email_opt_out=dice.chance(0.07, count),
        sms_opt_out=dice.chance(0.2, count),
        do_not_call=dice.chance(0.08, count),
    )


def _addresses(dice: Dice, leads: pl.DataFrame) -> pl.Series:
    count = leads.height
    parts = leads.select(
        "free_mail",
        first=dice.pick(words.FIRST_NAMES, count),
        last=slug(pl.lit(dice.pick(words.SURNAMES, count))),
        domain=pl.when("free_mail").then(dice.pick(words.FREE_MAIL, count)).otherwise("domain"),
    )
    namesakes = pl.int_range(pl.len()).over("first", "last", "domain")
    # Free-mail providers are real, so these addresses are marked as made up.
    mark = pl.when("free_mail").then(pl.lit(".simulated")).otherwise(pl.lit(""))
    number = pl.when(namesakes > 0).then((namesakes + 1).cast(pl.String)).otherwise(pl.lit(""))
    address = pl.format("{}.{}{}{}@{}", "first", "last", number, mark, "domain")
    return parts.select(address).to_series()[leads["person"]]
