"""What kind of company each account is, and what kind of buyer each person."""

from pathlib import Path

import polars as pl

from lead_assets.identity.domains import is_free_mail, mail_domains
from lead_assets.identity.places import REGION, SUB_REGION, clean_countries
from lead_assets.identity.segments import segments, seniorities
from lead_assets.identity.tables import ACCOUNT_PROFILES, PERSON_PROFILES, Firmographics
from lead_assets.identity.text import commonest
from lead_assets.settings.identity import IdentitySettings

_SIZES = ["employees", "revenue"]
_FACTS = ["country", "segment", *_SIZES]


def describe_firms(
    people: pl.DataFrame,
    accounts: pl.DataFrame,
    account_groups: pl.DataFrame,
    company_reference: pl.DataFrame,
    settings: IdentitySettings,
    cache_folder: Path,
) -> Firmographics:
    persons = _facts(people).with_columns(
        person_id=people["person_id"],
        seniority=seniorities(people["title"]),
        free_mail=is_free_mail(mail_domains(people["email"])),
    )
    records = _facts(accounts).with_columns(account_id=accounts["account_id"])
    members = pl.concat(
        [
            account_groups.join(persons, on="person_id"),
            account_groups.filter(pl.col("person_id").is_null()).join(records, on="account_id"),
        ],
        how="diagonal",
    )
    firms = members.group_by("account_key").agg(
        *map(commonest, ["company", *_FACTS]), people=pl.col("person_id").count()
    )
    sizes = pl.col(_SIZES)
    firms = firms.sort("account_key").with_columns(
        sizes.fill_null(sizes.median()),
        size_estimated=pl.any_horizontal(sizes.is_null() & sizes.median().is_not_null()),
    )
    return Firmographics(
        accounts=ACCOUNT_PROFILES.conform(_with_regions(firms)),
        people=PERSON_PROFILES.conform(_with_regions(persons)),
    )


def _facts(typed: pl.DataFrame) -> pl.DataFrame:
    return typed[_SIZES].with_columns(
        country=clean_countries(typed["country"]), segment=segments(typed["industry"])
    )


def _with_regions(profiles: pl.DataFrame) -> pl.DataFrame:
    country = pl.col("country")
    return profiles.with_columns(
        region=country.replace_strict(REGION, default=None),
        sub_region=country.replace_strict(SUB_REGION, default=None),
    )
