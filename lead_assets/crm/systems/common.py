"""What the mappings of several systems share."""

import polars as pl

from lead_assets.months import utc_now

# The activity types that the rest of the reader acts on.
EMAIL_SENT = "email_sent"
EMAIL_OPEN = "email_open"
EMAIL_CLICK = "email_click"
UNSUBSCRIBE = "unsubscribe"
SPAM_COMPLAINT = "spam_complaint"

# How CRMs and their loaders mark a record as deleted, or a version as past, in any table.
LOADERS = {
    "deleted": "IsDeleted|Deleted|_fivetran_deleted|dbt_is_deleted|__hevo__marked_deleted",
    "deleted_at": "deleted_at|_ab_cdc_deleted_at|_sdc_deleted_at",
    "is_current": "_fivetran_active",
    "version_at": "_fivetran_start|dbt_valid_from|_dlt_valid_from",
    "superseded_at": "_fivetran_end|dbt_valid_to|_dlt_valid_to",
}


def with_loaders_marks(rows: pl.DataFrame, *, has_ends: bool) -> pl.DataFrame:
    """Marks that are times, as the flags that they amount to."""
    is_current = pl.when(has_ends).then((pl.col("superseded_at") > utc_now()).fill_null(True))
    return rows.with_columns(
        deleted=pl.col("deleted").fill_null(False) | pl.col("deleted_at").is_not_null(),
        is_current=pl.coalesce("is_current", is_current),
    )


def with_salesforce_links(rows: pl.DataFrame) -> pl.DataFrame:
    ids = pl.concat_str("synced_lead_id", "synced_contact_id", separator=";", ignore_nulls=True)
    return rows.with_columns(same_as=pl.when(ids != "").then(ids))
