"""Pardot (Account Engagement): exports and warehouse tables."""

from functools import partial

import polars as pl

from lead_assets.crm.mapping import ImportRules, Layout
from lead_assets.crm.systems import common

SYSTEM = "Pardot"
_layout = partial(
    Layout,
    SYSTEM,
    withheld={
        "another tool's score": r"^grade$",
        "only set once a prospect is handed to sales": r"^(crm|salesforce|prospectaccount|userid$)",
    },
)

_RECORD = {"created_at": "created_at|Created Date", "modified_at": "updated_at|Updated Date"}

# Codes that are left out record a deal, an error or a preference, and are not engagement.
_CODES = {
    "1": "web_click",
    "2": "page_view",
    "4": "form_submit",
    "5": "page_view",
    "6": common.EMAIL_SENT,
    "7": "site_search",
    "11": common.EMAIL_OPEN,
    "12": common.UNSUBSCRIBE,
    "13": "email_bounce",
    "14": common.SPAM_COMPLAINT,
    "17": common.EMAIL_CLICK,
    "20": "page_view",
    "21": "web_click",
    "22": "chat",
    "23": "webinar_invitation",
    "24": "webinar_attended",
    "25": "webinar_registered",
    "26": "social_click",
    "27": "video_view",
    "28": "event_registered",
    "29": "event_attended",
    "30": "form_submit",
    "31": "support_request",
    "32": "support_request",
    "33": "support_request",
    "34": "video_view_completed",
    "35": common.UNSUBSCRIBE,
    "36": "email_bounce",
}


def _activity(rows: pl.DataFrame) -> pl.DataFrame:
    code, about = pl.col("type").str.strip_suffix(".0"), pl.col("about").str.to_lowercase()
    in_email = about.str.starts_with("email") | pl.col("mailing").is_not_null()
    kind = (
        pl.when((code == "1") & in_email)
        .then(pl.lit(common.EMAIL_CLICK))
        .when((code == "2") & (about == "file"))
        .then(pl.lit("download"))
        .otherwise(code.replace_strict(_CODES, default=None))
    )
    return rows.with_columns(type=kind)


def _opportunity(rows: pl.DataFrame) -> pl.DataFrame:
    status = pl.col("status").str.to_lowercase()
    return rows.with_columns(won=status == "won", closed=status.is_in(["won", "lost"]))


PROSPECTS = _layout(
    "prospects",
    "leads",
    {
        "lead_id": "id|Prospect Id",
        "email": "email",
        "company": "company",
        "website": "website",
        "title": "job_title",
        "industry": "industry",
        "employees": "employees",
        "revenue": "annual_revenue",
        "country": "country",
        "city": "city",
        "source": "source",
        "email_opt_out": "opted_out|is_do_not_email|Do Not Email",
        "do_not_call": "is_do_not_call|Do Not Call",
        "crm_score": "score",
        "synced_lead_id": "crm_lead_fid|salesforceLeadId",
        "synced_contact_id": "crm_contact_fid|salesforceContactId",
        **_RECORD,
    },
    needs=("lead_id", "email"),
    marks="Prospect Id|crm_lead_fid|crm_contact_fid|is_do_not_email|prospect_account_id",
    file_names="pardot",
    is_plain=True,
    derive=common.with_salesforce_links,
)

LAYOUTS = [
    PROSPECTS,
    _layout(
        "visitor activities",
        "activities",
        {
            "activity_id": "id",
            "lead_id": "prospect_id",
            "occurred_at": "created_at",
            "type": "type",
            "about": "type_name",
            "asset": "details",
            "mailing": "list_email_id|email_template_id|email_id",
        },
        needs=("lead_id", "occurred_at", "type"),
        marks="type_name|visitor_id|list_email_id",
        derive=_activity,
    ),
    _layout(
        "opportunities",
        "opportunities",
        {
            "opportunity_id": "id",
            "amount": "value",
            "status": "status",
            "closed_at": "closed_at",
            "deal_type": "type",
            "deal_name": "name",
            **_RECORD,
        },
        needs=("opportunity_id", "created_at", "status", "amount"),
        marks="closed_at|stage",
        derive=_opportunity,
    ),
    _layout(
        "opportunity prospects",
        "deal_links",
        {"opportunity_id": "opportunity_id", "lead_id": "prospect_id"},
        needs=("opportunity_id", "lead_id"),
        marks="prospect_id",
    ),
    _layout("visitors", None, {}, marks="campaign_parameter|medium_parameter"),
    _layout("campaigns", None, {"id": "id", "cost": "cost"}, needs=("id", "cost"), marks="name"),
]

IMPORTS = [
    ImportRules(PROSPECTS, "prospect_id", r"^\d+$", no_text=None, no_number=None, max_megabytes=10)
]
