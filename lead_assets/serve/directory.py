"""Finds the known person, or the known account, that an entered lead is or belongs to."""

from typing import Any, NamedTuple

import polars as pl

from lead_assets.crm.addresses import usable_address
from lead_assets.identity.accounts import trusted_domains
from lead_assets.identity.members import list_members
from lead_assets.identity.names.cleaning import name_keys
from lead_assets.identity.places import clean_cities, clean_countries
from lead_assets.serve.lookup import Lookup
from lead_assets.serve.profiles import clean, work_domain
from lead_assets.serve.publication import Publication


class Keys(NamedTuple):
    history_key: str
    account_key: str


class Directory:
    def __init__(self, published: Publication) -> None:
        people, groups = published.people, published.account_groups
        self._people = people
        rows = people.select("lead_ids", address=usable_address(pl.col("email"))).with_row_index()
        self._row_of_id = dict(rows.explode("lead_ids")["lead_ids", "index"].iter_rows())
        # In a flat table, rows with one address stay apart.
        merged = rows.clear() if published.timelines.kind == "flat" else rows
        self._row_of_address = dict(merged["address", "index"].drop_nulls().iter_rows())
        self._group_of_person = Lookup(groups[Keys._fields], groups["person_id"])
        # The account's own record comes first: a member's id may have come with a conversion.
        holders = groups.drop_nulls("account_id").sort("person_id")
        self._groups_of_id = Lookup(holders[Keys._fields], holders["account_id"])

        names = published.canonical_company_names.drop_nulls("company_id")
        self._company_of_name = dict(names["name", "company_id"].iter_rows())
        self._company_of_key = dict(
            names.select("company_id", key=name_keys(names["name"]))
            .group_by("key")
            .agg(pl.col("company_id").first(), companies=pl.col("company_id").n_unique())
            .filter(companies=1)["key", "company_id"]
            .iter_rows()
        )
        self._places = _places(published)

    def with_id(self, lead_id: str | None) -> dict[str, Any] | None:
        return self._person(self._row_of_id.get(lead_id))

    def with_address(self, email: str | None) -> dict[str, Any] | None:
        return self._person(self._row_of_address.get(email))

    def account_of(self, person_id: str) -> Keys:
        return Keys(*self._group_of_person[person_id].row(0))

    def account_for(self, person: dict[str, Any]) -> Keys | None:
        """By the rules of `identity/accounts.py`, where they point to just one account."""
        if holders := self._groups_of_id[person["account_id"]].head(1).rows():
            return Keys(*holders[0])
        name = person["company"]
        company = self._company_of_name.get(name)
        if name and not company:
            company = self._company_of_key.get(clean(name_keys, name))
        domain = work_domain(person)
        is_near = (pl.col("company_id") == (company or "")) | (pl.col("domain") == (domain or ""))
        near = self._places.filter(is_near).to_dicts()
        if not near:
            return None
        country, city = (
            clean(clean_countries, person["country"]),
            clean(clean_cities, person["city"]),
        )
        return _only_account(near, company, domain, country, city)

    def _person(self, row: int | None) -> dict[str, Any] | None:
        return None if row is None else self._people.row(row, named=True)


def _places(published: Publication) -> pl.DataFrame:
    """Each account's distinct clues. A record that a conversion made draws nobody in."""
    members = list_members(published.people, published.accounts).join(
        published.canonical_company_names["name", "company_id"], on="name", how="left"
    )
    return (
        trusted_domains(members)
        .filter(pl.col("person_id").is_not_null() | ~pl.col("from_conversion"))
        .join(
            published.account_groups["person_id", "account_id", *Keys._fields],
            on=["person_id", "account_id"],
            nulls_equal=True,
        )
        .select("company_id", "domain", "country", "city", *Keys._fields)
        .unique()
    )


def _only_account(
    places: list[dict[str, Any]],
    company: str | None,
    domain: str | None,
    country: str | None,
    city: str | None,
) -> Keys | None:
    places = [p for p in places if country in (None, p["country"]) or not p["country"]]
    named = [p for p in places if company and p["company_id"] == company]
    at_domain = [p for p in places if domain and p["domain"] == domain]
    # Such as an agency's consultant, who gives the client's name.
    is_visitor = bool(named and at_domain) and not _accounts(named) & _accounts(at_domain)
    same_city = [p for p in named if city and p["city"] == city]
    # On the name alone, another city or another domain means a namesake.
    namesakes = [p for p in named if city and p["city"] and p["city"] != city]
    if domain and not at_domain:
        namesakes += [p for p in named if p["domain"]]
    for found in (
        _accounts(same_city),
        set() if is_visitor else _accounts(at_domain),
        _accounts(named) - _accounts(namesakes),
    ):
        if found:
            return found.pop() if len(found) == 1 else None
    return None


def _accounts(places: list[dict[str, Any]]) -> set[Keys]:
    return {Keys(place["history_key"], place["account_key"]) for place in places}
