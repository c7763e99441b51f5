"""Who else is at the account, what they did, and whether it has bought before."""

import numpy as np
import polars as pl

from lead_assets.features.families.activity import FAST_HALF_LIFE_DAYS, WINDOWS
from lead_assets.features.plan import describe
from lead_assets.features.snapshots import Columns, Snapshots

CONTACTS = "contacts"
NEW_CONTACT_DAYS = 90


def colleague_features(snapshots: Snapshots) -> Columns:
    vocabulary = snapshots.vocabulary
    if not vocabulary.has_colleagues:
        return
    people = snapshots.timelines.people[
        "history_key", "created_at", "converted_at", "disqualified_at"
    ]
    arrivals = snapshots.of_account(people, "created_at")
    yield describe("colleagues", CONTACTS, "Contacts at the account"), arrivals.count()
    if not vocabulary.dated:
        return
    label = f"Contacts added in the last {NEW_CONTACT_DAYS} days"
    yield describe("colleagues", CONTACTS, label), arrivals.count(days=NEW_CONTACT_DAYS)

    # An open subject has not converted and a lead is not disqualified, so these are all colleagues.
    lost = snapshots.of_account(people.drop_nulls("disqualified_at"), "disqualified_at")
    yield describe("colleagues", "lost colleagues", "Contacts disqualified"), lost.count()
    if snapshots.grain == "lead":
        won = snapshots.of_account(people.drop_nulls("converted_at"), "converted_at")
        topic = "converted colleagues"
        yield describe("colleagues", topic, "Colleagues who converted"), won.count()
        label = "Days since a colleague converted"
        yield describe("colleagues", topic, label, unit="days_ago"), won.days_since()
    if vocabulary.types:
        yield from (
            _others_activity(snapshots) if snapshots.grain == "lead" else _active_people(snapshots)
        )


def deal_features(snapshots: Snapshots) -> Columns:
    if not snapshots.vocabulary.has_deals:
        return
    deals = snapshots.timelines.deals
    opened = snapshots.of_account(deals, "created_at").count()
    closed = snapshots.of_account(
        deals.drop_nulls("closed_at").with_columns(
            closed_at=pl.max_horizontal("created_at", "closed_at")
        ),
        "closed_at",
    )
    yield (
        describe("colleagues", "open deals", "Open deals at the account"),
        opened - closed.count(),
    )
    yield (
        describe("colleagues", "won deals", "Deals won at the account"),
        closed.count(pl.col("won")),
    )
    yield (
        describe("colleagues", "lost deals", "Deals lost at the account"),
        closed.count(~pl.col("won")),
    )


def _others_activity(snapshots: Snapshots) -> Columns:
    account, own, topic = snapshots.account_actions, snapshots.actions, "colleagues' activity"
    for days in (7, 30, 365):
        label = f"Colleagues' activity in the last {WINDOWS[days]}"
        feature = describe("colleagues", topic, label, unit="times", about=topic, window_days=days)
        yield (
            feature,
            snapshots.if_logged(account.count(days=days) - own.count(days=days)),
        )
    points = pl.col("points")
    others = account.total(points, FAST_HALF_LIFE_DAYS) - own.total(points, FAST_HALF_LIFE_DAYS)
    label = "Colleagues' activity points, weighted to recent weeks"
    # Rounded, since the difference of two equal sums can be a speck instead of 0.
    yield describe("colleagues", topic, label), snapshots.if_logged(np.abs(others.round(6)))


def _active_people(snapshots: Snapshots) -> Columns:
    actor = pl.col("person_id")
    active = snapshots.actions.count(actor.is_not_null() & actor.is_first_distinct())
    yield (
        describe("colleagues", CONTACTS, "Contacts who have been active"),
        snapshots.if_logged(active),
    )
