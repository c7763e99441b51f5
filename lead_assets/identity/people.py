"""One row for each person, with their outcome and whether they are scored."""

import polars as pl

from lead_assets.crm.linked_records import first_records
from lead_assets.crm.outcomes import choose_outcome, deal_outcomes
from lead_assets.crm.staging import OPT_OUTS
from lead_assets.crm.systems import titles_of
from lead_assets.crm.tables import LEADS, PERSON_COLUMNS
from lead_assets.identity.tables import PEOPLE
from lead_assets.settings import Settings
from lead_assets.settings.reading import Outcome

# What still counts of a contact that a lead became.
_FROM_CONTACTS = {"created_at", "email", "account_id", "account_from_conversion", *OPT_OUTS}


def resolve_people(
    leads: pl.DataFrame, accounts: pl.DataFrame, opportunities: pl.DataFrame, settings: Settings
) -> pl.DataFrame:
    """People in the order of their earliest records."""
    leads = LEADS.conform(leads)
    outcome = choose_outcome(leads, opportunities, settings.outcome)
    is_flat = (
        outcome == "lead_converted"
        and leads["converted"].any()
        and not leads["converted_at"].count()
    )
    people = _merge_records(leads, first_records(leads, by_address=not is_flat))
    converted, can_convert = pl.col("converted"), pl.lit(True)
    if outcome == "lead_converted":
        if leads["crm_object"].is_in(titles_of("lead")).any():
            can_convert = ~pl.col("_only_contact")
        if leads["converted_at"].count():
            converted = pl.col("converted_at").is_not_null() | converted.fill_null(False)
    else:
        people = _with_deal_outcomes(people, opportunities, outcome)
    status = (
        pl.when(is_excluded(settings.exclude_domains, accounts))
        .then(pl.lit("excluded_domain"))
        .when(converted)
        .then(pl.lit("converted"))
        .when(~can_convert)
        .then(pl.lit("already_contact"))
        .when(pl.col("disqualified_at").is_not_null() | pl.col("disqualified"))
        .then(pl.lit("disqualified"))
        .otherwise(pl.lit("scored"))
    )
    people = people.with_columns(status=status, converted=converted)
    return PEOPLE.conform(people.drop("_only_contact", "disqualified"))


def _merge_records(leads: pl.DataFrame, first: pl.Series) -> pl.DataFrame:
    values = [*PERSON_COLUMNS, "disqualified", *LEADS.extras(leads)]
    is_contact = pl.col("crm_object").is_in(titles_of("contact")).fill_null(False)
    records = leads.with_columns(_first=first, _is_first=first == pl.int_range(pl.len()))
    is_alone = pl.col("_first").is_unique()
    alone = records.filter(is_alone).select(
        "_first",
        *values,
        person_id="lead_id",
        lead_ids=pl.concat_list("lead_id"),
        _only_contact=is_contact,
    )
    # Only converters have a contact beside their lead, so its fields would give them away.
    is_lead = pl.col("crm_object").is_in(titles_of("lead")).fill_null(False)
    gives_away = is_contact & is_lead.any().over("_first")
    several = (
        records.filter(~is_alone)
        .sort(~pl.col("_is_first"), "created_at", "lead_id", nulls_last=True)
        .with_columns(
            pl.when(~gives_away).then(pl.col(name)) for name in values if name not in _FROM_CONTACTS
        )
        .group_by("_first")
        .agg(
            *map(_merged, values),
            person_id=pl.col("lead_id").first(),
            lead_ids="lead_id",
            _only_contact=is_contact.any() & ~is_lead.any(),
        )
    )
    return pl.concat([alone, several]).sort("_first").drop("_first")


def _merged(name: str) -> pl.Expr:
    """One value from a person's records, which come earliest first."""
    column = pl.col(name)
    if name in (*OPT_OUTS, "converted", "disqualified"):
        return column.max()
    if name == "converted_at":
        return column.min()
    if name == "disqualified_at":
        # Someone who came back as a new lead is open again. A synced copy is not a new lead.
        return column.filter(pl.col("same_as").is_null() | column.is_not_null()).last()
    if name in ("account_id", "account_from_conversion"):
        return column.filter(pl.col("account_id").is_not_null()).first()
    return column.drop_nulls().first()


def _with_deal_outcomes(
    people: pl.DataFrame, opportunities: pl.DataFrame, outcome: Outcome
) -> pl.DataFrame:
    """A deal converts its contacts. One that names none converts those then at its account."""
    has_contacts = pl.col("lead_id").is_not_null().any().over("opportunity_id")
    deals = deal_outcomes(opportunities, outcome).filter(
        pl.col("lead_id").is_not_null() | pl.col("opportunity_id").is_null() | ~has_contacts
    )
    members = people.select("person_id", lead_id="lead_ids").explode("lead_id")
    named = deals.join(members, on="lead_id").select("person_id", "converted_at")
    joined_at = pl.coalesce(pl.when("account_from_conversion").then("converted_at"), "created_at")
    # From the start of that day, since a deal's close has a date and no time.
    since = joined_at.dt.truncate("1d").fill_null(pl.datetime(1, 1, 1))
    at_account = (
        people.select("person_id", "account_id", since=since)
        .sort("since")
        .join_asof(
            deals.filter(pl.col("lead_id").is_null())
            .select("account_id", "converted_at")
            .drop_nulls()
            .sort("converted_at"),
            left_on="since",
            right_on="converted_at",
            by="account_id",
            strategy="forward",
            check_sortedness=False,
        )
        .select("person_id", "converted_at")
        .drop_nulls()
    )
    firsts = pl.concat([named, at_account]).group_by("person_id").agg(pl.col("converted_at").min())
    return (
        people.drop("converted_at", "converted")
        .join(
            firsts.with_columns(converted=True), on="person_id", how="left", maintain_order="left"
        )
        .with_columns(pl.col("converted").fill_null(False))
    )


def is_excluded(domains: list[str], accounts: pl.DataFrame) -> pl.Expr:
    """By their address, or by the website that they or their account gave."""
    if not domains:
        return pl.lit(False)

    def host(address: pl.Expr) -> pl.Expr:
        return "." + address.str.to_lowercase().str.extract(
            r"^(?:\w+://)?(?:[^/]*@)?\.?([^/:?\s]+)"
        )

    suffixes = pl.select(host(pl.lit(pl.Series(domains))).str.replace(r"^\.www\.", "."))
    employer = pl.col("account_id").replace_strict(
        accounts["account_id"], accounts["website"], default=None
    )
    return pl.any_horizontal(
        False,
        *(
            host(address).str.ends_with(suffix)
            for address in (pl.col("email"), pl.col("website"), employer)
            for suffix in suffixes.to_series().drop_nulls()
        ),
    )
