"""Which people buy together."""

import polars as pl

from lead_assets.identity.keys import opaque_keys
from lead_assets.identity.linking import link
from lead_assets.identity.members import list_members
from lead_assets.identity.overrides import fence_off, force_merges
from lead_assets.identity.tables import ACCOUNT_GROUPS
from lead_assets.identity.text import commonest
from lead_assets.parallel import side_by_side
from lead_assets.settings.identity import IdentitySettings

# A domain on which no company has this share of the named members belongs to none of them:
# it is an internet provider's, say.
_DOMAIN_OWNER_SHARE = 0.5

# Stands for a blank clue where that must match other blanks. Ranks begin at 1.
_BLANK = 0

_IS_PERSON = pl.col("person_id").is_not_null()
_HAS_ID = pl.col("account_id").is_not_null()
_MADE = pl.col("from_conversion")
_MADE_RECORD = _MADE & ~_IS_PERSON


def group_accounts(
    people: pl.DataFrame,
    accounts: pl.DataFrame,
    company_names: pl.DataFrame,
    settings: IdentitySettings,
) -> pl.DataFrame:
    """One row for each person and each CRM account record, with its buying group."""
    members = list_members(people, accounts).join(
        company_names[["name", "company_id", "canonical_name"]],
        on="name",
        how="left",
        maintain_order="left",
    )
    if members.is_empty():
        return ACCOUNT_GROUPS.empty()
    has_history = members["from_conversion"].any()
    versions = [members, _before_conversions(members)] if has_history else [members]
    grouped, *earlier = side_by_side(lambda version: _group(version, settings), versions)
    groups = grouped["group"]
    history = _history_groups(members, groups, earlier[0]["group"]) if has_history else groups
    # A group is named after its earliest member, so newcomers leave its key alone.
    founders = pl.concat([groups, history]).unique()
    keys = account_keys(members[founders])
    return ACCOUNT_GROUPS.conform(
        members.select(
            "person_id",
            "account_id",
            account_key=groups.replace_strict(founders, keys),
            history_key=history.replace_strict(founders, keys),
            company=grouped["canonical_name"],
            rule=grouped["rule"].fill_null("alone"),
        )
    )


def account_keys(members: pl.DataFrame) -> pl.Series:
    """For each member, the key of a group in which they are the earliest."""
    seeds = pl.coalesce("person " + pl.col("person_id"), "account " + pl.col("account_id"))
    return opaque_keys("acct", members.select(seeds).to_series())


def _before_conversions(members: pl.DataFrame) -> pl.DataFrame:
    return members.with_columns(
        pl.when(~_MADE).then("account_id"),
        pl.when(~_MADE_RECORD).then(pl.col("company_id", "domain")),
    )


def _history_groups(members: pl.DataFrame, groups: pl.Series, earlier: pl.Series) -> pl.Series:
    # A record that a conversion made joins nobody, but its deals and activities need a group.
    history = pl.when(_MADE_RECORD).then(pl.col("earlier").first().over("account_id"))
    return (
        members.with_columns(group=groups, earlier=earlier)
        .select(
            pl.when(_MADE.any().over("group")).then(history.otherwise("earlier")).otherwise("group")
        )
        .to_series()
    )


def _group(members: pl.DataFrame, settings: IdentitySettings) -> pl.DataFrame:
    members = fence_off(_inherit_from_accounts(members), settings.split_accounts)
    # The rules compare and order their clues many times, which is far quicker with numbers.
    clues = pl.col("account_id", "company_id", "country", "city", "domain").rank("dense")
    linked = _apply_rules(
        _fill_countries(trusted_domains(members.select("member", "fence", clues)))
    )
    members = members.with_columns(
        *linked["group", "rule"], domain=pl.when(linked["domain"].is_not_null()).then("domain")
    )
    return force_merges(members, settings.merge_accounts)


def _apply_rules(members: pl.DataFrame) -> pl.DataFrame:
    members = members.with_columns(group=pl.col("member"), rule=pl.lit(None, pl.String))
    fence = pl.col("fence")
    company, country, city, domain = map(pl.col, ["company_id", "country", "city", "domain"])

    members = link(members, "account id", [fence, pl.col("account_id")])
    members = link(members, "name and place", [fence, company, country, city])
    members = link(members, "domain", [fence, domain, country], apart=_HAS_ID)

    # What is left rests on the name alone, so namesakes with different domains stay apart.
    members = members.with_columns(group_domain=domain.min().over("group"))
    namesakes = pl.col("group_domain").drop_nulls().n_unique().over(company, country) > 1
    name = [fence, company, country, pl.when(namesakes).then("group_domain").fill_null(_BLANK)]
    members = link(members, "name, one place known", name, apart=_HAS_ID | city.is_not_null())
    one_city = pl.when(city.drop_nulls().n_unique().over(company, country) <= 1).then(True)
    return link(members, "name, one place known", [*name, one_city], apart=_HAS_ID)


def _inherit_from_accounts(members: pl.DataFrame) -> pl.DataFrame:
    """Gives members the company of their CRM account, and its country if they have none."""

    def of_account(column: str) -> pl.Expr:
        on_record = pl.col(column).filter(~_IS_PERSON).first()
        return pl.when(_HAS_ID).then(on_record.fill_null(commonest(column)).over("account_id"))

    # An account called "Unknown" or "Individuals" is a bin for people who have none.
    is_bin = ~_IS_PERSON & pl.col("name").is_not_null() & pl.col("company_id").is_null()
    members = members.with_columns(pl.when(~is_bin.any().over("account_id")).then("account_id"))
    return members.with_columns(
        # The account's company comes first, or someone who changed jobs would join two employers.
        of_account("company_id").fill_null(pl.col("company_id")),
        pl.col("canonical_name").fill_null(of_account("canonical_name")),
        pl.col("country").fill_null(of_account("country")),
    )


def trusted_domains(members: pl.DataFrame) -> pl.DataFrame:
    """Blanks each domain that says nothing of where its member works."""
    company, domain = pl.col("company_id"), pl.col("domain")
    members = members.with_columns(
        owner=commonest("company_id").over("domain"),
        is_home=pl.len().over("company_id", "domain") * 2 > pl.len().over("company_id"),
        share=company.count().over("domain", "company_id") / company.count().over("domain"),
    )
    shared = pl.col("share").max().over("domain") < _DOMAIN_OWNER_SHARE
    # Such as an agency's consultant, who gives the client's name.
    visitor = (company != pl.col("owner")) & ~pl.col("is_home")
    return members.with_columns(pl.when(~(shared | visitor).fill_null(False)).then(domain))


def _fill_countries(members: pl.DataFrame) -> pl.DataFrame:
    """Gives a blank country the only one that it can be. Otherwise it is a place of its own."""

    def only_country(*clues: str) -> pl.Expr:
        lowest, highest = pl.col("country").min().over(clues), pl.col("country").max().over(clues)
        return pl.when(pl.all_horizontal(pl.col(clues).is_not_null()), lowest == highest).then(
            lowest
        )

    guesses = only_country("company_id", "city"), only_country("domain"), only_country("company_id")
    return members.with_columns(country=pl.coalesce("country", *guesses, _BLANK))
