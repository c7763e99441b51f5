"""The tables that say who is who."""

import polars as pl

from lead_assets.crm.tables import PERSON_COLUMNS
from lead_assets.records import Record
from lead_assets.schema import COUNT, FLAG, NUMBER, TEXT, Schema

# Further columns are the leads' own candidate features.
PEOPLE = Schema(
    {
        "person_id": (TEXT, "The id of their earliest record"),
        "lead_ids": (pl.List(TEXT), "Every lead record that is this person"),
        "status": (TEXT, "`scored`, or why not, such as `converted` or `disqualified`"),
        **PERSON_COLUMNS,
    },
    key=("person_id",),
)

COMPANY_NAMES = Schema(
    {
        "name": (TEXT, "A spelling, as typed"),
        "company_id": (TEXT, "Shared by the spellings of one company; blank for junk"),
        "canonical_name": (TEXT, "The best spelling that someone typed"),
        "records": (COUNT, "How many records use this spelling"),
        "confidence": (NUMBER, "How surely the spelling belongs with the others, from 0 to 1"),
    },
    key=("name",),
)

ACCOUNT_GROUPS = Schema(
    {
        "person_id": (TEXT, "The member; blank on the row of a CRM account record"),
        "account_id": (TEXT, "The CRM's account"),
        "account_key": (TEXT, "The buying group; it stays the same as the group grows"),
        "history_key": (
            TEXT,
            "The group without the links that conversions made. Features use this one. "
            "It equals `account_key` wherever no member has converted",
        ),
        "company": (TEXT, "The member's canonical company name"),
        "rule": (TEXT, "What joined this member to the group"),
    },
    key=("person_id", "account_id"),
)

_PROFILE = {
    "country": (TEXT, "ISO code"),
    "region": (TEXT, "From the country"),
    "sub_region": (TEXT, "From the country"),
    "segment": (TEXT, "The industry, brought to one of a few"),
    "employees": (NUMBER, "Head count"),
    "revenue": (NUMBER, "Annual revenue"),
}

ACCOUNT_PROFILES = Schema(
    {
        "account_key": (TEXT, "The buying group"),
        "company": (TEXT, "Its commonest canonical name"),
        "people": (COUNT, "Its members"),
        **_PROFILE,
        "size_estimated": (FLAG, "A size is the org's median, for want of better"),
    },
    key=("account_key",),
)

PERSON_PROFILES = Schema(
    {
        "person_id": (TEXT, "The person"),
        "seniority": (TEXT, "The job title, brought to one of a few"),
        "free_mail": (FLAG, "Their address is at a free-mail provider"),
        **_PROFILE,
    },
    key=("person_id",),
)


class Firmographics(Record):
    accounts: pl.DataFrame
    """Each account as it stands at the cutoff."""
    people: pl.DataFrame
    """Each person's cleaned values, for features.

    Nothing here comes from a colleague or through a conversion, so it holds at any earlier time.
    """
