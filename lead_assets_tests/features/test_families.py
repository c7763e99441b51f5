import numpy as np
import polars as pl
import pytest

from lead_assets.features.build import present_features
from lead_assets.settings import Settings
from lead_assets_tests.features.orgs import day, days, snapshot, timelines_of, training_set_of

LEADS = {
    "lead_id": ["ann", "bob", "cat", "dan"],
    "company": ["Acme", "Acme", "Acme", "Other"],
    "created_at": days([0, 5, 50, 0]),
    "source": ["Web", "Fair", "Fair", "Web"],
    "employees": [10.0, 10.0, 10.0, 500.0],
}


def log(*rows):
    frame = pl.DataFrame(rows, ["lead_id", "day", "type", "asset", "value"], orient="row")
    return frame.with_columns(occurred_at=days(frame["day"])).drop("day")


ACTIVITIES = log(
    ("ann", 1, "email sent", "Spring", None),
    ("ann", 3, "email click", "Spring", None),
    ("ann", 10, "trade show", "Expo", None),
    ("bob", 10, "trade show", "Expo", None),
    ("ann", 11, "email sent", "Summer", None),
    ("ann", 15, "order", None, 30.0),
    ("ann", 19, "order", None, 10.0),
    ("ann", 20, "order", None, 999.0),
)


def seen(subject, at, leads=LEADS, settings=None, as_of=60, **tables):
    grain = "account" if subject == "Acme" else "lead"
    tables = {"activities": ACTIVITIES} | tables
    timelines = timelines_of(leads, day(as_of), Settings(**settings or {}), **tables)
    plan = training_set_of(timelines, grain, **settings or {}).plan
    return snapshot(timelines, plan, subject, day(at))


def assert_holds(found, expected):
    assert {label: found[label] for label in expected} == pytest.approx(expected)


def test_a_leads_features_are_what_their_labels_say():
    expected = {
        "Source": "Web",
        "Days since created": 20,
        "order in the last day": 1,  # the one at the snapshot's own instant is not seen
        "order in the last 7 days": 2,
        "Days since last email click": 17,
        "email click, weighted to recent months": 0.5 ** (17 / 116),
        "activity in the last 30 days": 4,  # our two emails are not her activity
        "touch from us in the last 30 days": 2,
        "Clicks for each message sent": 0.5,
        "Total value of order": 40,
        "Average value of order": 20,
        "Last campaign": "order",
        "Third-last campaign": "email sent",
        "Average days between campaigns": 18 / 5,
        "Average days after each touch from us": 3,
        "Times one enquiry followed one touch from us": 4,
        "Contacts at the account": 2,
        "Colleagues' activity in the last 30 days": 1,
    }
    assert_holds(seen("ann", 20), expected)


def test_colleagues_at_one_campaign_are_one_step_with_a_head_count():
    expected = {"Campaigns": 6, "People per event or meeting": 2, "Touches per employee": 0.7}
    assert_holds(seen("Acme", 20), expected)


def test_an_account_is_described_by_the_members_it_had_by_then():
    assert_holds(seen("Acme", 20), {"Source": "Web", "Contacts at the account": 2})
    assert_holds(seen("Acme", 55), {"Source": "Fair", "Contacts at the account": 3})


def test_a_colleagues_conversion_counts_only_afterwards():
    leads = LEADS | {"converted_at": days([np.nan, 30, np.nan, np.nan])}
    assert [seen("ann", at, leads)["Colleagues converted earlier"] for at in (30, 31)] == [0, 1]


def test_a_link_that_a_conversion_made_joins_nobody_in_snapshots():
    leads = LEADS | {"final_company": ["Acme"] * 4, "converted_at": days([np.nan] * 3 + [30])}
    assert seen("dan", 20, leads)["Colleagues' activity in the last 30 days"] == 0
    timelines = timelines_of(leads, day(60))
    assert present_features(timelines, training_set_of(timelines, "account").plan).is_empty()


def test_an_accounts_own_events_and_deals_reach_its_people():
    found = seen(
        "ann",
        20,
        accounts={"account_id": ["A1"], "name": ["Acme"]},
        activities={"account_id": ["A1"], "occurred_at": day(18), "type": "visit"},
        opportunities={
            "account_id": ["A1"],
            "created_at": day(2),
            "closed_at": day(25),
            "won": True,
        },
    )
    expected = {
        "Colleagues' activity in the last 7 days": 1,
        "Open deals at the account": 1,
        "Won deals at the account": 0,
    }
    assert_holds(found, expected)


def test_an_email_in_both_tables_counts_once_and_an_undated_click_is_not_seen_early():
    messages = {
        "lead_id": "ann",
        "sent_at": days([1, 18]),
        "channel": ["email", "sms"],
        "clicks": 1,
    }
    expected = {
        "touch from us in the last 30 days": 3,
        "email click in the last year": 1,
        "sms click in the last year": 0,
    }
    assert_holds(seen("ann", 20, messages=messages), expected)
    assert seen("ann", 25, messages=messages)["sms click in the last year"] == 1


def test_a_type_that_was_not_kept_is_not_read_as_nothing_done():
    forms = [("ann", at, "form", None, None) for at in range(1, 700, 20)]
    views = [("ann", at, "page view", None, None) for at in range(610, 700)]
    then, now = (seen("ann", at, activities=log(*forms, *views), as_of=700) for at in (300, 700))
    assert then["page view in the last 30 days"] is None
    assert now["page view in the last 30 days"] == 30
    assert now["activity in the last 30 days"] == now["form in the last 30 days"]


def test_a_log_that_has_stopped_is_not_read_as_silence():
    found = seen("ann", 60, until={"activities_until": day(21)})
    assert_holds(found, {"Days since last order": 1, "Days since created": 60})


def test_settings_recategorize_a_type():
    settings = {"activity_categories": {"Order": "seller", "Trade_Show": "ignored"}}
    assert seen("ann", 20, settings=settings)["activity in the last 30 days"] == 1


def test_rules_hold_over_columns_and_activities():
    rules = [
        {"column": "Source", "one_of": ["web"], "points": 1},
        {"column": "source", "contains": ".*", "points": 1},
        {"column": "employees", "at_least": 200, "points": 1},
        {"activity": "Order", "at_least": 2, "within_days": 7, "points": 1},
        {"activity": "trade show", "contains": "summit", "points": 1},
        {"activity": "email click", "at_most": 0, "within_days": 7, "points": -1},
    ]
    assert list(seen("ann", 20, settings={"points": rules}).values())[-6:] == [1, 0, 0, 1, 0, 1]
