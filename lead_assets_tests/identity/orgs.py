"""Small orgs for the tests of company names, account groups and firmographics."""

import polars as pl

from lead_assets.crm.tables import ACCOUNTS, COMPANY_REFERENCE
from lead_assets.identity.accounts import group_accounts
from lead_assets.identity.firmographics import describe_firms
from lead_assets.identity.names import canonical_names
from lead_assets.identity.tables import PEOPLE
from lead_assets.settings.identity import IdentitySettings


def table(schema, rows):
    return schema.conform(pl.DataFrame(rows, infer_schema_length=None)) if rows else schema.empty()


def people_table(rows):
    """People numbered from 1."""
    numbered = enumerate(rows, start=1)
    return table(PEOPLE, [{"person_id": str(n), "lead_ids": [str(n)]} | row for n, row in numbered])


def account_groups(people, accounts=(), **settings):
    tables = people_table(people), table(ACCOUNTS, accounts)
    chosen = IdentitySettings(**settings)
    return group_accounts(*tables, canonical_names(*tables, chosen), chosen)


def together(groups, key="account_key"):
    """The numbers of the people in each group."""
    numbers = groups.drop_nulls("person_id").group_by(key).agg(pl.col("person_id").cast(int).sort())
    return sorted(numbers["person_id"].to_list())


def describe(people, accounts=(), reference=(), cache=None, **settings):
    return describe_firms(
        people_table(people),
        table(ACCOUNTS, accounts),
        account_groups(people, accounts),
        table(COMPANY_REFERENCE, reference),
        IdentitySettings(**settings),
        cache,
    )
