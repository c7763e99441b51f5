"""The tables that files are first mapped onto: the native ones, and what is needed to join them."""

import polars as pl

from lead_assets.crm import tables
from lead_assets.schema import FLAG, NUMBER, TEXT, TIME

# Until the tables are finished, a further column's name begins with this, and so clashes with none.
FURTHER = "+"

# A layout may also map fields that are not listed here. They are text, and only it sees them.
_VERSION = {"modified_at": TIME, "deleted": FLAG, "superseded": FLAG}

FIELDS: dict[str, dict[str, pl.DataType]] = {
    "leads": {
        **tables.LEADS.types,
        **_VERSION,
        "merged_ids": TEXT,  # records that were merged into this one
        "merged_into": TEXT,
        "customer_at": TIME,
        "email_invalid": FLAG,
    },
    "accounts": {**tables.ACCOUNTS.types, **_VERSION, "merged_into": TEXT},
    "activities": {
        **tables.ACTIVITIES.types,
        **_VERSION,
        "email": TEXT,
        "campaign_id": TEXT,
        "user_agent": TEXT,
        "by_machine": FLAG,  # the vendor says that no person did it
        "done": FLAG,
        "responded_at": TIME,
    },
    "opportunities": {
        **tables.OPPORTUNITIES.types,
        **_VERSION,
        "email": TEXT,
        "closed": FLAG,
        "stage": TEXT,
        "deal_type": TEXT,
        "probability": NUMBER,
    },
    "messages": {**tables.MESSAGES.types, **_VERSION, "email": TEXT},
    "company_reference": tables.COMPANY_REFERENCE.types,
    "deal_links": {"opportunity_id": TEXT, "lead_id": TEXT, "account_id": TEXT, **_VERSION},
    "account_links": {"lead_id": TEXT, "account_id": TEXT, **_VERSION},
    "merged_deals": {"opportunity_id": TEXT},
    "stages": {"stage": TEXT, "closed": FLAG, "won": FLAG, "probability": NUMBER, **_VERSION},
    "campaigns": {"campaign_id": TEXT, "name": TEXT, "type": TEXT, **_VERSION},
    # More about an activity, from a file of its own.
    "activity_details": {
        "activity_id": TEXT,
        "lead_id": TEXT,
        "occurred_at": TIME,
        "type": TEXT,
        "user_agent": TEXT,
    },
}

# Rows that share this field are versions of one record.
KEYS = {
    "leads": "lead_id",
    "accounts": "account_id",
    "activities": "activity_id",
    "opportunities": "opportunity_id",
    "stages": "stage",
    "campaigns": "campaign_id",
}

# The times at which something happened, as opposed to a due date or an edit.
HAPPENINGS = {
    "leads": ["created_at", "converted_at", "disqualified_at"],
    "activities": ["occurred_at"],
    "opportunities": ["created_at", "closed_at"],
    "messages": ["sent_at"],
}

OPT_OUTS = ["email_opt_out", "sms_opt_out", "do_not_call"]
