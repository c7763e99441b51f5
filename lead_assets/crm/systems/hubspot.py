"""HubSpot: exports from its pages, and warehouse tables."""

from functools import partial

import polars as pl

from lead_assets.crm.cells.stages import stages_of
from lead_assets.crm.ids import listed_ids
from lead_assets.crm.mapping import ImportRules, Layout
from lead_assets.crm.systems import common

SYSTEM = "HubSpot"
_layout = partial(
    Layout,
    SYSTEM,
    header_prefixes=("property_", "properties_", "properties."),
    withheld={
        "another tool's score": r"likelihoodtoclose|contactpriority|predictive|^hs.*score",
        "a record of the outcome": (
            r"^(hs(v2)?)?date(entered|exited)|^becamea|^timetomove|^(hs)?lifecyclestage.+date$"
            r"|closedate|daystoclose|associateddeals|recentdeal|totalrevenue|closedorder"
        ),
        "a link to another record": r"^associated|ids$|^billingcontact|^contactsigner",
    },
)

_RECORD = {
    "created_at": "Create Date|createdAt",
    "modified_at": "Last Modified Date|hs_lastmodifieddate|updatedAt",
    "deleted": "archived",
}
# Other CRMs have a Record ID too.
_MARKS = "Record ID+Create Date"
_PROFILE = {
    "country": "Country/Region|country|Country/Region Code|IP Country",
    "city": "City",
    "industry": "Industry",
    "employees": "Number of Employees|numemployees|Company size",
    "revenue": "Annual Revenue",
}
_COMPANY_IDS = (
    "Primary Associated Company ID|Associated Company IDs (Primary)|associatedcompanyid"
    "|Associated Company IDs|Record ID - Company|companies|associations.companies.results.id"
)
_FIRST_COMPANY = listed_ids("account_id").list.first()
_EMAIL_EVENTS = {
    "SENT": common.EMAIL_SENT,
    "OPEN": common.EMAIL_OPEN,
    "CLICK": common.EMAIL_CLICK,
    "BOUNCE": "email_bounce",
    "FORWARD": "email_forward_click",
    "SPAMREPORT": common.SPAM_COMPLAINT,
}


def _entered(stage: str, article: str) -> str:
    return (
        f'Date entered "{stage} (Lifecycle Stage Pipeline)"|Became {article} {stage} Date'
        f"|hs_v2_date_entered_{stage}|hs_date_entered_{stage}|hs_lifecyclestage_{stage}_date"
    )


def _contact(rows: pl.DataFrame) -> pl.DataFrame:
    """A contact converts on reaching the Opportunity stage, or any after it."""
    converted_at = pl.min_horizontal("converted_at", "first_deal_at", "customer_at")
    has_arrived = pl.col("lifecycle").str.contains("(?i)^(opportunity|customer|evangelist)$")
    rows = rows.with_columns(
        account_id=_FIRST_COMPANY,
        converted_at=converted_at,
        converted=pl.any_horizontal(converted_at.is_not_null(), has_arrived, "converted").fill_null(
            False
        ),
    )
    return common.with_salesforce_links(rows)


def _email_event(rows: pl.DataFrame) -> pl.DataFrame:
    kind = pl.col("type").str.to_uppercase().replace_strict(_EMAIL_EVENTS, default=None)
    return rows.with_columns(type=kind, mailing=pl.coalesce("campaign_id", "asset"))


def _stage(rows: pl.DataFrame) -> pl.DataFrame:
    probability = pl.col("probability")
    by_label = pl.col("label").replace_strict(
        stages_of(rows["label"].drop_nulls(), {}), default=None, return_dtype=pl.String
    )
    closed = pl.col("closed").fill_null(probability.is_in([0.0, 1.0]))
    return rows.with_columns(closed, won=closed & pl.coalesce(probability == 1, by_label == "won"))


def _engagement(rows: pl.DataFrame) -> pl.DataFrame:
    undone = "(?i)not.?started|in.?progress|waiting|deferred|scheduled|cancel|no.?show"
    return rows.with_columns(
        pl.col("type").str.to_lowercase(), done=~pl.col("progress").str.contains(undone)
    )


CONTACTS = _layout(
    "contacts",
    "leads",
    {
        "lead_id": "Record ID - Contact|Record ID|id|Contact ID|vid",
        "email": "Email",
        "other_emails": "Additional email addresses|hs_additional_emails",
        "last_name": "Last Name",
        "company": "Company Name|company",
        "website": "Website URL|website",
        "account_id": _COMPANY_IDS,
        "title": "Job Title",
        "source": "Original Traffic Source|Original Source|hs_analytics_source",
        "converted_at": _entered("Opportunity", "an"),
        "first_deal_at": "First Deal Created Date",
        "customer_at": _entered("Customer", "a"),
        "lifecycle": "Lifecycle Stage",
        "status": "Lead Status|hs_lead_status",
        "email_opt_out": "Unsubscribed from all email|hs_email_optout|hs_email_bad_address",
        "crm_score": "HubSpot Score|Likelihood to close|hs_predictivecontactscore_v2",
        "merged_ids": "Merged Contact IDs|hs_merged_object_ids",
        "opportunity_ids": "Associated Deal IDs|deals",
        "synced_lead_id": "Salesforce Lead ID",
        "synced_contact_id": "Salesforce Contact ID",
        **_PROFILE,
        **_RECORD,
    },
    needs=("lead_id", "email|last_name"),
    marks=f"{_MARKS}|Record ID - Contact|Record ID+Lifecycle Stage",
    unless="Deal Stage|Conversion Page",
    derive=_contact,
)
COMPANIES = _layout(
    "companies",
    "accounts",
    {
        "account_id": "Record ID - Company|Record ID|id|Company ID",
        "name": "Company name|name",
        "website": "Company Domain Name|domain|Website URL|website",
        "merged_ids": "Merged Company IDs|hs_merged_object_ids",
        **_PROFILE,
        **_RECORD,
    },
    needs=("account_id", "name|website"),
    marks=f"{_MARKS}|Record ID - Company|Company Domain Name",
    unless="Email|Last Name|Deal Name|Deal Stage|price",
)

LAYOUTS = [
    CONTACTS,
    COMPANIES,
    _layout(
        "deals",
        "opportunities",
        {
            "opportunity_id": "Record ID - Deal|Record ID|deal_id|id",
            "deal_name": "Deal Name",
            "stage": "Deal Stage|deal_pipeline_stage_id",
            "deal_type": "Deal Type|Pipeline",
            "lead_ids": "Associated Contact IDs|Record ID - Contact|contacts"
            "|associations.contacts.results.id",
            "account_id": _COMPANY_IDS,
            "closed_at": "Close Date",
            "closed": "Is Deal Closed?|hs_is_closed",
            "won": "Is Closed Won|hs_is_closed_won",
            "amount": "Amount in company currency|Amount",
            **_RECORD,
        },
        needs=("opportunity_id", "created_at", "deal_name|stage"),
        marks=f"{_MARKS}|Record ID - Deal|deal_pipeline_stage_id",
        derive=lambda rows: rows.with_columns(account_id=_FIRST_COMPANY),
    ),
    _layout(
        "deal associations",
        "deal_links",
        {"opportunity_id": "deal_id", "lead_id": "contact_id", "account_id": "company_id"},
        needs=("opportunity_id", "lead_id|account_id"),
        marks="deal_id",
    ),
    _layout(
        "company associations",
        "account_links",
        {"lead_id": "contact_id", "account_id": "company_id", "type_id": "type_id"},
        needs=("lead_id", "account_id"),
        marks="company_id",
        # Type 1 is a contact's primary company.
        derive=lambda rows: rows.sort(pl.col("type_id").ne_missing("1"), maintain_order=True),
    ),
    _layout(
        "merged deals", "merged_deals", {"opportunity_id": "merged_deal_id"}, marks="merged_deal_id"
    ),
    _layout(
        "deal stages",
        "stages",
        {
            "stage": "stage_id",
            # Despite its name, `closed_won` is true of every closed stage.
            "closed": "is_closed|closed_won",
            "probability": "probability",
            "label": "label",
        },
        needs=("stage", "closed|probability"),
        marks="pipeline_id",
        derive=_stage,
    ),
    _layout(
        "email events",
        "activities",
        {
            "activity_id": "id",
            "email": "recipient",
            "occurred_at": "created|Event Date|Event Created Date",
            "type": "type|Event Type",
            "campaign_id": "email_campaign_id",
            "asset": "Email Name",
            "by_machine": "filtered_event",
            "user_agent": "user_agent",
        },
        needs=("email", "occurred_at", "type"),
        marks="recipient",
        derive=_email_event,
    ),
    _layout(
        "email opens or clicks",
        "activity_details",
        {"activity_id": "id", "user_agent": "user_agent", "browser": "browser"},
        needs=("activity_id", "user_agent"),
        marks="browser",
        unless="lead_id|email|converted",
    ),
    _layout(
        "subscription changes",
        "activity_details",
        {"activity_id": "id", "status": "portal_subscription_status"},
        needs=("activity_id",),
        marks="portal_subscription_status",
        derive=lambda rows: rows.with_columns(
            type=pl.when(pl.col("status") == "UNSUBSCRIBED").then(pl.lit(common.UNSUBSCRIBE))
        ),
    ),
    _layout(
        "email campaigns",
        "campaigns",
        {"campaign_id": "id", "name": "name|subject"},
        needs=("campaign_id", "name"),
        marks="num_included|app_name",
    ),
    _layout(
        "form submissions",
        "activities",
        {
            "activity_id": "conversion_id",
            "lead_id": "contact_id",
            "email": "Email|Contact email",
            "occurred_at": "timestamp|Conversion Date|submittedAt",
            "asset": "title|Conversion Title|form_id",
        },
        needs=("lead_id|email", "occurred_at"),
        marks="conversion_id|form_id|Conversion Page|Conversion Title",
        derive=lambda rows: rows.with_columns(type=pl.lit("form_submit")),
    ),
    _layout(
        "engagement contacts",
        "activities",
        {"activity_id": "engagement_id", "lead_id": "contact_id", "type": "engagement_type"},
        needs=("activity_id", "lead_id"),
        marks="engagement_id",
        derive=lambda rows: rows.with_columns(pl.col("type").str.to_lowercase(), scheduled=True),
    ),
    _layout(
        "engagements",
        "activity_details",
        {
            "activity_id": "engagement_id|id",
            "occurred_at": "hs_timestamp|start_time|timestamp",
            "type": "type",
            "portal": "portal_id",
            "progress": "hs_task_status|hs_meeting_outcome|meeting_outcome|status",
        },
        needs=("activity_id", "occurred_at|type|progress", "occurred_at|portal|progress"),
        marks="engagement_id|portal_id",
        derive=_engagement,
    ),
    _layout("stage or property history", None, {}, marks="date_entered|source_id"),
]

# An import cannot empty a property, so a withdrawn score is overwritten.
IMPORTS = [
    ImportRules(layout, "Record ID", r"^\d+$", no_text="none", no_number="0", max_megabytes=20)
    for layout in (CONTACTS, COMPANIES)
]
