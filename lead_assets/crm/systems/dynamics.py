"""Dynamics 365 Sales: tables from the Web API or a warehouse, and leads exported to Excel."""

from collections.abc import Callable
from functools import partial

import polars as pl

from lead_assets.crm.mapping import Layout

SYSTEM = "Dynamics 365"
_layout = partial(
    Layout,
    SYSTEM,
    withheld={
        "Dynamics' bookkeeping": r"^(donotmodify|odata|owning|versionnumber)"
        r"|^(created|modified)(onbehalf)?by",
        "a record of the outcome": r"^(statecode|statuscode|statusreason|parentaccountid)",
    },
)

_RECORD = {
    "created_at": "createdon",
    "modified_at": "modifiedon|(Do Not Modify) Modified On",
}
_PERSON = {
    "email": "emailaddress1|Email",
    "other_emails": "emailaddress2|emailaddress3",
    "title": "jobtitle",
    "website": "websiteurl|Website",
    "country": "address1_country|Country/Region",
    "city": "address1_city|City",
    "source": "leadsourcecode|Lead Source",
    "email_opt_out": "donotemail|donotbulkemail|Do not allow Emails|Do not allow Bulk Emails",
    "do_not_call": "donotphone|Do not allow Phone Calls",
    "merged_into": "masterid|_masterid_value",
    **_RECORD,
}


def _state(*names: str) -> Callable[[int], pl.Expr]:
    """Warehouses hold a state's code, and Excel its name."""
    return lambda code: (
        pl.col("state").str.to_lowercase().is_in([str(code), f"{code}.0", names[code]])
    )


def _lead(rows: pl.DataFrame) -> pl.DataFrame:
    is_state = _state("open", "qualified", "disqualified")
    return rows.with_columns(
        converted=pl.col("converted") | is_state(1).fill_null(False),
        # An open lead may name a contact and an account too, which it has not become.
        converted_to=pl.when(is_state(1)).then("converted_to"),
        disqualified=pl.col("disqualified") | is_state(2),
    ).with_columns(pl.col("converted").fill_null(False))


def _opportunity(rows: pl.DataFrame) -> pl.DataFrame:
    is_state = _state("open", "won", "lost")
    return rows.with_columns(won=is_state(1), closed=~is_state(0))


def _activity(rows: pl.DataFrame) -> pl.DataFrame:
    is_state = _state("open", "completed")
    return rows.with_columns(
        pl.col("type").replace("phonecall", "phone call").replace("appointment", "meeting"),
        done=is_state(1),
    )


LAYOUTS = [
    _layout(
        "leads",
        "leads",
        {
            "lead_id": "leadid|(Do Not Modify) Lead",
            "company": "companyname",
            "employees": "numberofemployees|No. of Employees",
            "revenue": "revenue|Annual Revenue",
            "industry": "industrycode|Industry",
            "state": "statecode|Status",
            "converted_to": "parentcontactid|_parentcontactid_value",
            "opportunity_ids": "qualifyingopportunityid|_qualifyingopportunityid_value",
            **_PERSON,
        },
        needs=("lead_id",),
        marks="leadid+emailaddress1|leadid+statecode+createdon|(Do Not Modify) Lead",
        derive=_lead,
        role="lead",
    ),
    _layout(
        "contacts",
        "leads",
        {
            "lead_id": "contactid",
            "account_id": "parentcustomerid|_parentcustomerid_value",
            **_PERSON,
        },
        needs=("lead_id",),
        marks="contactid+emailaddress1",
        unless="leadid|opportunityid",
        role="contact",
    ),
    _layout(
        "accounts",
        "accounts",
        {
            "account_id": "accountid",
            "name": "name",
            "website": "websiteurl",
            "country": "address1_country",
            "city": "address1_city",
            "industry": "industrycode",
            "merged_into": "masterid|_masterid_value",
            "employees": "numberofemployees",
            "revenue": "revenue",
            **_RECORD,
        },
        needs=("account_id", "name"),
        marks="accountid+statecode+createdon|accountid+websiteurl+createdon",
        unless="leadid|contactid|opportunityid",
    ),
    _layout(
        "opportunities",
        "opportunities",
        {
            "opportunity_id": "opportunityid",
            "lead_id": "originatingleadid|_originatingleadid_value"
            "|parentcontactid|_parentcontactid_value",
            "account_id": "customerid|_customerid_value",
            "state": "statecode",
            "closed_at": "actualclosedate",
            "amount": "actualvalue|estimatedvalue",
            "deal_name": "name",
            **_RECORD,
        },
        needs=("opportunity_id", "state"),
        marks="opportunityid+statecode+createdon",
        derive=_opportunity,
    ),
    _layout(
        "activities",
        "activities",
        {
            "activity_id": "activityid",
            "lead_id": "regardingobjectid|_regardingobjectid_value",
            "type": "activitytypecode",
            "occurred_at": "actualend|createdon",
            "state": "statecode",
            "modified_at": "modifiedon",
        },
        needs=("lead_id", "type", "occurred_at"),
        marks="activitytypecode",
        derive=_activity,
    ),
]
