"""From people to the companies that they buy for."""

import dagster as dg
import polars as pl

from lead_assets.defs import metadata
from lead_assets.defs.org_month_asset import org_month_asset
from lead_assets.identity.accounts import group_accounts
from lead_assets.identity.firmographics import describe_firms
from lead_assets.identity.names import canonical_names
from lead_assets.identity.tables import (
    ACCOUNT_GROUPS,
    ACCOUNT_PROFILES,
    COMPANY_NAMES,
    Firmographics,
)
from lead_assets.orgs.partition import Partition
from lead_assets.settings import Settings


@org_month_asset("identity", COMPANY_NAMES)
def canonical_company_names(
    people: pl.DataFrame, accounts: pl.DataFrame, settings: Settings
) -> dg.Output:
    """Every spelling of a company, brought to the best one that someone typed."""
    names = canonical_names(people, accounts, settings)
    largest = (
        names.drop_nulls("company_id")
        .group_by("canonical_name")
        .agg(spellings=pl.len(), typed_as=pl.col("name").head(8).str.join(" | "))
        .sort("spellings", "canonical_name", descending=[True, False])
    )
    return dg.Output(names, metadata={"largest clusters": metadata.table(largest)})


@org_month_asset("identity", ACCOUNT_GROUPS)
def account_groups(
    people: pl.DataFrame,
    accounts: pl.DataFrame,
    canonical_company_names: pl.DataFrame,
    settings: Settings,
) -> dg.Output:
    """Which people buy together, and the rule that joined each of them."""
    groups = group_accounts(people, accounts, canonical_company_names, settings)
    return dg.Output(groups, metadata={"rules": metadata.counts(groups["rule"])})


@org_month_asset("identity", ACCOUNT_PROFILES, table="accounts")
def firmographics(
    people: pl.DataFrame,
    accounts: pl.DataFrame,
    account_groups: pl.DataFrame,
    company_reference: pl.DataFrame,
    partition: Partition,
    settings: Settings,
) -> Firmographics:
    """Each account's region, segment and size, and each person's seniority."""
    cache = partition.org.cache
    return describe_firms(people, accounts, account_groups, company_reference, settings, cache)
