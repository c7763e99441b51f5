"""Opportunities: whether each is won, and who is on it."""

from datetime import datetime

import polars as pl

from lead_assets.crm.ids import listed_ids
from lead_assets.crm.joining.records import Records, not_before

_RENEWAL = r"(?i)\brenew(als?)?\b"


def settle_deals(
    deals: pl.DataFrame, stages: pl.DataFrame, has_forecasts: pl.Expr, exported_at: datetime | None
) -> pl.DataFrame:
    """`won` and `closed_at` are blank while a deal is open, whatever date is forecast for it."""

    def of_stage(name: str) -> pl.Expr:
        return pl.col("stage").replace_strict(stages["stage"], stages[name], default=None)

    won = pl.coalesce("won", of_stage("won"), pl.col("stage_is") == "won", False)
    closed = won | pl.coalesce("closed", of_stage("closed"), pl.col("stage_is") == "lost", False)
    # A CRM keeps a forecast date on a deal that closed early. It closed by its last change.
    latest = pl.when(has_forecasts).then(pl.coalesce("modified_at", pl.lit(exported_at)))
    closed_at = pl.min_horizontal("closed_at", latest)
    # With neither a date nor a last change, nothing says when.
    closed_at = pl.when(pl.coalesce("closed_at", "modified_at").is_not_null()).then(closed_at)
    kind = pl.concat_str("deal_type", "deal_name", separator=" ", ignore_nulls=True)
    return deals.with_columns(
        won=pl.when(closed).then(won),
        closed_at=pl.when(closed).then(closed_at),
        renewal=pl.col("renewal").fill_null(kind.str.replace_all("_", " ").str.contains(_RENEWAL)),
    ).with_columns(not_before("closed_at", "created_at"))


def with_contacts(deals: pl.DataFrame, links: pl.DataFrame, leads: pl.DataFrame) -> pl.DataFrame:
    """A row for each contact that a deal, a person or a table of links names."""
    links = links.filter(~pl.col("deleted").fill_null(False))
    named = pl.concat(
        [
            links.select("opportunity_id", "lead_id"),
            deals.select("opportunity_id", lead_id=listed_ids("lead_ids")).explode("lead_id"),
            leads.drop_nulls("opportunity_ids")
            .select(opportunity_id=listed_ids("opportunity_ids"), lead_id="lead_id")
            .explode("opportunity_id"),
        ]
    ).drop_nulls()
    buyers = links.drop_nulls(["opportunity_id", "account_id"]).sort("account_id")
    buyers = buyers.unique("opportunity_id", keep="first")
    buyer = pl.col("opportunity_id").replace_strict(
        buyers["opportunity_id"], buyers["account_id"], default=None
    )
    deals = deals.with_columns(pl.col("account_id").fill_null(buyer))
    once = deals.drop("lead_id").unique("opportunity_id", keep="last", maintain_order=True)
    more = once.join(named.sort("lead_id"), on="opportunity_id", maintain_order="left_right")
    return pl.concat([deals, more[deals.columns]])


def with_known_parties(deals: pl.DataFrame, leads: Records, accounts: Records) -> pl.DataFrame:
    """Each known contact once. A deal with none keeps one row, for its account."""
    lead_id, deal = pl.col("lead_id"), pl.col("opportunity_id")
    deals = deals.with_columns(
        lead_id=pl.when(lead_id.is_in(leads.rows["lead_id"].implode())).then(lead_id),
        account_id=accounts.current(pl.col("account_id")),
    )
    is_needed = lead_id.is_not_null() | lead_id.is_null().all().over(deal)
    return deals.filter(deal.is_null() | (is_needed & pl.struct(deal, lead_id).is_first_distinct()))


def deals_from_stages(leads: pl.DataFrame) -> pl.DataFrame:
    """With no deals to go by, the dates on which people became opportunities and customers."""
    if not leads["customer_at"].count():
        return pl.DataFrame()
    return leads.drop_nulls("converted_at").select(
        "lead_id",
        "account_id",
        created_at="converted_at",
        closed_at="customer_at",
        won=pl.when(pl.col("customer_at").is_not_null()).then(True),
        renewal=False,
    )
