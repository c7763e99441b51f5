# ruff: noqa: E501
"""Whoever has refused stays barred, wherever and however that is written."""

import pytest

from lead_assets.crm.sources import read_sources
from lead_assets.crm.staging import OPT_OUTS
from lead_assets.errors import InputError
from lead_assets_tests.crm.reading import paste, read_folder

EMAIL, SMS, CALL = OPT_OUTS
PEOPLE = (
    "lead_id,email,Mobile,created_at\n1,a@x.com,07700 900123,2024-01-01\n2,b@y.com,,2024-01-02\n"
)


def barred(reading):
    people = reading.people().rows(named=True)
    refusals = {each["person_id"]: [name for name in OPT_OUTS if each[name]] for each in people}
    return {person: names for person, names in refusals.items() if names}


@pytest.mark.parametrize(
    ("header", "refusing", "willing", "channels"),
    [
        ("Hard Bounced?", "1", "0", [EMAIL]),
        ("email_bounced_date", "2024-02-03", "", [EMAIL]),
        ("Email hard bounce reason", "UNKNOWN_USER", "", [EMAIL]),
        ("unsubscribed_at", "2024-02-03 10:00", "1900-01-01", [EMAIL]),
        ("property_hs_email_optout_4711", "true", "", [EMAIL]),
        ("Opted Out", "Y", "N", OPT_OUTS),
        ("DoNotContact__c", "TRUE", "FALSE", OPT_OUTS),
        ("SMS opt-in", "no", "yes", [SMS]),
        ("Accepts Email Marketing", "no", "", [EMAIL]),
        ("Status", "Do Not Call", "Working", [CALL]),
        ("Mailing state", "cleaned", "subscribed", [EMAIL]),
        ("SMS status", "Unsubscribed", "Never unsubscribed", [SMS]),
        ("Newsletter abgemeldet", "ja", "nein", [EMAIL]),
        ("Not emailable", "yes", "no", [EMAIL]),
        ("Email consent", "Withdrawn", "Granted", [EMAIL]),
        ("marked_email_as_spam", "true", "false", [EMAIL]),
        ("Email Suppressions", "USER_SUPPRESSED", "", [EMAIL]),
        ("Status por email", "false", "true", [EMAIL]),
        ("Do not disturb", "true", "false", OPT_OUTS),
        ("Tags", "Opt Out; Do Not Call", "Athlete", OPT_OUTS),
        ("Bounce rate", "0.4", "0", []),
        ("HasOptedOutOfFax", "true", "false", []),
    ],
)
def test_a_column_bars_the_channels_that_it_is_about(read, header, refusing, willing, channels):
    text = f"lead_id,converted_at,{header}\n1,,{refusing}\n2,,{willing}\n"
    assert barred(read({"a.csv": text})) == ({"1": channels} if channels else {})


def test_any_kind_of_one_opt_in_permits(read):
    text = "lead_id,converted_at,opt_in_explicit,opt_in_implicit\n1,,no,no\n2,,no,yes\n"
    assert barred(read({"a.csv": text})) == {"1": [EMAIL]}


def test_a_checkbox_that_nobody_ticks_bars_nobody(read):
    rows = "".join(f"{n},,false\n" for n in range(300))
    assert barred(read({"a.csv": "lead_id,converted_at,Email_Opt_In__c\n" + rows})) == {}


def test_the_settings_say_which_values_refuse(read):
    text = "lead_id,converted_at,Zgoda\n1,,Nie\n2,,Tak\n"
    values = {"Zgoda": {"nie": "opted_out", "tak": "open"}}
    assert barred(read({"a.csv": text}, values=values)) == {"1": OPT_OUTS}
    assert barred(read({"a.csv": text}, values=values, columns={SMS: "Zgoda"})) == {"1": [SMS]}


@pytest.mark.parametrize(
    ("refused_at", "permitted_at", "stands"),
    [
        ("", "", True),
        ("", "2024-05-01 10:00", True),
        ("2024-05-01 10:00", "2024-05-01 10:00", True),
        ("2024-05-01", "2024-05-01 10:00", True),
        ("2024-05-01 09:00", "2024-05-01 10:00", False),
    ],
)
def test_a_refusal_or_an_ending_gives_way_only_to_a_version_known_to_be_newer(
    read, refused_at, permitted_at, stands
):
    header = "lead_id,created_at,modified_at,do_not_call,status\n"
    one = header + f"1,2024-01-01,{refused_at},yes,Junk\n"
    other = header + f"1,2024-01-01,{permitted_at},no,Working\n2,2024-06-01,,no,New\n"
    for files in ({"a.csv": one, "b.csv": other}, {"b.csv": one, "a.csv": other}):
        person = read(files).people().row(0, named=True)
        assert (person[CALL], person["status"] == "disqualified") == (stands, stands)


def test_a_date_that_is_no_event_does_not_make_a_file_newer(read):
    header = "lead_id,created_at,converted_at,title,contract_end\n"
    old = header + "1,2024-01-01,,CTO,2025-11-30\n"
    new = header + "1,2024-01-01,,CEO,\n2,2024-02-01,,CFO,\n"
    assert read({"a.csv": old, "b.csv": new}).leads["title"].to_list() == ["CEO", "CFO"]


def test_a_logged_bounce_bars_email_until_the_address_shows_life(read):
    log = "email,occurred_at,type\na@x.com,2024-02-01,Email Bounced\nb@y.com,2024-02-01,hard_bounce\nb@y.com,2024-03-01,email_open\n"
    people = "lead_id,email,modified_at,email_opt_out\n1,a@x.com,2024-09-01,no\n2,b@y.com,,no\n"
    assert barred(read({"a.csv": people, "b.csv": log})) == {"1": [EMAIL]}


def test_a_logged_unsubscribe_outranks_a_record_that_is_not_known_to_be_newer(read):
    log = "lead_id,occurred_at,type\n1,2024-02-01,unsubscribed\n2,2024-02-01,unsubscribed\n"
    people = "lead_id,modified_at,email_opt_out\n1,2024-01-15,no\n2,2024-03-01,no\n"
    assert barred(read({"a.csv": people, "b.csv": log})) == {"1": [EMAIL]}


def test_in_a_flat_table_a_refusal_reaches_every_row_with_the_address(read):
    text = "lead_id,email,converted,do_not_call\n1,a@x.com,0,yes\n2,a@x.com,0,no\n3,b@y.com,1,no\n"
    assert barred(read({"a.csv": text})) == {"1": [CALL], "2": [CALL]}


@pytest.mark.parametrize(
    ("name", "text", "channels"),
    [
        ("Do Not Call.csv", "email\nA@x.com\nstranger@z.com\n", [CALL]),
        ("unsubscribes_2024.txt", "a@x.com\nstranger@z.com\n", [EMAIL]),
        ("opt-outs.csv", "lead_id,asked\n1,2024-03-01\n", OPT_OUTS),
        ("unsubscribes/2025.03.01.csv", "email,opt_in\nAl <a@x.com>,yes\n", [EMAIL]),
        ("subscriptions.csv", "email,unsubscribed\na@x.com,yes\nb@y.com,no\n", [EMAIL]),
        ("x.csv", "id,lead_id,medium,allowed\n7,1,sms,f\n8,1,email,t\n9,2,post,f\n", [SMS]),
        ("Phone blacklist.csv", "Number\n+44 7700 900123\n", [SMS, CALL]),
        ("bounces.csv", "Recipient,Code\na@x.com,550\n", [EMAIL]),
    ],
)
def test_a_list_of_refusals_bars_and_adds_nobody(read, name, text, channels):
    reading = read({"people.csv": PEOPLE, name: text})
    assert (reading.leads.height, barred(reading)) == (2, {"1": channels})


def test_a_file_that_only_mentions_refusals_in_its_name_is_read_as_usual(read):
    assert barred(read({"leads without opt-outs.csv": PEOPLE})) == {}
    assert read({"leads after suppression.csv": PEOPLE}).leads.height == 2


def test_a_bare_list_of_people_is_asked_about(read):
    files = {"people.csv": PEOPLE, "liste.csv": "Name,Email,Date\nAl,a@x.com,2024-05-01\n"}
    files["people.csv"] = PEOPLE.replace("created_at", "converted_at")
    with pytest.raises(InputError, match=r"(?s)only lists people.*table: suppression_list"):
        read(files)
    reading = read(files, files={"liste.csv": "suppression_list"})
    assert reading.leads["lead_id"].to_list() == ["2"]


def test_a_column_that_is_mapped_to_an_opt_out_is_one_whatever_its_header(read):
    text = "lead_id,converted_at,Consent gap\n1,,yes\n2,,no\n3,,asked\n4,,Blocked\n"
    settings = {"columns": {CALL: "Consent gap"}, "values": {"Consent gap": {"asked": "opted_out"}}}
    assert barred(read({"a.csv": text}, **settings)) == {"1": [CALL], "3": [CALL], "4": [CALL]}


def test_orders_say_who_converted_and_who_accepts_marketing(read):
    orders = "Email,Paid at,Total,Accepts Marketing\na@x.com,2024-03-01,20,no\n"
    reading = read({"a.csv": PEOPLE, "orders.csv": orders}, files={"orders.csv": "conversions"})
    assert barred(reading) == {"1": [EMAIL]}
    assert reading.people()["status"].to_list() == ["converted", "scored"]


def test_a_row_that_is_set_aside_still_refuses(read):
    later = "lead_id,email,created_at,do_not_call\n1,a@x.com,soon,yes\n2,b@y.com,2024-01-02,no\n"
    assert barred(read({"a.csv": PEOPLE, "b.csv": later})) == {"1": [CALL]}


def test_a_yes_or_no_about_a_channel_is_a_warning_whose_lines_bar_the_rarer(read):
    reading = read({"a.csv": "lead_id,converted_at,SMS wanted\n1,,no\n2,,yes\n3,,yes\n"})
    assert "'SMS wanted' bars nobody" in reading.warnings[0]
    paste(
        reading.folder,
        read_sources(reading.folder, reading.drop_files, reading.settings).proposal.lines,
    )
    reading = read_folder(reading.folder)
    assert (barred(reading), reading.warnings) == ({"1": [SMS]}, [])


def test_codes_in_a_table_of_consent_are_shown(read):
    table = "id,email,status,unsubscribe_reason\n7,a@x.com,2,\n8,a@x.com,1,Too many\n"
    warnings = read({"a.csv": PEOPLE, "lists.csv": table}).warnings
    assert "'status' has values that are not understood: '1', '2'" in warnings[0]
