"""The native tables, onto which every CRM's export is mapped."""

from datetime import datetime

import polars as pl

from lead_assets.records import Record
from lead_assets.schema import COUNT, FLAG, NUMBER, TEXT, TIME, Schema
from lead_assets.settings.reading import Outcome

_FIRMOGRAPHICS = {
    "country": (TEXT, "As typed"),
    "city": (TEXT, "As typed"),
    "industry": (TEXT, "As typed"),
    "employees": (NUMBER, "Head count; the middle of a range"),
    "revenue": (NUMBER, "Annual revenue; the middle of a range"),
}

# What is known of a person, on one lead record or merged over several.
PERSON_COLUMNS = {
    "created_at": (TIME, "When the CRM first knew them"),
    "email": (TEXT, "Lower case"),
    "company": (TEXT, "As typed"),
    "website": (TEXT, "As typed"),
    "account_id": (TEXT, "The CRM's account"),
    "account_from_conversion": (FLAG, "The account id exists only because they converted"),
    "title": (TEXT, "Job title, as typed"),
    **_FIRMOGRAPHICS,
    "source": (TEXT, "Where the lead came from"),
    "converted_at": (TIME, "When they converted"),
    "converted": (FLAG, "Whether they converted, dated or not; blank if unknown"),
    "disqualified_at": (TIME, "When sales gave up on them"),
    "email_opt_out": (FLAG, "Refuses email"),
    "sms_opt_out": (FLAG, "Refuses SMS"),
    "do_not_call": (FLAG, "Refuses calls"),
    "crm_score": (NUMBER, "The score that the company uses today: a rival, never a feature"),
}

_CRM_OBJECT = {"crm_object": (TEXT, "The system and object that it came from, if a known one")}

LEADS = Schema(
    {
        "lead_id": (TEXT, "The CRM's id, else the file and row"),
        **PERSON_COLUMNS,
        **_CRM_OBJECT,
        "same_as": (TEXT, "Their ids in a CRM that this one is synced with, joined by `;`"),
        "converted_to": (TEXT, "The contact that this lead became"),
        "disqualified": (FLAG, "Sales gave up on them, and nothing says when"),
    },
    key=("lead_id",),
)

ACCOUNTS = Schema(
    {
        "account_id": (TEXT, "The CRM's id"),
        "name": (TEXT, "As typed"),
        "website": (TEXT, "As typed"),
        "created_at": (TIME, "When the record was made"),
        **_FIRMOGRAPHICS,
        **_CRM_OBJECT,
    },
    key=("account_id",),
)

ACTIVITIES = Schema(
    {
        "lead_id": (TEXT, "Who did it; blank if only the account is known"),
        "account_id": (TEXT, "The CRM's account"),
        "occurred_at": (TIME, "When"),
        "type": (TEXT, "What kind of activity"),
        "asset": (TEXT, "The campaign, page or form"),
        "value": (NUMBER, "An amount that goes with it"),
        "activity_id": (TEXT, "The CRM's id"),
    }
)

OPPORTUNITIES = Schema(
    {
        "opportunity_id": (TEXT, "The CRM's id; repeated for each contact on the deal"),
        "lead_id": (TEXT, "A contact on the deal"),
        "account_id": (TEXT, "The CRM's account"),
        "created_at": (TIME, "When it opened, if that is known"),
        "closed_at": (TIME, "When it closed; blank while open"),
        "won": (FLAG, "Blank while open"),
        "amount": (NUMBER, "Its value"),
        "renewal": (FLAG, "It renews a contract, and so is no conversion"),
    }
)

MESSAGES = Schema(
    {
        "lead_id": (TEXT, "The recipient"),
        "sent_at": (TIME, "When"),
        "channel": (TEXT, "As typed"),
        "campaign": (TEXT, "As typed"),
        "impressions": (COUNT, "Times shown or sent"),
        "clicks": (COUNT, "Clicks by a person, at most one for each impression"),
        "clicked_at": (TIME, "The first click, if its time is known"),
    }
)

COMPANY_REFERENCE = Schema(
    {"name": (TEXT, "As typed"), "website": (TEXT, "Its domain or address"), **_FIRMOGRAPHICS}
)

REJECTED_ROWS = Schema(
    {
        "file": (TEXT, "Its path in the drop"),
        "line": (COUNT, "Its line in the file"),
        "reason": (TEXT, "Why it was set aside"),
    }
)


class Tables(Record):
    """An org's native tables. One that the drop lacks is empty.

    Further columns of `leads` and `accounts` keep the user's headers, and are candidate features.
    Those of `opportunities` are kept as text.
    """

    leads: pl.DataFrame
    accounts: pl.DataFrame
    activities: pl.DataFrame
    opportunities: pl.DataFrame
    messages: pl.DataFrame
    company_reference: pl.DataFrame
    rejected_rows: pl.DataFrame


SCHEMAS = {
    "leads": LEADS,
    "accounts": ACCOUNTS,
    "activities": ACTIVITIES,
    "opportunities": OPPORTUNITIES,
    "messages": MESSAGES,
    "company_reference": COMPANY_REFERENCE,
    "rejected_rows": REJECTED_ROWS,
}

FILES = Schema(
    {
        "file": (TEXT, "Its path in the drop"),
        "understood_as": (TEXT, "The system and object, or that it is not understood"),
        "rows": (COUNT, "Rows read"),
        "rejected_rows": (COUNT, "Rows set aside"),
    },
    key=("file",),
)


class Drop(Tables):
    """Everything in an org's files, merged, before any cutoff."""

    files: pl.DataFrame
    row_counts: dict[str, int]
    """The size of each native table that the drop holds."""
    newest_at: datetime | None
    """The last thing that has happened; None if the drop has no dates."""
    outcome: Outcome | None = None
    """The setting, if one was given."""
    withheld_columns: dict[str, str] = {}
    notes: list[str] = []
    warnings: list[str] = []


class DropSummary(Record):
    """What one month knows about its data."""

    files: pl.DataFrame
    as_of: datetime
    """The midnight after the last thing that happened before the cutoff."""
    outcomes_until: datetime
    """`as_of`, or earlier if the source of outcomes has clearly stopped."""
    activities_until: datetime
    """`as_of`, or earlier if the activity log has clearly stopped."""
    row_counts: dict[str, int]
    """The size of each native table in the whole drop, before the cutoff is applied."""
    rejected_rows: int
    withheld_columns: dict[str, str]
    """Columns that were never copied out of the drop, with the reason."""
    notes: list[str]
    warnings: list[str] = []
    """What is in the drop and is not understood."""
