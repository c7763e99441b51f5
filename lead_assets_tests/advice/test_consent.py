import polars as pl
import pytest

from lead_assets.advice.consent import account_consent, consents_needed, person_consent
from lead_assets.identity.tables import ACCOUNT_GROUPS, PEOPLE

SPELLINGS = {
    ("email",): "email, EMAIL, E-Mail, e_mail, MarketingEmail, emails, Newsletter, Mail, Mailing",
    ("sms",): "SMS, sms_promo, Text, text message, TextMessage, MMS, WhatsApp, bulkSMS",
    ("call",): "call, Phone, Téléphone, Cold Calling, sales_call, Telemarketing, Voicemail, Voice",
    ("sms", "email"): "Email + SMS",
    (): "LinkedIn, LinkedIn InMail, Direct mail, Push, Telegram, Contextual, Text ads, ^.*$",
}


@pytest.mark.parametrize("needed", SPELLINGS)
def test_an_opt_out_covers_its_channel_however_it_is_spelled(needed):
    for channel in SPELLINGS[needed].split(", "):
        assert tuple(consents_needed(channel)) == needed, channel


PERSONS = PEOPLE.conform(
    pl.DataFrame(
        {
            "person_id": ["ann", "bob", "cat"],
            "status": ["scored", "scored", "disqualified"],
            "do_not_call": [True, True, False],
            "email_opt_out": [True, None, False],
        }
    )
)


def test_a_blank_opt_out_is_no_refusal():
    assert person_consent(PERSONS).rows()[:2] == [
        ("ann", False, True, False),
        ("bob", False, True, True),
    ]


def test_an_account_permits_what_any_scored_member_permits():
    groups = pl.DataFrame(
        {"person_id": ["ann", "bob", "cat", None, None], "account_key": ["A", "A", "A", "A", "B"]}
    )
    assert account_consent(PERSONS, ACCOUNT_GROUPS.conform(groups)).rows() == [
        ("A", False, True, True),
        ("B", True, True, True),
    ]
