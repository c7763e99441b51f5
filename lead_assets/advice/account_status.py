"""Where each account stands with sales."""

import polars as pl

from lead_assets.schema import TEXT, Schema

ACCOUNT_STATUSES = Schema(
    {
        "account_key": (TEXT, "The buying group"),
        "account_status": (TEXT, "`customer`, else `open_deal`, else `prospect`"),
    },
    key=("account_key",),
)


def account_statuses(
    people: pl.DataFrame, account_groups: pl.DataFrame, opportunities: pl.DataFrame
) -> pl.DataFrame:
    """Deals decide. In a drop without any, a member's conversion makes a customer."""
    members = people.select("person_id", "converted", lead_id="lead_ids").join(
        account_groups.select("person_id", "account_key"), on="person_id"
    )
    if opportunities.is_empty():
        deals = members.select("account_key", won="converted", open=pl.lit(False))
    else:
        is_open = pl.col("closed_at").is_null() & pl.col("won").is_null()
        links = {"lead_id": members.explode("lead_id"), "account_id": account_groups}
        deals = pl.concat(
            opportunities.select(key, "won", "closed_at")
            .join(link.select(key, "account_key").unique(), on=key)
            .select("account_key", "won", open=is_open)
            for key, link in links.items()
        )
    status = (
        pl.when(pl.col("won").any())
        .then(pl.lit("customer"))
        .when(pl.col("open").any())
        .then(pl.lit("open_deal"))
        .otherwise(pl.lit("prospect"))
    )
    return (
        account_groups.select(pl.col("account_key").unique())
        .join(deals, on="account_key", how="left")
        .group_by("account_key")
        .agg(account_status=status)
        .sort("account_key")
    )
