"""The two lists that sales works from: every lead and every account, best first."""

from datetime import datetime

import polars as pl

from lead_assets.schema import NUMBER, TEXT, TIME, Schema

_COLUMNS = {
    "account_key": (TEXT, "The buying group"),
    "company": (TEXT, "The canonical company name"),
    "status": (TEXT, "`scored`, or why not"),
    "account_status": (TEXT, "`prospect`, `open_deal` or `customer`"),
    "probability": (NUMBER, "The chance to convert within the horizon; blank in a cold start"),
    "score": (pl.Int64(), "From 0 to 100"),
    "tier": (TEXT, "How much attention the team can give"),
    "reason_1": (TEXT, "The strongest reason for the score"),
    "reason_2": (TEXT, "The second"),
    "reason_3": (TEXT, "The third"),
    "next_action": (TEXT, "What to do next"),
    "best_channel": (TEXT, "Where a message is likeliest to be clicked"),
    "model": (TEXT, "The entrant that gave the score"),
    "as_of": (TIME, "The score knows what happened before this"),
    "fit_score": (pl.Int64(), "How well they match those who convert, from 0 to 100"),
    "engagement_score": (pl.Int64(), "How promising their activity is, from 0 to 100"),
}

RANKED_LEADS = Schema(
    {
        "lead_id": (TEXT, "The CRM's record"),
        **_COLUMNS,
        "person_id": (TEXT, "Shared by the records of one person, which share a score"),
    },
    key=("lead_id",),
)

RANKED_ACCOUNTS = Schema(_COLUMNS, key=("account_key",))


def rank_leads(
    people: pl.DataFrame,
    account_groups: pl.DataFrame,
    statuses: pl.DataFrame,
    findings: list[pl.DataFrame],
    as_of: datetime,
) -> pl.DataFrame:
    """One row for each lead record. `findings` are scores and advice, keyed by `subject_id`."""
    rows = (
        people.select("person_id", "status", lead_id="lead_ids")
        .join(account_groups.select("person_id", "account_key", "company"), on="person_id")
        .explode("lead_id")
    )
    return _rank(rows, "person_id", RANKED_LEADS, statuses, findings, as_of)


def rank_accounts(
    people: pl.DataFrame,
    account_groups: pl.DataFrame,
    profiles: pl.DataFrame,
    statuses: pl.DataFrame,
    findings: list[pl.DataFrame],
    as_of: datetime,
) -> pl.DataFrame:
    """One row for each account. It converts with its first member, and is open while any is."""
    member = pl.col("status")
    status = (
        pl.when((member == "converted").any() | pl.col("converted").any())
        .then(pl.lit("converted"))
        .when((member == "scored").any())
        .then(pl.lit("scored"))
        .otherwise(member.min().fill_null("no_contacts"))
    )
    rows = (
        account_groups.select("person_id", "account_key")
        .join(people.select("person_id", "status", "converted"), on="person_id", how="left")
        .group_by("account_key")
        .agg(status=status)
        .join(profiles.select("account_key", "company"), on="account_key", how="left")
    )
    return _rank(rows, "account_key", RANKED_ACCOUNTS, statuses, findings, as_of)


def _rank(
    rows: pl.DataFrame,
    subject: str,
    schema: Schema,
    statuses: pl.DataFrame,
    findings: list[pl.DataFrame],
    as_of: datetime,
) -> pl.DataFrame:
    rows = rows.join(statuses, on="account_key", how="left")
    scored = pl.when(pl.col("status") == "scored").then(subject)
    rows = rows.with_columns(subject_id=scored, as_of=pl.lit(as_of))
    for finding in findings:
        rows = rows.join(finding, on="subject_id", how="left", validate="m:1")
    rows = rows.sort(
        "probability", "score", *schema.key, descending=[True, True, False], nulls_last=True
    )
    return schema.conform(
        rows.with_columns(pl.col("^(fit_|engagement_)?score$").cast(NUMBER).round())
    ).select(schema.columns.keys())
