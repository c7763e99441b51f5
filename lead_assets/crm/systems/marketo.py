"""Marketo: bulk extracts and warehouse tables."""

from functools import partial

import polars as pl

from lead_assets.crm.mapping import ImportRules, Layout
from lead_assets.crm.systems import common

SYSTEM = "Marketo"
_layout = partial(
    Layout,
    SYSTEM,
    withheld={
        "another tool's score": r"^(relative(score|urgency)|urgency|priority)$",
        "only set once a lead is handed to sales": r"^sfdc",
    },
)

# Marketo's other codes are record keeping, outcomes or hand-offs, and are not engagement.
_CODES = {
    "1": "page_view",
    "2": "form_submit",
    "3": "web_click",
    "6": common.EMAIL_SENT,
    "8": "email_bounce",
    "9": common.UNSUBSCRIBE,
    "10": common.EMAIL_OPEN,
    "11": common.EMAIL_CLICK,
    "39": "sales_email",
    "40": "sales_email_open",
    "41": "sales_email_click",
    "45": "sales_email_reply",
    "48": "email_bounce",
}
_PROGRAM_STATUS, _MERGE, _DELETE = "104", "32", "37"
# An org's own activity types are numbered from here.
_FIRST_CUSTOM_CODE = 100_000


def _attribute(name: str) -> pl.Expr:
    return (
        pl.col("attributes")
        .str.extract(rf'"{name}"\s*:\s*("[^"]*"|\[[^\]]*\]|\w+)')
        .str.strip_chars('"')
    )


def _activity(rows: pl.DataFrame) -> pl.DataFrame:
    code = pl.col("type").str.strip_suffix(".0")
    kind = (
        pl.when(code == _PROGRAM_STATUS)
        .then("Program: " + pl.coalesce("new_status", _attribute("New Status")))
        .when(code.cast(pl.Int64, strict=False) >= _FIRST_CUSTOM_CODE)
        .then("custom_" + code)
        .otherwise(code.replace_strict(_CODES, default=None))
    )
    return rows.with_columns(
        type=kind,
        done=~pl.col("result").str.to_lowercase().is_in(["skipped", "failed"]),
        by_machine=pl.col("by_machine")
        | (_attribute("(?:Is )?Bot Activity").str.to_lowercase() == "true"),
        user_agent=pl.coalesce("user_agent", _attribute("User Agent")),
        merged_ids=pl.when(code == _MERGE).then(pl.coalesce("merged_ids", _attribute("Merge IDs"))),
        deletes_lead=code == _DELETE,
    )


LEADS = _layout(
    "leads",
    "leads",
    {
        "lead_id": "id|Marketo ID",
        "email": "email|Email Address",
        "created_at": "createdAt|Created",
        "modified_at": "updatedAt|Updated",
        "company": "company|Company Name",
        "website": "website",
        "title": "title|Job Title",
        "industry": "industry",
        "employees": "numberOfEmployees|Num Employees",
        "revenue": "annualRevenue",
        "country": "country|inferredCountry",
        "city": "city",
        "source": "leadSource|Person Source",
        "status": "leadStatus|Person Status",
        "email_opt_out": "unsubscribed|emailInvalid|marketingSuspended|blackListed",
        "do_not_call": "doNotCall",
        "crm_score": "leadScore|Person Score",
        "synced_lead_id": "sfdcLeadId",
        "synced_contact_id": "sfdcContactId",
        "deleted": "isAnonymous",
    },
    needs=("lead_id", "email", "created_at"),
    marks="sfdcLeadId|sfdcContactId|inferredCompany|inferredCountry|emailInvalid|Person Score",
    file_names="marketo",
    is_plain=True,
    derive=common.with_salesforce_links,
)

_ACTIVITY = {
    "activity_id": "marketoGUID|id",
    "lead_id": "leadId",
    "occurred_at": "activityDate",
    "type": "activityTypeId",
    "asset": "primaryAttributeValue",
    "mailing": "primaryAttributeValueId",
    "attributes": "attributes",
    "result": "actionResult",
    "new_status": "new_status",
    "user_agent": "user_agent",
    "by_machine": "bot_activity|is_bot_activity",
    "merged_ids": "merge_ids",
}

LAYOUTS = [
    LEADS,
    _layout(
        "activities",
        "activities",
        _ACTIVITY,
        needs=("lead_id", "occurred_at", "type"),
        marks="activityTypeId",
        derive=_activity,
    ),
    _layout(
        # Its rows' type is not always the one that the API gives a deletion.
        "deleted leads",
        "activities",
        _ACTIVITY,
        needs=("lead_id", "occurred_at", "type"),
        file_names="delete_?lead",
        derive=lambda rows: _activity(rows).with_columns(
            type=pl.lit(None, pl.String), deletes_lead=True
        ),
    ),
    _layout(
        "opportunities",
        "opportunities",
        {
            "opportunity_id": "externalOpportunityId|id|marketoGUID",
            "created_at": "externalCreatedDate|createdAt",
            "modified_at": "updatedAt",
            "closed_at": "closeDate",
            "closed": "isClosed",
            "won": "isWon",
            "stage": "stage",
            "amount": "amount",
            "deal_type": "type",
            "deal_name": "name",
        },
        needs=("opportunity_id", "created_at", "won|stage"),
        marks="externalOpportunityId|marketoGUID",
    ),
    _layout(
        "opportunity roles",
        "deal_links",
        {
            "opportunity_id": "externalOpportunityId|opportunityId",
            "lead_id": "leadId",
            "role": "role",
            "link_id": "marketoGUID",
            "modified_at": "updatedAt",
        },
        needs=("opportunity_id", "lead_id"),
        marks="externalOpportunityId|role",
    ),
    _layout("programs or campaigns", None, {}, marks="workspace|workspace_name", unless="email"),
]

IMPORTS = [ImportRules(LEADS, "id", r"^\d+$", no_text="NULL", no_number="NULL", max_megabytes=10)]
