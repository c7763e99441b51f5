"""The timelines of one account, with an entered lead among its people."""

from typing import Any

import polars as pl

from lead_assets.crm.tables import ACTIVITIES
from lead_assets.features.events import classified_events, in_time_order
from lead_assets.features.timelines import Timelines, gather_attributes
from lead_assets.serve.directory import Keys
from lead_assets.serve.lookup import Lookup
from lead_assets.settings import Settings


class AccountTimelines:
    """As `Timelines.of_accounts`, in a time that does not grow with the org."""

    def __init__(self, whole: Timelines) -> None:
        self._whole = whole
        self._tables = {
            "people": Lookup(whole.people, whole.people["history_key"]),
            "attributes": Lookup(whole.attributes, whole.people["history_key"]),
            "events": Lookup(whole.events, whole.events["history_key"]),
            "deals": Lookup(whole.deals, whole.deals["history_key"]),
        }

    def __getitem__(self, history_key: str) -> Timelines:
        tables = {name: rows[history_key] for name, rows in self._tables.items()}
        return self._whole.model_copy(update=tables)


def with_person(
    account: Timelines,
    keys: Keys,
    person: pl.DataFrame,
    profile: pl.DataFrame,
    employer: pl.DataFrame,
) -> Timelines:
    """`person` replaces the account's person of that id, if any, and keeps their events."""
    member = pl.DataFrame([person.row(0, named=True) | keys._asdict()], account.people.schema)
    attributes = gather_attributes(person, profile, employer)
    others = account.people["person_id"] != person["person_id"].item()
    return account.model_copy(
        update={
            "people": pl.concat([account.people.filter(others), member]),
            "attributes": pl.concat([account.attributes.filter(others), attributes]),
        }
    )


def with_activities(
    account: Timelines,
    keys: Keys,
    person_id: str,
    activities: list[dict[str, Any]],
    settings: Settings,
) -> Timelines:
    """An activity that the drop already holds counts once."""
    owner = {"person_id": person_id, "history_key": keys.history_key}
    schema = ACTIVITIES.types | dict.fromkeys(owner, pl.String())
    entered = pl.DataFrame([activity | owner for activity in activities], schema)
    events = classified_events(entered, account.categories | settings.activity_categories).join(
        account.events, on=["person_id", "occurred_at", "type"], how="anti"
    )
    return account.model_copy(update={"events": in_time_order(pl.concat([account.events, events]))})
