"""Pipedrive: exports of its lists. A link may be a name, which is then looked up."""

import polars as pl

from lead_assets.crm.mapping import Layout

SYSTEM = "Pipedrive"

_TOTALS = {
    "a record of the outcome": r"^(open|won|lost|closed)deals$",
    "a running total": r"activit|^emailmessagescount$|^last",
}
_CONTACT = "Contact person ID|Contact person"
_ORGANIZATION = "Organization ID|Organization"

LAYOUTS = [
    Layout(
        SYSTEM,
        "people",
        "leads",
        {
            "lead_id": "ID",
            "email": "Email|Email - Work|Email - Home|Email - Other",
            "company": "Organization",
            "account_id": "Organization ID",
            "title": "Job title",
            "created_at": "Person created|Creation date",
            "modified_at": "Update time",
        },
        header_prefixes=("person - ",),
        unless="Deal - Status|Deal - Title|Activity - Type",
        withheld=_TOTALS,
    ),
    Layout(
        SYSTEM,
        "organizations",
        "accounts",
        {
            "account_id": "ID",
            "name": "Name",
            "website": "Website",
            "created_at": "Organization created|Creation date",
            "modified_at": "Update time",
        },
        needs=("account_id", "name"),
        header_prefixes=("organization - ",),
        unless="Deal - Status|Deal - Title|Activity - Type|Person - Name",
        withheld=_TOTALS,
    ),
    Layout(
        SYSTEM,
        "deals",
        "opportunities",
        {
            "opportunity_id": "ID",
            "deal_name": "Title",
            "amount": "Value",
            "stage": "Status",
            "created_at": "Deal created",
            "closed_at": "Won time|Lost time",
            "modified_at": "Update time",
            "lead_id": f"Person - ID|{_CONTACT}",
            "account_id": _ORGANIZATION,
        },
        needs=("stage",),
        header_prefixes=("deal - ",),
        derive=lambda rows: rows.with_columns(
            deleted=pl.col("deleted") | (pl.col("stage").str.to_lowercase() == "deleted")
        ),
    ),
    Layout(
        SYSTEM,
        "activities",
        "activities",
        {
            "activity_id": "ID",
            "type": "Type",
            "occurred_at": "Marked as done time|Due date",
            "state": "Done",
            "lead_id": _CONTACT,
        },
        needs=("lead_id", "type", "occurred_at"),
        header_prefixes=("activity - ",),
        derive=lambda rows: rows.with_columns(
            done=pl.col("state").str.contains("(?i)^(done|true|yes|1)$"), scheduled=True
        ),
    ),
]
