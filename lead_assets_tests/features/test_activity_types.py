import polars as pl
import pytest

from lead_assets.features.activity_types import categories_of, default_category

NAMES = {
    "digital": "api_call|task_completed|Invite Sent|file_converted|calendar_synced|note_created"
    "|email_verified|member_added|email_open",
    "seller": "Call|Discovery call|Email: pricing|sales_email|email_sent|Task|SMS sent|Send Email"
    "|Campaign invitation|webinar_invitation|LinkedIn message|Left voicemail|mailing sent: Type A"
    "|Program: Invited|Welcome Email Sent|Zoom call|Send Quote",
    "ignored": "Converted|Convert Lead|Sync Lead to SFDC|Opportunity Created|Trial Converted",
}


@pytest.mark.parametrize("category", NAMES)
def test_only_a_name_that_is_wholly_about_sales_is_not_the_buyers(category):
    names = NAMES[category].split("|")
    assert {name: default_category(name) for name in names} == dict.fromkeys(names, category)


def test_a_message_is_our_own_touch_on_any_channel():
    activities, messages = (
        pl.DataFrame({"type": ["invoice sent"]}),
        pl.DataFrame({"channel": ["Pigeon"]}),
    )
    assert categories_of(activities, messages, {}) == {
        "invoice sent": "digital",
        "Pigeon sent": "seller",
    }
