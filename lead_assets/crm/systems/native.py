"""Files in our own format, or brought to it by `columns:` in org.yaml."""

import polars as pl

from lead_assets.crm import tables
from lead_assets.crm.mapping import Layout
from lead_assets.schema import Schema

SYSTEM = "native"
# A file with such a name is a log, whatever headers it has.
LOG_NAMES = "activit|event|message|opportunit|deal|history"


def _columns(schema: Schema, **other_headers: str) -> dict[str, str]:
    names = dict.fromkeys([*schema.columns, "modified_at", *other_headers])
    names.pop("crm_object", None)
    return {name: f"{name}|{other_headers.get(name, '')}" for name in names}


def _opportunities(rows: pl.DataFrame) -> pl.DataFrame:
    won, has_close = pl.col("won"), pl.col("closed_at").is_not_null()
    # Where losses are written out, a blank `won` is an open deal with an expected close date.
    return rows.with_columns(
        closed=won.fill_null(False) | has_close & (won.is_not_null() | won.all())
    )


_SIZES = {"employees": "number_of_employees|employee_count|headcount", "revenue": "annual_revenue"}

LAYOUTS = [
    Layout(
        SYSTEM,
        "leads",
        "leads",
        _columns(
            tables.LEADS,
            lead_id="id",
            created_at="created_date|create_date",
            converted_at="converted_date",
            converted="is_converted",
            modified_at="updated_at",
            email_opt_out="unsubscribed|opted_out|do_not_email",
            email="email_address",
            company="company_name",
            title="job_title",
            source="lead_source",
            crm_score="lead_score",
            deleted="is_deleted|_fivetran_deleted",
            **_SIZES,
        ),
        marks="lead_id|email|email_address|converted|converted_at",
        unless="occurred_at|sent_at",
        file_names="lead",
    ),
    Layout(
        SYSTEM,
        "accounts",
        "accounts",
        _columns(
            tables.ACCOUNTS,
            account_id="id",
            name="account_name|company|company_name",
            website="domain",
            **_SIZES,
        ),
        needs=("account_id",),
        marks="account_id",
        unless="lead_id|converted|converted_at|occurred_at",
        file_names="account|compan",
    ),
    Layout(
        SYSTEM,
        "activities",
        "activities",
        _columns(tables.ACTIVITIES, activity_id="id", email="", type="activity_type"),
        needs=("lead_id|account_id|email", "occurred_at", "type"),
        marks="occurred_at",
        file_names="activit|event",
    ),
    Layout(
        SYSTEM,
        "opportunities",
        "opportunities",
        _columns(tables.OPPORTUNITIES, opportunity_id="id", email="", deal_type="type"),
        needs=("lead_id|account_id|email", "created_at"),
        marks="opportunity_id|closed_at|won",
        unless="converted|converted_at",
        file_names="opportunit|deal",
        derive=_opportunities,
    ),
    Layout(
        SYSTEM,
        "messages",
        "messages",
        _columns(tables.MESSAGES, email=""),
        needs=("lead_id|email", "sent_at", "channel"),
        marks="sent_at",
        file_names="message",
    ),
    Layout(
        SYSTEM,
        "company_reference",
        "company_reference",
        _columns(tables.COMPANY_REFERENCE, name="company|company_name", website="domain", **_SIZES),
        needs=("name|website", "employees|revenue"),
        marks="name|company|company_name|website|domain",
        unless="lead_id|account_id|email|created_at|converted|converted_at",
        file_names="reference|compan",
    ),
]
