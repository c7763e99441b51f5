"""Who else is at the account, what they did, and whether it has bought before."""

import numpy as np
import polars as pl

from lead_assets.features.families.activity import FAST_HALF_LIFE_DAYS, WINDOWS
from lead_assets.features.plan import Feature, describe
from lead_assets.features.snapshots import Columns, Snapshots

CONTACTS = "contacts"
COLLEAGUES_ACTIVITY = "colleagues' activity"
NEW_CONTACT_DAYS = 90


def _tally(topic: str, noun: str, rest: str) -> Feature:
    """A count of `noun`s, as in "Contacts at the account"."""
    says = (f"No {noun}s {rest}", f"1 {noun} {rest}", f"{{}} {noun}s {rest}")
    return describe("colleagues", topic, f"{noun.capitalize()}s {rest}", says=says)


ALL_CONTACTS = _tally(CONTACTS, "contact", "at the account")


def colleague_features(snapshots: Snapshots) -> Columns:
    vocabulary = snapshots.vocabulary
    if not vocabulary.has_colleagues:
        return
    people = snapshots.timelines.people[
        "history_key", "created_at", "converted_at", "disqualified_at"
    ]
    arrivals = snapshots.of_account(people, "created_at")
    yield ALL_CONTACTS, arrivals.count()
    if not vocabulary.dated:
        return
    lately = f"at the account in the last {NEW_CONTACT_DAYS} days"
    yield _tally(CONTACTS, "new contact", lately), arrivals.count(days=NEW_CONTACT_DAYS)

    # An open subject has not converted and a lead is not disqualified, so these are all colleagues.
    lost = snapshots.of_account(people.drop_nulls("disqualified_at"), "disqualified_at")
    yield _tally("lost colleagues", "disqualified contact", "at the account"), lost.count()
    if snapshots.grain == "lead":
        won = snapshots.of_account(people.drop_nulls("converted_at"), "converted_at")
        topic, label = "converted colleagues", "Days since a colleague converted"
        yield _tally(topic, "colleague", "converted earlier"), won.count()
        says = ("", "", "A colleague converted {}")
        yield describe("colleagues", topic, label, unit="days_ago", says=says), won.days_since()
        if vocabulary.types:
            yield from _others_activity(snapshots)
    elif vocabulary.types:
        actor = pl.col("person_id")
        active = snapshots.actions.count(actor.is_not_null() & actor.is_first_distinct())
        yield _tally(CONTACTS, "contact", "with any activity"), snapshots.if_logged(active)


def deal_features(snapshots: Snapshots) -> Columns:
    if not snapshots.vocabulary.has_deals:
        return
    deals = snapshots.timelines.deals
    closing = pl.max_horizontal("created_at", "closed_at")
    opened = snapshots.of_account(deals, "created_at")
    closed = snapshots.of_account(
        deals.drop_nulls("closed_at").with_columns(closed_at=closing), "closed_at"
    )
    for kind, count in (
        ("open deal", opened.count() - closed.count()),
        ("won deal", closed.count(pl.col("won"))),
        ("lost deal", closed.count(~pl.col("won"))),
    ):
        yield _tally("deals", kind, "at the account"), count


def _others_activity(snapshots: Snapshots) -> Columns:
    account, own, topic = snapshots.account_actions(), snapshots.actions, COLLEAGUES_ACTIVITY
    for days in (7, 30, 365):
        label = f"Colleagues' activity in the last {WINDOWS[days]}"
        feature = describe("colleagues", topic, label, unit="times", window_days=days)
        yield feature, snapshots.if_logged(account.count(days=days) - own.count(days=days))
    points = pl.col("points")
    others = account.total(points, FAST_HALF_LIFE_DAYS) - own.total(points, FAST_HALF_LIFE_DAYS)
    label = "Colleagues' activity points, weighted to recent weeks"
    # Rounded, since the difference of two equal sums can be a speck instead of 0.
    yield describe("colleagues", topic, label), snapshots.if_logged(np.abs(others.round(6)))
