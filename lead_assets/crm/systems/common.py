"""What the mappings of several systems share."""

import polars as pl

# The activity types that the rest of the reader acts on.
EMAIL_SENT = "email_sent"
EMAIL_OPEN = "email_open"
EMAIL_CLICK = "email_click"
UNSUBSCRIBE = "unsubscribe"
SPAM_COMPLAINT = "spam_complaint"

DELETED = "IsDeleted|Deleted|_fivetran_deleted|archived"
# Fivetran's history mode keeps every version of a record, and flags the present one.
VERSION = {"deleted": DELETED, "is_current": "_fivetran_active"}

_GAVE_UP = r"(?i)\b(un|dis|not )qualified|not converted|\b(junk|spam|dead|rejected|bad data)\b"


def with_disqualification(rows: pl.DataFrame) -> pl.DataFrame:
    """A status has no date. The record's last change is the latest that it can have been set."""
    gave_up = pl.col("status").str.contains(_GAVE_UP) & ~pl.col("converted").fill_null(False)
    exported_at = pl.max_horizontal(pl.col("created_at").max(), pl.col("converted_at").max())
    at = pl.when(gave_up).then(pl.coalesce("modified_at", exported_at))
    return rows.with_columns(pl.col("disqualified_at").fill_null(at))


def with_salesforce_links(rows: pl.DataFrame) -> pl.DataFrame:
    ids = pl.concat_str("synced_lead_id", "synced_contact_id", separator=";", ignore_nulls=True)
    return rows.with_columns(same_as=pl.when(ids != "").then(ids))
