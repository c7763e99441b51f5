"""The timelines of one account, with an entered lead among its people."""

from typing import Any

import polars as pl

from lead_assets.crm.tables import ACTIVITIES, MESSAGES, OPPORTUNITIES
from lead_assets.features.timelines import Timelines, build_timelines
from lead_assets.identity.tables import ACCOUNT_GROUPS
from lead_assets.serve.directory import Keys
from lead_assets.serve.publication import Publication
from lead_assets.settings import Settings


def with_entered_lead(
    account: Timelines,
    person: pl.DataFrame,
    profile: pl.DataFrame,
    activities: list[dict[str, Any]],
    keys: Keys,
    published: Publication,
    settings: Settings,
) -> Timelines:
    """`person` replaces the account's person of that id, if any, and keeps their events."""
    person_id, lead_id = person["person_id"].item(), person["lead_ids"].item()[0]
    entered = build_timelines(
        person,
        pl.DataFrame([{"person_id": person_id, **keys._asdict()}], ACCOUNT_GROUPS.types),
        published.firmographics.model_copy(update={"people": profile}),
        published.accounts.filter(account_id=person["account_id"].item() or ""),
        pl.DataFrame([each | {"lead_id": lead_id} for each in activities], ACTIVITIES.types),
        MESSAGES.empty(),
        OPPORTUNITIES.empty(),
        published.drop_summary,
        settings,
    )
    # An activity that the drop already holds counts once.
    same = ["person_id", "occurred_at", "type"]
    events = entered.events.join(account.events, on=same, how="anti", maintain_order="left")
    others = account.people["person_id"] != person_id
    return account.model_copy(
        update={
            "people": pl.concat([account.people.filter(others), entered.people]),
            "attributes": pl.concat([account.attributes.filter(others), entered.attributes]),
            "events": pl.concat([account.events, events]).sort(
                "occurred_at", "type", "asset", "person_id", "value"
            ),
        }
    )
