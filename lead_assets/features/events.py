"""Activities, messages and deals, each brought to its person and account."""

from collections.abc import Mapping
from datetime import timedelta

import polars as pl

from lead_assets.features.activity_types import classify
from lead_assets.schema import FLAG, NUMBER, TEXT, TIME, Schema
from lead_assets.settings.features import Category

# A message's clicks carry only the time of sending. Nearly all come within this long, so dating
# them then keeps a click out of the snapshots that were taken before it.
CLICK_DELAY = timedelta(days=3)
# Messages are most of an org's rows. Taking this many at a time bounds the memory.
MESSAGE_BATCH = 1_000_000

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


class Owners:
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


def gather_events(
    activities: pl.DataFrame,
    messages: pl.DataFrame,
    owners: Owners,
    categories: Mapping[str, Category],
) -> pl.DataFrame:
    logged = classified_events(owners.attach(activities), categories)
    # A CRM's emails are in both tables, and the activity log has the truer times.
    logged_sends = logged["person_id", "occurred_at"].filter(logged["category"] == "seller")
    messages = messages.select(
        "lead_id", "channel", "clicks", occurred_at="sent_at", asset="campaign"
    )
    parts = [logged]
    for batch in messages.iter_slices(MESSAGE_BATCH):
        sends = owners.attach(batch).join(logged_sends, on=logged_sends.columns, how="anti")
        clicks = sends.filter(pl.col("clicks") > 0).with_columns(
            pl.col("occurred_at") + CLICK_DELAY, type=pl.col("channel") + " click"
        )
        sends = sends.with_columns(type=pl.col("channel") + " sent")
        parts += [classified_events(events, categories) for events in (sends, clicks)]
    return in_time_order(pl.concat(parts))


def classified_events(events: pl.DataFrame, categories: Mapping[str, Category]) -> pl.DataFrame:
    """Those that count, as `TIMELINE_EVENTS`."""
    events = events.drop_nulls(["occurred_at", "type"])
    kinds = classify(events["type"].unique(), categories)
    counted = events.join(kinds.remove(category="ignored"), on="type")
    return (
        TIMELINE_EVENTS.conform(counted)
        .select(*TIMELINE_EVENTS.types)
        .with_columns(pl.when(pl.col("value").is_finite()).then("value"))
    )


def in_time_order(events: pl.DataFrame) -> pl.DataFrame:
    """In an order that leaves nothing to chance."""
    order = pl.arg_sort_by("occurred_at", "type", "asset", "person_id", "history_key", "value")
    return events[events.select(order).to_series()]


def gather_deals(opportunities: pl.DataFrame, persons: pl.DataFrame) -> pl.DataFrame:
    """A deal that a lead joined by converting is theirs only from then on."""
    joined = persons.filter("account_from_conversion").select("person_id", joined_at="converted_at")
    return (
        opportunities.with_columns(created_at=pl.coalesce("created_at", "closed_at"))
        .drop_nulls("created_at")
        .join(joined, on="person_id", how="left")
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
