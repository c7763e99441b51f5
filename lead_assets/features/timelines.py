"""Each person, what is known of them, and what they did in time order."""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Literal

import polars as pl

from lead_assets.crm.tables import ACCOUNTS, DropSummary
from lead_assets.features.activity_types import classify
from lead_assets.identity.tables import ACCOUNT_GROUPS, PEOPLE, Firmographics
from lead_assets.records import Record
from lead_assets.schema import FLAG, NUMBER, TEXT, TIME, Schema
from lead_assets.settings.features import FeatureSettings

# A message's clicks carry only the time of sending. Nearly all come within this long, so dating
# them then keeps a click out of the snapshots that were taken before it.
CLICK_DELAY = timedelta(days=3)

# The earliest dates, up to this share, may be placeholders or imports from an older system.
STRAY_SHARE = 0.002

ACCOUNT_PREFIX = "account: "

_AS_TYPED = ("source", "title", "industry", "city", "email", "company")
_FROM_PEOPLE = (
    *("person_id", "status", "created_at", "converted_at", "converted", "disqualified_at"),
    *("account_from_conversion", "email_opt_out", "sms_opt_out", "do_not_call", "crm_score"),
)
TIMELINE_PEOPLE = Schema(
    {name: PEOPLE.columns[name] for name in _FROM_PEOPLE}
    | {name: ACCOUNT_GROUPS.columns[name] for name in ("account_key", "history_key")},
    key=("person_id",),
)

TIMELINE_EVENTS = Schema(
    {
        "person_id": (TEXT, "Who did it; blank if only the account is known"),
        "history_key": (TEXT, "Their account, without the links that conversions made"),
        "occurred_at": (TIME, "When"),
        "type": (pl.Categorical(), "What kind of activity"),
        "asset": (TEXT, "The campaign, page or form"),
        "value": (NUMBER, "An amount that goes with it"),
        "category": (
            pl.Categorical(),
            "`digital`, `in_person`, `customer`, `seller` or `negative`",
        ),
        "points": (NUMBER, "Its weight in the decayed score"),
    }
)

TIMELINE_DEALS = Schema(
    {
        "history_key": (TEXT, "The account"),
        "created_at": (TIME, "When it opened"),
        "closed_at": (TIME, "When it closed"),
        "won": (FLAG, "Blank while open"),
    }
)


class Timelines(Record):
    people: pl.DataFrame
    attributes: pl.DataFrame
    """One row for each row of `people`: the columns that features and rules may read."""
    events: pl.DataFrame
    deals: pl.DataFrame
    kind: Literal["funnel", "flat"]
    as_of: datetime
    outcomes_until: datetime
    activities_until: datetime
    withheld_columns: dict[str, str]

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
        for times in (
            self.leads["created_at"],
            self.events["occurred_at"],
            self.people["converted_at"],
        ):
            if times.count():
                return earliest(times)
        return self.as_of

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
    owners = _Owners(persons, account_groups)
    dated = persons["converted_at"].count()
    undated = (persons["converted"] & persons["converted_at"].is_null()).sum()
    timeless = not (dated or persons["created_at"].count() or len(activities))
    return Timelines(
        people=persons.drop("lead_ids"),
        attributes=_attributes(people, firmographics.people, accounts),
        events=_events(owners.attach(activities), owners.attach(messages), settings),
        deals=_deals(owners.attach(opportunities), persons),
        kind="flat" if undated > dated or (timeless and len(persons)) else "funnel",
        as_of=summary.as_of,
        outcomes_until=summary.outcomes_until,
        activities_until=summary.activities_until,
        withheld_columns=summary.withheld_columns,
    )


class _Owners:
    """Leads from a record's `lead_id` or `account_id` to its person and account."""

    def __init__(self, persons: pl.DataFrame, account_groups: pl.DataFrame) -> None:
        self._leads = persons.select("person_id", "history_key", lead_id="lead_ids").explode(
            "lead_id"
        )
        # Only an account's own row: a member's may name an account that their conversion made.
        self._accounts = account_groups.filter(pl.col("person_id").is_null()).select(
            "account_id", of_account="history_key"
        )

    def attach(self, records: pl.DataFrame) -> pl.DataFrame:
        records = records.join(self._leads, on="lead_id", how="left")
        if "account_id" in records.columns:
            records = records.join(self._accounts, on="account_id", how="left").with_columns(
                pl.coalesce("history_key", "of_account")
            )
        return records.drop_nulls("history_key")


def _attributes(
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


def _events(
    activities: pl.DataFrame, messages: pl.DataFrame, settings: FeatureSettings
) -> pl.DataFrame:
    def classified(events: pl.DataFrame) -> pl.DataFrame:
        events = events.drop_nulls(["occurred_at", "type"])
        kinds = classify(events["type"].unique(), settings.activity_categories)
        return TIMELINE_EVENTS.conform(events.join(kinds, on="type")).select(*TIMELINE_EVENTS.types)

    logged = classified(activities)
    # A CRM's emails are in both tables, and the activity log has the truer times.
    sends = messages.rename({"sent_at": "occurred_at", "campaign": "asset"}).join(
        logged.filter(category="seller")["person_id", "occurred_at"],
        on=["person_id", "occurred_at"],
        how="anti",
    )
    clicks = sends.filter(pl.col("clicks") > 0).with_columns(
        pl.col("occurred_at") + CLICK_DELAY, type=pl.col("channel") + " click"
    )
    sends = sends.with_columns(type=pl.col("channel") + " sent")
    return (
        pl.concat([logged, classified(sends), classified(clicks)])
        .filter(pl.col("category") != "ignored")
        .with_columns(pl.when(pl.col("value").is_finite()).then("value"))
        .sort("occurred_at", "type", "asset", "person_id", "history_key", "value")
    )


def _deals(opportunities: pl.DataFrame, persons: pl.DataFrame) -> pl.DataFrame:
    """A deal that a lead joined by converting is theirs only from then on."""
    joined = persons.filter("account_from_conversion").select("person_id", joined_at="converted_at")
    return (
        opportunities.join(joined, on="person_id", how="left")
        .with_columns(
            pl.when(pl.col(name).is_not_null())
            .then(pl.max_horizontal(name, "joined_at"))
            .alias(name)
            for name in ("created_at", "closed_at")
        )
        .sort("created_at", "history_key", "closed_at", "won")
        .filter(
            pl.col("opportunity_id").is_null()
            | pl.struct("opportunity_id", "history_key").is_first_distinct()
        )
        .select(*TIMELINE_DEALS.types)
    )
