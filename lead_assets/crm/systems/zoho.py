"""Zoho CRM: exports of its modules."""

from functools import partial

import polars as pl

from lead_assets.crm.mapping import Layout

SYSTEM = "Zoho"
_layout = partial(
    Layout,
    SYSTEM,
    withheld={
        "Zoho's bookkeeping": r"^((created|modified)by|layout|changelogtime|locked)",
        "a record of the outcome": r"^converted|^leadconversiontime",
    },
)

_RECORD = {"created_at": "Created Time", "modified_at": "Modified Time"}
_SIZE = {
    "website": "Website",
    "industry": "Industry",
    "employees": "No. of Employees|Employees",
    "revenue": "Annual Revenue",
}
_PERSON = {
    "email": "Email",
    "other_emails": "Secondary Email",
    "title": "Title|Designation",
    "source": "Lead Source",
    "email_opt_out": "Email Opt Out",
    **_RECORD,
}
_PARTY = {"activity_id": "Record Id", "lead_id": "Contact Name.id|Related To.id", **_RECORD}


def _task(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.with_columns(type=pl.lit("Task"), done=pl.col("occurred_at").is_not_null())


def _call(rows: pl.DataFrame) -> pl.DataFrame:
    is_inbound = pl.col("direction").str.to_lowercase() == "inbound"
    kind = pl.when(is_inbound).then(pl.lit("Inbound call")).otherwise(pl.lit("Call"))
    return rows.with_columns(type=kind, scheduled=True)


LAYOUTS = [
    _layout(
        "leads",
        "leads",
        {
            "lead_id": "Record Id",
            "company": "Company",
            "country": "Country",
            "city": "City",
            "status": "Lead Status",
            "converted": "Is Converted",
            "converted_at": "Converted Date Time",
            "converted_to": "Converted Contact.id",
            "account_id": "Converted Account.id",
            "opportunity_ids": "Converted Deal.id",
            **_SIZE,
            **_PERSON,
        },
        needs=("lead_id", "company|status|converted"),
        marks="Record Id+Created Time",
        derive=lambda rows: rows.with_columns(account_from_conversion=True),
        role="lead",
    ),
    _layout(
        "contacts",
        "leads",
        {
            "lead_id": "Record Id",
            "account_id": "Account Name.id",
            "company": "Account Name",
            "country": "Mailing Country",
            "city": "Mailing City",
            **_PERSON,
        },
        needs=("lead_id", "email"),
        marks="Record Id+Created Time+Account Name.id|Record Id+Created Time+Contact Owner",
        role="contact",
    ),
    _layout(
        "accounts",
        "accounts",
        {
            "account_id": "Record Id",
            "name": "Account Name",
            "country": "Billing Country",
            "city": "Billing City",
            **_SIZE,
            **_RECORD,
        },
        needs=("account_id", "name"),
        marks="Record Id+Created Time",
        unless="Account Name.id|Deal Name|Last Name|Subject",
    ),
    _layout(
        "deals",
        "opportunities",
        {
            "opportunity_id": "Record Id",
            "deal_name": "Deal Name",
            "deal_type": "Type",
            "stage": "Stage",
            "amount": "Amount",
            "closed_at": "Closing Date",
            "account_id": "Account Name.id",
            "lead_id": "Contact Name.id",
            **_RECORD,
        },
        needs=("opportunity_id", "stage"),
        marks="Record Id+Closing Date",
    ),
    _layout(
        "calls",
        "activities",
        {**_PARTY, "occurred_at": "Call Start Time", "direction": "Call Type"},
        needs=("lead_id", "occurred_at"),
        marks="Call Start Time",
        derive=_call,
    ),
    _layout(
        "tasks",
        "activities",
        {**_PARTY, "occurred_at": "Closed Time"},
        needs=("lead_id", "occurred_at"),
        marks="Closed Time+Subject",
        derive=_task,
    ),
]
