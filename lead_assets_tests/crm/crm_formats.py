"""Writes a simulated org as each CRM would export it."""

from dataclasses import replace

import polars as pl

from lead_assets.crm.ids import clean_ids

col, lit = pl.col, pl.lit

PARDOT_CODES = {
    "page_view": (2, "Page"),
    "download": (2, "File"),
    "form_submit": (4, "Form"),
    "demo_request": (4, "Form Handler"),
    "email_open": (11, "Email"),
    "email_click": (1, "Email Tracker"),
    "webinar_attended": (24, "Webinar"),
    "event_attended": (29, "Event"),
}
MARKETO_CODES = {
    "page_view": 1,
    "form_submit": 2,
    "email_open": 10,
    "email_click": 11,
    "sales_email": 39,
    "download": 100001,
    "demo_request": 100002,
    "webinar_attended": 100003,
    "event_attended": 100004,
}
HUBSPOT_EMAILS = {"email_open": "OPEN", "email_click": "CLICK"}
HUBSPOT_FORMS = ["form_submit", "demo_request", "download"]
HUBSPOT_ENGAGEMENTS = {"sales_call": "CALL", "sales_email": "EMAIL", "meeting": "MEETING"}

_CONVERTED = col("converted_at").is_not_null()
_ROW = pl.int_range(1, pl.len() + 1)
_CHANGED = pl.max_horizontal("created_at", "converted_at", "disqualified_at")


def number(name):
    """`L0000012` as 12."""
    return col(name).str.slice(1).cast(pl.Int64)


def _salesforce_id(prefix, numbers):
    short = prefix + "5e" + numbers.cast(pl.String).str.zfill(10)
    return short.map_batches(lambda ids: clean_ids(ids, ""), return_dtype=pl.String)


def salesforce(org):
    """Data Loader files. Converting makes a contact, and moves the lead's tasks to it."""
    lead, contact = (_salesforce_id(prefix, number("lead_id")) for prefix in ("00Q", "003"))
    account = _salesforce_id("001", number("account_id"))
    deal = _salesforce_id("006", number("opportunity_id"))
    converters = org.leads.filter(_CONVERTED)
    has_converted = col("lead_id").is_in(converters["lead_id"].implode())
    person = {"Email": "email", "Title": "title", "HasOptedOutOfEmail": "email_opt_out"}
    size = {"Industry": "industry", "NumberOfEmployees": "employees", "AnnualRevenue": "revenue"}
    return {
        "extract.csv": org.leads.select(
            Id=lead,
            **person,
            **size,
            Company="company",
            Country="country",
            City="city",
            LeadSource="source",
            Status="lead_status",
            DoNotCall="do_not_call",
            CreatedDate="created_at",
            LastModifiedDate=_CHANGED,
            IsConverted=_CONVERTED,
            ConvertedDate=col("converted_at").dt.date(),
            ConvertedContactId=pl.when(_CONVERTED).then(contact),
            ConvertedAccountId=pl.when(_CONVERTED).then(account),
        ),
        "extract (1).csv": converters.select(
            Id=contact,
            AccountId=account,
            **person,
            Department=lit("IT"),
            CreatedDate="converted_at",
        ),
        "extract (2).csv": org.accounts.select(
            Id=account,
            Name="name",
            Website="website",
            BillingCountry="country",
            BillingCity="city",
            **size,
            CreatedDate="created_at",
        ),
        "extract (3).csv": org.opportunities.select(
            Id=deal,
            AccountId=account,
            CreatedDate="created_at",
            CloseDate=pl.coalesce("closed_at", col("created_at").dt.offset_by("1y")).dt.date(),
            IsClosed=col("won").is_not_null(),
            IsWon=col("won").fill_null(False),
            Amount="amount",
        ),
        "extract (4).csv": org.opportunities.select(OpportunityId=deal, ContactId=contact),
        "extract (5).csv": org.activities.select(
            Id=_salesforce_id("00T", _ROW),
            WhoId=pl.when(has_converted).then(contact).otherwise(lead),
            Type="type",
            Status=lit("Completed"),
            CompletedDateTime="occurred_at",
        ),
    }


def hubspot(org):
    """Fivetran tables. Email events carry an address, and there are no page views."""
    contact, company, deal = map(number, ("lead_id", "account_id", "opportunity_id"))
    events = org.activities.join(org.leads["lead_id", "email"], on="lead_id", maintain_order="left")
    events = events.with_columns(id=_ROW)
    engagements = events.filter(col("type").is_in(list(HUBSPOT_ENGAGEMENTS)))
    profile = {
        "property_country": "country",
        "property_city": "city",
        "property_industry": "industry",
        "property_numberofemployees": "employees",
        "property_annualrevenue": "revenue",
        "property_createdate": "created_at",
    }
    return {
        "contact.csv": org.leads.select(
            id=contact,
            property_email="email",
            property_company="company",
            property_jobtitle="title",
            property_hs_analytics_source="source",
            property_hs_lead_status="lead_status",
            property_hs_email_optout="email_opt_out",
            property_lastmodifieddate=_CHANGED,
            property_hs_lifecyclestage_opportunity_date="converted_at",
            property_associatedcompanyid=company,
            **profile,
        ),
        "company.csv": org.accounts.select(
            id=company, property_name="name", property_domain="website", **profile
        ),
        "deal.csv": org.opportunities.select(
            deal_id=deal,
            deal_pipeline_stage_id=col("won").cast(pl.Int8).fill_null(2),
            property_amount="amount",
            property_createdate="created_at",
            property_closedate="closed_at",
        ),
        "deal_pipeline_stage.csv": pl.DataFrame(
            {"stage_id": [0, 1, 2], "pipeline_id": 1, "probability": [0.0, 1.0, 0.4]}
        ),
        "deal_contact.csv": org.opportunities.select(deal_id=deal, contact_id=contact),
        "deal_company.csv": org.opportunities.select(deal_id=deal, company_id=company),
        "email_event.csv": events.filter(col("type").is_in(list(HUBSPOT_EMAILS))).select(
            "id",
            col("type").replace(HUBSPOT_EMAILS),
            created="occurred_at",
            recipient="email",
            email_campaign_id="asset",
        ),
        "contact_form_submission.csv": events.filter(col("type").is_in(HUBSPOT_FORMS)).select(
            conversion_id="id",
            contact_id=contact,
            timestamp="occurred_at",
            title=pl.coalesce("asset", "type"),
        ),
        "engagement_contact.csv": engagements.select(
            engagement_id="id",
            contact_id=contact,
            engagement_type=col("type").replace(HUBSPOT_ENGAGEMENTS),
        ),
        "engagement_call.csv": engagements.select(
            engagement_id="id", property_hs_timestamp="occurred_at"
        ),
    }


def pardot(org):
    """Fivetran tables. A conversion shows only as an opportunity."""
    prospect, deal = number("lead_id"), number("opportunity_id")
    kinds = pl.DataFrame(
        [(name, *code) for name, code in PARDOT_CODES.items()],
        ["type", "code", "name"],
        orient="row",
    )
    return {
        "prospect.csv": org.leads.select(
            *("email", "company", "country", "city", "industry", "employees", "source"),
            "created_at",
            id=prospect,
            job_title="title",
            annual_revenue="revenue",
            opted_out="email_opt_out",
            is_do_not_email=None,
            is_do_not_call="do_not_call",
        ),
        "visitor_activity.csv": org.activities.join(kinds, on="type", maintain_order="left").select(
            id=_ROW,
            prospect_id=prospect,
            type="code",
            type_name="name",
            details="asset",
            created_at="occurred_at",
        ),
        "opportunity.csv": org.opportunities.select(
            "created_at",
            "closed_at",
            id=deal,
            value="amount",
            status=col("won").replace_strict({True: "Won", False: "Lost"}, default="Open"),
        ),
        "opportunity_prospect.csv": org.opportunities.select(
            opportunity_id=deal, prospect_id=prospect
        ),
    }


def marketo(org):
    """Bulk extracts. A conversion shows only as an opportunity."""
    lead = number("lead_id")
    return {
        "leads.csv": org.leads.select(
            *("email", "company", "country", "city", "industry", "title"),
            id=lead,
            numberOfEmployees="employees",
            annualRevenue="revenue",
            leadSource="source",
            leadStatus="lead_status",
            unsubscribed="email_opt_out",
            doNotCall="do_not_call",
            createdAt="created_at",
            updatedAt=_CHANGED,
        ),
        "activities.csv": org.activities.filter(col("type").is_in(list(MARKETO_CODES))).select(
            marketoGUID=_ROW,
            leadId=lead,
            activityDate="occurred_at",
            activityTypeId=col("type").replace_strict(MARKETO_CODES),
            primaryAttributeValue="asset",
            attributes=lit("{}"),
        ),
        "opportunities.csv": org.opportunities.select(
            "amount",
            externalOpportunityId="opportunity_id",
            createdAt="created_at",
            closeDate="closed_at",
            isClosed=col("won").is_not_null(),
            isWon=col("won").fill_null(False),
        ),
        "roles.csv": org.opportunities.select(
            externalOpportunityId="opportunity_id", leadId=lead, role=lit("Buyer")
        ),
    }


# Each system's writer, how it spells times and blanks, and the activity types that it can hold.
FORMATS = {
    "salesforce": (salesforce, "%Y-%m-%dT%H:%M:%S.000+0000", "", None),
    "hubspot": (
        hubspot,
        "%Y-%m-%d %H:%M:%S",
        "",
        [*HUBSPOT_EMAILS, *HUBSPOT_FORMS, *HUBSPOT_ENGAGEMENTS],
    ),
    "pardot": (pardot, "%Y-%m-%d %H:%M:%S UTC", "", list(PARDOT_CODES)),
    "marketo": (marketo, "%Y-%m-%dT%H:%M:%SZ", "null", list(MARKETO_CODES)),
}


def write_as(system, org, folder):
    writer, time_format, blank, _ = FORMATS[system]
    folder.mkdir(parents=True, exist_ok=True)
    for name, frame in writer(org).items():
        frame.write_csv(folder / name, datetime_format=time_format, null_value=blank)


def in_native_form(system, org):
    """The org without the facts that the system's files, as written here, do not hold."""
    types = FORMATS[system][3]
    activities = org.activities.filter(col("type").is_in(types)) if types else org.activities
    org = replace(org, activities=activities, messages=org.messages.clear())
    if system == "salesforce":
        account_id = pl.when(_CONVERTED).then("account_id")
        leads = org.leads.with_columns(account_id)
        return replace(org, leads=leads, activities=activities.drop("asset"))
    if system == "hubspot":
        return org
    unheld = ["account_id", "converted_at", *(["disqualified_at"] if system == "pardot" else [])]
    return replace(
        org,
        leads=org.leads.drop(unheld),
        accounts=org.accounts.clear(),
        opportunities=org.opportunities.drop("account_id"),
    )
