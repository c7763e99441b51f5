"""Files in our own format, or brought to it by `columns:` in org.yaml."""

import polars as pl

from lead_assets.crm import tables
from lead_assets.crm.mapping import Layout
from lead_assets.crm.staging import OPT_OUTS
from lead_assets.schema import Schema

SYSTEM = "native"
# A file with such a name is a log, whatever headers it has.
LOG_NAMES = "activit|event|message|opportunit|deal|history"


# A header of this name is not enough for these.
_BY_CONTENT = ("lost_reason", "direction")


def _columns(schema: Schema, **other_headers: str) -> dict[str, str]:
    names = dict.fromkeys([*schema.columns, "modified_at", *other_headers])
    names.pop("crm_object", None)
    return {name: f"{name}|{other_headers.get(name, '')}" for name in names} | {
        name: "" for name in names if name in _BY_CONTENT
    }


def _activities(rows: pl.DataFrame) -> pl.DataFrame:
    """`inbound call` is the buyer's, and `outbound call` is ours."""
    way = pl.col("direction").str.to_lowercase()
    return (
        rows.with_columns(type=pl.coalesce(way + " " + pl.col("type"), "type"))
        if rows["direction"].count()
        else rows
    )


def _opportunities(rows: pl.DataFrame) -> pl.DataFrame:
    dated = pl.when(pl.col("won_at").is_not_null()).then(True).when(pl.col("lost_at").is_not_null())
    rows = rows.with_columns(
        won=pl.coalesce("won", dated.then(False)),
        closed_at=pl.coalesce("closed_at", "won_at", "lost_at"),
    )
    won, has_close = pl.col("won"), pl.col("closed_at").is_not_null()
    # Where losses are written out, a blank `won` is an open deal with an expected close date.
    by_date = has_close & (won.is_not_null() | (won.all() & pl.col("stage").is_null()))
    ended = pl.any_horizontal(by_date, pl.col("stage_is") != "open").fill_null(False)
    return rows.with_columns(closed=won.fill_null(False) | pl.col("closed").fill_null(ended))


_MODIFIED = "updated_at|modified_on|modified_time|last_modified_date"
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
            modified_at=_MODIFIED,
            status="lead_status|stage|lead_stage|lifecycle_stage",
            status_at="",
            lost_reason="",
            disqualified="is_disqualified",
            opportunity_id="converted_opportunity_id",
            conversion_id="",
            other_emails="secondary_email|additional_emails",
            email="email_address",
            company="company_name|account_name",
            title="job_title",
            source="lead_source",
            crm_score="lead_score",
            **_SIZES,
        ),
        marks="lead_id|email|email_address|converted|converted_at",
        unless="occurred_at|sent_at|old_value",
        file_names="lead",
    ),
    Layout(
        SYSTEM,
        "accounts",
        "accounts",
        _columns(
            tables.ACCOUNTS,
            account_id="id",
            people_status="",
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
        _columns(tables.ACTIVITIES, activity_id="id", email="", type="activity_type", direction=""),
        needs=("lead_id|account_id|email", "occurred_at", "type"),
        marks="occurred_at",
        file_names="activit|event",
        derive=_activities,
    ),
    Layout(
        SYSTEM,
        "opportunities",
        "opportunities",
        _columns(
            tables.OPPORTUNITIES,
            opportunity_id="id",
            email="",
            deal_type="type",
            stage="status|deal_stage|deal_status",
            closed="is_closed",
            won="is_won",
            won_at="",
            lost_at="",
        ),
        # With these, the headers alone tell. Its content may also show a file to hold deals.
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

# No header marks these two. A file is one because org.yaml or its name says so.
_PERSON = {"lead_id": "lead_id", "email": "email|email_address"}
_LISTS = [
    Layout(
        SYSTEM,
        "conversions",
        "conversions",
        _PERSON | {name: name for name in ("converted_at", "converted", "conversion_id")},
        needs=("lead_id|email|conversion_id",),
    ),
    Layout(
        SYSTEM,
        "opt_outs",
        "opt_outs",
        _PERSON | {name: name for name in (*OPT_OUTS, "phone", "channel", "permitted")},
        needs=("lead_id|email|phone",),
    ),
]

BY_TABLE = {layout.name: layout for layout in (*LAYOUTS, *_LISTS)}
