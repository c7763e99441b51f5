"""Salesforce: API, report, backup and warehouse files."""

from functools import partial

import polars as pl

from lead_assets.crm.mapping import ImportRules, Layout

SYSTEM = "Salesforce"
_layout = partial(
    Layout,
    SYSTEM,
    withheld={
        "another tool's score": r"^pi(score|grade)|^(einstein|scoreintelligence)",
        "Salesforce's bookkeeping": (
            r"^(createdby|lastmodifiedby|last(viewed|referenced|cu)|jigsaw|dandb|individualid"
            r"|reportsto|isunread)|geocode"
        ),
    },
)

_CREATED = "CreatedDate|Create Date"
_RECORD = {"modified_at": "SystemModstamp|LastModifiedDate|Last Modified"}
_SIZE = {
    "industry": "Industry",
    "employees": "NumberOfEmployees|No. of Employees|Employees",
    "revenue": "AnnualRevenue",
    "website": "Website",
}
_PERSON = {
    "created_at": _CREATED,
    "email": "Email",
    "title": "Title",
    "source": "LeadSource",
    "email_opt_out": "HasOptedOutOfEmail|Email Opt Out",
    "do_not_call": "DoNotCall",
    "crm_score": "pi__score__c|Pardot Score|Account Engagement Score"
    "|mkto71_Lead_Score__c|Lead_Score__c|Lead Score|Score__c",
    "merged_into": "MasterRecordId",
    **_RECORD,
}
_ACTIVITY = {
    "activity_id": "Id|Activity ID",
    "lead_id": "WhoId|Lead ID|Contact ID",
    "account_id": "AccountId",
    "what_id": "WhatId|Related To ID",
    "created_at": _CREATED,
    **_RECORD,
}


def _lead(rows: pl.DataFrame) -> pl.DataFrame:
    converted = pl.col("converted").fill_null(False) | pl.col("converted_to").is_not_null()
    return rows.with_columns(converted=converted, account_from_conversion=True)


def _whose(rows: pl.DataFrame) -> pl.DataFrame:
    """Converting a lead re-points its old activities to the new account and deal. So these count
    for the person alone, and work on a deal that names nobody is not engagement."""
    nobody, what = pl.col("lead_id").is_null(), pl.col("what_id")
    about_account = what.is_null() | what.str.starts_with("001")
    account = pl.when(nobody & about_account).then(pl.coalesce(what, "account_id"))
    return rows.with_columns(account_id=account)


def _task(rows: pl.DataFrame) -> pl.DataFrame:
    due, created = pl.col("due_at"), pl.col("created_at")
    # With no time of completion, the due date stands in, unless the task was logged that day.
    estimate = pl.when(due.dt.date() != created.dt.date()).then(due).otherwise(created)
    estimate = pl.min_horizontal(pl.coalesce(estimate, due), "modified_at")
    completed = pl.col("status").str.contains("(?i)^complete")
    inbound = pl.col("call_type").str.to_lowercase() == "inbound"
    return _whose(rows).with_columns(
        done=pl.coalesce("done", completed, True),
        scheduled=pl.col("occurred_at").is_null(),
        occurred_at=pl.coalesce("occurred_at", estimate),
        type=pl.when(inbound).then(pl.lit("Inbound call")).otherwise("type").fill_null("Task"),
    )


def _event(rows: pl.DataFrame) -> pl.DataFrame:
    return _whose(rows).with_columns(pl.col("type").fill_null("Meeting"), scheduled=True)


def _campaign_member(rows: pl.DataFrame) -> pl.DataFrame:
    """Joining a campaign is one event and responding another. The status has no date."""
    joined, responded = pl.col("created_at"), pl.col("occurred_at")
    rows = rows.with_columns(
        activity_id=pl.coalesce("activity_id", pl.concat_str("lead_id", "campaign_id")),
        done=responded.is_not_null() | pl.col("done").fill_null(False),
    )
    same_day = responded.dt.date() == joined.dt.date()
    responses = rows.filter("done").with_columns(
        pl.col("activity_id") + " response",
        occurred_at=pl.when(same_day)
        .then(pl.max_horizontal(joined, responded))
        .otherwise(pl.coalesce(responded, joined)),
        type=pl.concat_str(pl.col("campaign_type").fill_null("Campaign"), pl.lit(" response")),
        named_by_campaign=pl.col("campaign_type").is_null(),
    )
    invitations = rows.filter(joined.is_not_null()).with_columns(
        occurred_at=joined, type=pl.lit("Campaign invitation"), done=True
    )
    return pl.concat([invitations, responses])


LEAD = _layout(
    "Lead",
    "leads",
    {
        "lead_id": "Id|Lead ID",
        "company": "Company|Company / Account",
        "country": "Country|CountryCode",
        "city": "City",
        "converted": "IsConverted|Converted",
        "converted_at": "ConvertedDate",
        "converted_to": "ConvertedContactId",
        "account_id": "ConvertedAccountId",
        "opportunity_ids": "ConvertedOpportunityId",
        "status": "Status|Lead Status",
        **_SIZE,
        **_PERSON,
    },
    marks="IsConverted|ConvertedContactId|Company / Account",
    unless="CampaignId|Campaign Name|Member Status|Subject|OldValue|occurred_at|sent_at",
    id_prefix="00Q",
    derive=_lead,
    role="lead",
)
CONTACT = _layout(
    "Contact",
    "leads",
    {
        "lead_id": "Id|Contact ID",
        "account_id": "AccountId",
        "company": "Account Name",
        "country": "MailingCountry|MailingCountryCode",
        "city": "MailingCity",
        **_PERSON,
    },
    needs=("lead_id", "email|title|account_id"),
    marks="MailingCountry|MailingCity|ReportsToId",
    unless="CampaignId|Campaign Name|Subject|OpportunityId|occurred_at|sent_at",
    id_prefix="003",
    role="contact",
)
ACCOUNT = _layout(
    "Account",
    "accounts",
    {
        "account_id": "Id|Account ID",
        "name": "Name|Account Name",
        "created_at": _CREATED,
        "country": "BillingCountry|BillingCountryCode",
        "city": "BillingCity",
        "merged_into": "MasterRecordId",
        **_SIZE,
        **_RECORD,
    },
    needs=("account_id", "name|website"),
    marks="AccountSource|TickerSymbol",
    unless="Contact ID|Lead ID|Opportunity ID|StageName|Stage|Subject",
    id_prefix="001",
)

LAYOUTS = [
    LEAD,
    CONTACT,
    ACCOUNT,
    _layout(
        "Opportunity",
        "opportunities",
        {
            "opportunity_id": "Id|Opportunity ID",
            "account_id": "AccountId",
            "lead_id": "ContactId",
            "created_at": _CREATED,
            "closed_at": "CloseDate",
            "closed": "IsClosed|Closed",
            "won": "IsWon|Won",
            "stage": "StageName|Stage",
            "amount": "Amount",
            "deal_type": "Type|Opportunity Type",
            "deal_name": "Name|Opportunity Name",
            **_RECORD,
        },
        needs=("created_at", "stage|won", "account_id|lead_id"),
        marks="StageName|IsWon|Opportunity Name",
        id_prefix="006",
    ),
    _layout(
        "OpportunityContactRole",
        "deal_links",
        {"link_id": "Id|Contact Role ID", "opportunity_id": "OpportunityId", "lead_id": "ContactId"}
        | _RECORD,
        needs=("opportunity_id", "lead_id"),
        marks="ContactId",
        unless="StageName|Stage|Subject",
        id_prefix="00K",
    ),
    _layout(
        "Campaign",
        "campaigns",
        {
            "campaign_id": "Id|Campaign ID",
            "name": "Name|Campaign Name",
            "type": "Type|Campaign Type",
        }
        | _RECORD,
        needs=("campaign_id", "name"),
        marks="NumberOfLeads|BudgetedCost|ActualCost",
        unless="LeadId|ContactId",
        id_prefix="701",
    ),
    _layout(
        "CampaignMember",
        "activities",
        {
            "activity_id": "Id|Campaign Member ID",
            "lead_id": "LeadId|ContactId|LeadOrContactId|Related Record ID",
            "campaign_id": "CampaignId",
            "asset": "Campaign Name",
            "campaign_type": "Campaign Type",
            "created_at": f"{_CREATED}|Member First Associated Date",
            "occurred_at": "FirstRespondedDate|Member First Responded Date",
            "done": "HasResponded|Responded",
            **_RECORD,
        },
        needs=("lead_id", "campaign_id|asset", "created_at|occurred_at"),
        marks="HasResponded|Responded|FirstRespondedDate|Member Status",
        id_prefix="00v",
        derive=_campaign_member,
    ),
    _layout(
        "Task",
        "activities",
        {
            **_ACTIVITY,
            "occurred_at": "CompletedDateTime",
            "due_at": "ActivityDate|Due Date|Date",
            "type": "Type|Activity Type|TaskSubtype",
            "done": "IsClosed|Closed",
            "status": "Status",
            "call_type": "CallType",
        },
        needs=("lead_id|account_id|what_id", "occurred_at|due_at|created_at"),
        marks="TaskSubtype|CallType|WhoId",
        unless="ActivityDateTime|DurationInMinutes",
        id_prefix="00T",
        derive=_task,
    ),
    _layout(
        "Event",
        "activities",
        {
            **_ACTIVITY,
            "occurred_at": "ActivityDateTime|StartDateTime|Start|ActivityDate|Date",
            "type": "Type|Activity Type",
        },
        needs=("lead_id|account_id|what_id", "occurred_at"),
        marks="ActivityDateTime|IsAllDayEvent|EventSubtype",
        id_prefix="00U",
        derive=_event,
    ),
    _layout("field or stage history", None, {}, marks="OldValue|PrevCloseDate"),
]

IMPORTS = [
    ImportRules(
        layout,
        id_header="Id",
        id_pattern=rf"^{layout.id_prefix}[0-9A-Za-z]{{15}}$",
        no_text="#N/A",
        no_number="#N/A",
        max_megabytes=100,
        field_suffix="__c",
        converted_is_locked=layout is LEAD,
    )
    for layout in (LEAD, CONTACT, ACCOUNT)
]
