"""Each person, what is known of them, and what they did in time order."""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Literal

import polars as pl

from lead_assets.crm.tables import ACCOUNTS, OPPORTUNITIES, DropSummary
from lead_assets.features.activity_types import categories_of
from lead_assets.features.events import Owners, gather_deals, gather_events
from lead_assets.identity.tables import PEOPLE, Firmographics
from lead_assets.records import Record
from lead_assets.settings.features import Category, FeatureSettings

# The earliest dates, up to this share, may be placeholders or imports from an older system.
STRAY_SHARE = 0.002
# Any longer before the first conversion, outcomes were not being recorded.
LONGEST_LEAD_IN = timedelta(days=365)

ACCOUNT_PREFIX = "account: "

_AS_TYPED = ("source", "title", "industry", "city", "email", "company")
_FROM_PEOPLE = (
    *("person_id", "status", "created_at", "converted_at", "converted", "disqualified_at"),
    *("account_from_conversion", "email_opt_out", "sms_opt_out", "do_not_call", "crm_score"),
)


class Timelines(Record):
    people: pl.DataFrame
    attributes: pl.DataFrame
    """One row for each row of `people`: the columns that features and rules may read."""
    events: pl.DataFrame
    """In time order."""
    deals: pl.DataFrame
    kind: Literal["funnel", "flat"]
    as_of: datetime
    outcomes_until: datetime
    activities_until: datetime
    withheld_columns: dict[str, str]
    categories: dict[str, Category] = {}
    """Of each type of activity in the drop, the ignored ones too."""

    @property
    def is_lead(self) -> pl.Series:
        """Who teaches. A contact who never was a lead is a colleague, but could not convert."""
        return self.people["status"] != "already_contact"

    @property
    def leads(self) -> pl.DataFrame:
        return self.people.filter(self.is_lead)

    @property
    def starts_at(self) -> datetime:
        """When the history begins."""
        created, converted = self.leads["created_at"], self.people["converted_at"]
        known = [
            times for times in (created, self.events["occurred_at"], converted) if times.count()
        ]
        if not known:
            return self.as_of
        start = earliest(known[0])
        return max(start, earliest(converted) - LONGEST_LEAD_IN) if converted.count() else start

    def of_accounts(self, history_keys: Collection[str]) -> "Timelines":
        """Only these accounts. Their snapshots are the same as in the whole, and far cheaper."""
        return self.only("history_key", history_keys)

    def only(self, key: str, wanted: Collection[str]) -> "Timelines":
        """Only the people and events with these values of `key`, and their accounts' deals."""
        chosen = pl.col(key).is_in(list(wanted))
        members = self.people.select(chosen).to_series()
        people = self.people.filter(members)
        return self.model_copy(
            update={
                "people": people,
                "attributes": self.attributes.filter(members),
                "events": self.events.filter(chosen),
                "deals": self.deals.filter(
                    pl.col("history_key").is_in(people["history_key"].implode())
                ),
            }
        )


def earliest(times: pl.Series) -> datetime:
    """The first time, but for strays such as 1900-01-01."""
    return times.drop_nulls().sort()[int(times.count() * STRAY_SHARE)]


def build_timelines(
    people: pl.DataFrame,
    account_groups: pl.DataFrame,
    firmographics: Firmographics,
    accounts: pl.DataFrame,
    activities: pl.DataFrame,
    messages: pl.DataFrame,
    opportunities: pl.DataFrame,
    summary: DropSummary,
    settings: FeatureSettings,
) -> Timelines:
    people = people.filter(pl.col("status") != "excluded_domain")
    keys = account_groups.select("person_id", "account_key", "history_key").unique(
        "person_id", keep="first"
    )
    persons = (
        people.select(*_FROM_PEOPLE, "lead_ids")
        .join(keys, on="person_id", how="left", maintain_order="left")
        .with_columns(pl.col("account_key", "history_key").fill_null(pl.col("person_id")))
    )
    owners = Owners(persons, account_groups)
    dated = persons["converted_at"].count()
    undated = (persons["converted"] & persons["converted_at"].is_null()).sum()
    timeless = not (dated or persons["created_at"].count() or len(activities))
    categories = categories_of(activities, messages, settings.activity_categories)
    return Timelines(
        people=persons.drop("lead_ids"),
        attributes=gather_attributes(people, firmographics.people, accounts),
        events=gather_events(
            activities, messages, owners, categories | settings.activity_categories
        ),
        deals=gather_deals(owners.attach(opportunities[list(OPPORTUNITIES.columns)]), persons),
        kind="flat" if undated > dated or (timeless and len(persons)) else "funnel",
        as_of=summary.as_of,
        outcomes_until=summary.outcomes_until,
        activities_until=summary.activities_until,
        withheld_columns=summary.withheld_columns,
        categories=categories,
    )


def gather_attributes(
    people: pl.DataFrame, profiles: pl.DataFrame, accounts: pl.DataFrame
) -> pl.DataFrame:
    cleaned = people.select("person_id").join(
        profiles, on="person_id", how="left", maintain_order="left"
    )
    cleaned = cleaned.drop("person_id").with_columns(pl.col("country").fill_null(people["country"]))
    # The user's own `region` is told from ours by a trailing `_`, which their settings can omit.
    columns = {name + "_" * (name in cleaned): people[name] for name in PEOPLE.extras(people)}
    columns |= {name: people[name] for name in _AS_TYPED} | cleaned.to_dict()

    link = people.select(
        pl.when(pl.col("account_from_conversion").not_().fill_null(True)).then("account_id")
    )
    rows = link.join(
        accounts.select("account_id").with_row_index(),
        on="account_id",
        how="left",
        maintain_order="left",
    )["index"]
    for name in ACCOUNTS.extras(accounts):
        columns[ACCOUNT_PREFIX + name] = accounts[name].gather(rows)
    return pl.DataFrame(columns)
