"""What kind of company each account is, and what kind of buyer each person."""

from pathlib import Path

import polars as pl

from lead_assets.identity.domains import company_domains, is_free_mail, mail_domains, work_domains
from lead_assets.identity.places import REGION, SUB_REGION, clean_countries
from lead_assets.identity.reference import FACTS, fill_from_reference
from lead_assets.identity.segments import segments, seniorities
from lead_assets.identity.tables import ACCOUNT_PROFILES, PERSON_PROFILES, Firmographics
from lead_assets.identity.text import commonest
from lead_assets.identity.wikidata import look_up_companies
from lead_assets.settings.identity import IdentitySettings

_SIZES = ["employees", "revenue"]


def describe_firms(
    people: pl.DataFrame,
    accounts: pl.DataFrame,
    account_groups: pl.DataFrame,
    company_reference: pl.DataFrame,
    settings: IdentitySettings,
    cache_folder: Path | None = None,
) -> Firmographics:
    """Without a `cache_folder`, nothing is looked up online."""
    persons = _facts(people).with_columns(
        people["person_id"],
        name=people["company"],
        domain=work_domains(people["email"], people["website"], people["company"]),
        seniority=seniorities(people["title"]),
        free_mail=is_free_mail(mail_domains(people["email"])),
    )
    records = _company_facts(accounts).with_columns(record_id=accounts["account_id"])
    typed = pl.concat([persons, records], how="diagonal")

    filled = fill_from_reference(typed, _company_facts(company_reference))
    lacking = filled.filter(pl.any_horizontal(pl.col("country", "segment", "employees").is_null()))
    online = look_up_companies(lacking["name"], settings, cache_folder)
    filled = fill_from_reference(filled, _company_facts(online))

    profiles = _with_regions(filled.head(people.height))
    return Firmographics(
        accounts=_account_profiles(account_groups, typed, filled),
        people=PERSON_PROFILES.conform(profiles)[list(PERSON_PROFILES.columns)],
    )


def _facts(table: pl.DataFrame) -> pl.DataFrame:
    return table[_SIZES].with_columns(
        country=clean_countries(table["country"]), segment=segments(table["industry"])
    )


def _company_facts(table: pl.DataFrame) -> pl.DataFrame:
    return _facts(table).with_columns(table["name"], domain=company_domains(table["website"]))


def _account_profiles(
    account_groups: pl.DataFrame, typed: pl.DataFrame, filled: pl.DataFrame
) -> pl.DataFrame:
    """What its members typed comes first, then what was looked up, then the org's median."""
    facts = typed.select("person_id", "record_id", *FACTS).hstack(
        filled.select(pl.col(FACTS).name.prefix("filled_"))
    )
    firms = (
        account_groups.with_columns(
            record_id=pl.when(pl.col("person_id").is_null()).then("account_id")
        )
        .join(facts, on=["person_id", "record_id"], nulls_equal=True)
        .group_by("account_key")
        .agg(
            commonest("company"),
            *(commonest(fact).fill_null(commonest(f"filled_{fact}")) for fact in FACTS),
            people=pl.col("person_id").count(),
        )
        .sort("account_key")
    )
    sizes = pl.col(_SIZES)
    firms = firms.with_columns(
        sizes.fill_null(sizes.median()),
        size_estimated=pl.any_horizontal(sizes.is_null() & sizes.median().is_not_null()),
    )
    return ACCOUNT_PROFILES.conform(_with_regions(firms))


def _with_regions(profiles: pl.DataFrame) -> pl.DataFrame:
    country = pl.col("country")
    return profiles.with_columns(
        region=country.replace_strict(REGION, default=None),
        sub_region=country.replace_strict(SUB_REGION, default=None),
    )
