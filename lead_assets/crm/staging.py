"""The tables that files are first mapped onto: the native ones, and what is needed to join them."""

import polars as pl

from lead_assets.crm import tables
from lead_assets.schema import FLAG, NUMBER, TEXT, TIME

# Until the tables are finished, a further column's name begins with this, and so clashes with none.
FURTHER = "+"

OPT_OUTS = ["email_opt_out", "sms_opt_out", "do_not_call"]

# A layout may also map fields that only its own rules see. They are text, or times if `*_at`.
_VERSION = {"modified_at": TIME, "deleted": FLAG, "is_current": FLAG, "version_at": TIME}
_MERGES = {"merged_ids": TEXT, "merged_into": TEXT}

FIELDS: dict[str, dict[str, pl.DataType]] = {
    "leads": {
        **tables.LEADS.types,
        **_VERSION,
        **_MERGES,
        "customer_at": TIME,
        "status_at": TIME,
        "opportunity_ids": TEXT,
        "conversion_id": TEXT,
        "other_emails": TEXT,
        # The parts of their name, which only tell apart people who share an address.
        "name_1": TEXT,
        "name_2": TEXT,
        # Their numbers, which only a list of refusals is compared with.
        "phone_1": TEXT,
        "phone_2": TEXT,
    },
    "accounts": {**tables.ACCOUNTS.types, **_VERSION, **_MERGES},
    "activities": {
        **tables.ACTIVITIES.types,
        **_VERSION,
        "email": TEXT,
        "campaign_id": TEXT,
        "named_by_campaign": FLAG,  # its type follows from its campaign's
        "mailing": TEXT,  # what ties an open or a click to its send
        "user_agent": TEXT,
        "by_machine": FLAG,  # the vendor says that no person did it
        "done": FLAG,
        "scheduled": FLAG,  # its time was set beforehand, and may be after the export
        "merged_ids": TEXT,
        "deletes_lead": FLAG,
    },
    "opportunities": {
        **tables.OPPORTUNITIES.types,
        **_VERSION,
        "email": TEXT,
        "lead_ids": TEXT,
        "closed": FLAG,
        "stage": TEXT,
        "stage_is": TEXT,  # won, lost or open, by its words
        "deal_type": TEXT,
        "deal_name": TEXT,
    },
    "messages": {**tables.MESSAGES.types, "email": TEXT},
    "company_reference": tables.COMPANY_REFERENCE.types,
    "conversions": {
        "lead_id": TEXT,
        "email": TEXT,
        "conversion_id": TEXT,
        "converted": FLAG,
        "converted_at": TIME,
        **dict.fromkeys(OPT_OUTS, FLAG),
        **_VERSION,
    },
    "opt_outs": {"lead_id": TEXT, "email": TEXT, "phone": TEXT, **dict.fromkeys(OPT_OUTS, FLAG)},
    "deal_links": {"link_id": TEXT, "opportunity_id": TEXT, "lead_id": TEXT, "account_id": TEXT}
    | _VERSION,
    "account_links": {"lead_id": TEXT, "account_id": TEXT},
    "merged_deals": {"opportunity_id": TEXT},
    "stages": {"stage": TEXT, "closed": FLAG, "won": FLAG, "probability": NUMBER, **_VERSION},
    "campaigns": {"campaign_id": TEXT, "name": TEXT, "type": TEXT, **_VERSION},
    # More about an activity, from a file of its own.
    "activity_details": {
        "activity_id": TEXT,
        "occurred_at": TIME,
        "type": TEXT,
        "user_agent": TEXT,
        "done": FLAG,
        **_VERSION,
    },
}

# Rows that share this field are versions of one record.
KEYS = {
    "leads": "lead_id",
    "accounts": "account_id",
    "activities": "activity_id",
    "opportunities": "opportunity_id",
    "deal_links": "link_id",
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
