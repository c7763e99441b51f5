"""From people to the companies that they buy for."""

import dagster as dg
import polars as pl

from lead_assets.defs import metadata
from lead_assets.defs.org_month_asset import org_month_asset
from lead_assets.identity.accounts import group_accounts
from lead_assets.identity.firmographics import describe_firms
from lead_assets.identity.names import canonical_names
from lead_assets.identity.overrides import unmatched_entries
from lead_assets.identity.review import account_clusters, name_clusters
from lead_assets.identity.tables import (
    ACCOUNT_GROUPS,
    ACCOUNT_PROFILES,
    COMPANY_NAMES,
)
from lead_assets.orgs.partition import Partition
from lead_assets.settings import Settings


@org_month_asset("buying_groups", COMPANY_NAMES)
def canonical_company_names(
    people: pl.DataFrame, accounts: pl.DataFrame, partition: Partition, settings: Settings
) -> dg.Output:
    """Every spelling of a company, brought to the best one that someone typed."""
    names = canonical_names(people, accounts, settings, partition.org.cache)
    clusters = name_clusters(names)
    junk = names.filter(pl.col("company_id").is_null()).sort("records", descending=True)
    return dg.Output(
        names,
        metadata={
            "companies": names["company_id"].drop_nulls().n_unique(),
            "least certain clusters": metadata.table(
                clusters.sort("confidence", maintain_order=True)
            ),
            "largest clusters": metadata.table(clusters),
            "taken for no company": metadata.table(junk[["name", "records"]]),
        },
    )


@org_month_asset("buying_groups", ACCOUNT_GROUPS)
def account_groups(
    people: pl.DataFrame,
    accounts: pl.DataFrame,
    canonical_company_names: pl.DataFrame,
    settings: Settings,
) -> dg.Output:
    """Which people buy together, and the rule that joined each of them."""
    groups = group_accounts(people, accounts, canonical_company_names, settings)
    clusters = account_clusters(groups)
    mixed = clusters.filter(pl.max_horizontal("companies", "crm_accounts") > 1).sort(
        "companies", "crm_accounts", descending=True, maintain_order=True
    )
    return dg.Output(
        groups,
        metadata={
            "accounts": groups["account_key"].n_unique(),
            "accounts with several names or CRM ids": metadata.table(mixed),
            "largest accounts": metadata.table(clusters),
            "rules": metadata.counts(groups["rule"]),
            "org.yaml entries that match nothing": metadata.lines(
                "entry", unmatched_entries(people, accounts, settings)
            ),
        },
    )


@org_month_asset("buying_groups", ACCOUNT_PROFILES, table="accounts")
def firmographics(
    people: pl.DataFrame,
    accounts: pl.DataFrame,
    account_groups: pl.DataFrame,
    company_reference: pl.DataFrame,
    partition: Partition,
    settings: Settings,
) -> dg.Output:
    """Each account's region, segment and size, and each person's seniority."""
    cache = partition.org.cache
    firms = describe_firms(people, accounts, account_groups, company_reference, settings, cache)
    return dg.Output(
        firms,
        metadata={
            "sizes estimated": firms.accounts.filter("size_estimated").height,
            "segments": metadata.counts(firms.accounts["segment"]),
            "countries": metadata.counts(firms.accounts["country"]),
            "seniorities": metadata.counts(firms.people["seniority"]),
        },
    )
