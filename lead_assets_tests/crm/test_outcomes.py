# ruff: noqa: E501
"""Outcomes in words, and in other files."""

from datetime import datetime

import pytest

from lead_assets.errors import InputError
from lead_assets_tests.crm.reading import by, read_with_one_paste

PEOPLE = "lead_id,email,created_at\nA1,a@a.com,2024-01-01\nA2,b@b.com,2024-01-02\nA3,c@c.com,2024-01-03\n"


def statuses(reading):
    return reading.people()["status"].to_list()


@pytest.mark.parametrize(
    ("header", "words"),
    [
        ("Lead Status", ["Closed - Converted", "Closed - Not Converted", "Working"]),
        ("Pipeline step", ["WON", "lost", "In progress"]),
        ("Phase", ["Kunde", "Kein Interesse", "Neu"]),
        ("converted", ["Won", "Disqualified", "Open"]),
    ],
)
def test_common_words_are_understood_in_a_table_with_no_dates(read, header, words):
    rows = "".join(f"{n},{word}\n" for n, word in enumerate(words))
    reading = read({"a.csv": f"lead_id,{header}\n{rows}"})
    assert statuses(reading) == ["converted", "disqualified", "scored"]
    assert reading.people()["converted"].to_list() == [True, False, None]


def test_the_status_of_something_else_ends_nobody(read):
    text = "lead_id,converted,Last quote,Payment status\n1,1,Lost,Declined\n2,0,Won,Paid\n3,0,Lost,Declined\n"
    assert statuses(read({"a.csv": text})) == ["converted", "scored", "scored"]


def test_an_unknown_status_is_shown_and_can_be_mapped(read):
    files = {
        "a.csv": "lead_id,created_at,Stage\n1,2024-01-01,New\n2,2024-01-01,On ice\n3,2024-01-01,Won\n"
    }
    assert "'On ice'" in read(files).warnings[0]
    mapped = read(files, values={"stage": {"on ice": "disqualified"}})
    assert (statuses(mapped), mapped.warnings) == (["scored", "disqualified", "converted"], [])


def test_a_disqualification_is_not_dated_by_the_loading_of_scores(read):
    people = "lead_id,created_at,modified_at,converted_at,status\n1,2024-01-01,2025-06-01,,Unqualified\n2,2024-01-01,2025-06-01,2024-01-11,\n3,2025-05-01,2025-06-01,,New\n"
    reading = read({"a.csv": people, "b.csv": "lead_id,occurred_at,type\n1,2024-02-01,call\n"})
    assert reading.leads["disqualified_at"][0] == datetime(2024, 2, 11)


def test_open_deals_are_neither_won_nor_lost_and_need_no_date(read):
    deals = "opportunity_id,lead_id,created_at,closed_at,Status\nD1,A1,2024-02-01,2024-03-01,Closed/Won\nD2,A2,2024-02-01,,Abandoned\nD3,A3,2024-02-01,2024-02-20,Proposal\nD4,,,pending,Prospecting\nD5,,,,Prospecting\n"
    reading = read({"a.csv": PEOPLE, "b.csv": deals})
    assert reading.opportunities["won"].to_list() == [True, False, None, None, None]
    assert reading.opportunities["closed_at"].count() == 1
    assert reading.rejected_rows.is_empty()


def test_a_deal_that_one_export_shows_closed_is_closed(read):
    header = "opportunity_id,lead_id,created_at,closed_at,won\n"
    closed, later = (
        header + "D1,A1,2024-02-01,2024-03-01,yes\n",
        header + "D1,A1,2024-02-01,,\nD2,A2,2024-09-01,,\n",
    )
    deals = read({"a.csv": PEOPLE, "b.csv": closed, "c.csv": later}).opportunities
    assert by(deals, "opportunity_id", "won") == {"D1": True, "D2": None}


def test_a_conversion_with_no_date_has_that_of_the_deal_that_the_lead_names(read):
    people = "lead_id,created_at,converted,Made\n1,2024-01-01,yes,OP-7\n2,2024-01-01,no,\n3,2024-01-01,yes,OP-8\n"
    deals = "Deal no,Opened,Stage\nOP-7,2024-02-01,Won\nOP-8,2024-03-01,Demo\n"
    dates = read({"a.csv": people, "b.csv": deals}).people()["converted_at"]
    assert dates.to_list() == [datetime(2024, 2, 1), None, datetime(2024, 3, 1)]


@pytest.mark.parametrize(
    "files",
    [
        {"x.csv": "Order,Buyer,Placed\nN-1,A2,2024-03-01\nN-2,A3,2024-04-01\n"},
        {
            "purchases_2024_05.csv": "email,when\nB@b.com,2024-03-01\nb@b.com,2024-06-01\nc@c.com,2024-04-01\n"
        },
        {"x.csv": "lead_id,signed\nA2,2024-03-01\nA3,2024-04-01\n"},
        {
            "people.csv": "lead_id,created_at,Contract\nA1,2024-01-01,\nA2,2024-01-02,K-1\nA3,2024-01-03,K-2\n",
            "x.csv": "Contract,Signed\nK-1,2024-03-01\nK-2,2024-04-01\n",
        },
    ],
)
def test_an_outcome_in_a_linked_file_stops_the_run_with_the_lines_that_read_it(files, tmp_path):
    for name, text in ({"people.csv": PEOPLE} | files).items():
        (tmp_path / name).write_text(text)
    reading, refusal = read_with_one_paste(tmp_path)
    assert "No outcome was found" in refusal and "2024_05" not in refusal.split("files:")[1]
    dates = reading.people()["converted_at"].to_list()
    assert dates == [None, datetime(2024, 3, 1), datetime(2024, 4, 1)]


def test_a_file_of_outcomes_that_has_gone_stops_the_run(read):
    with pytest.raises(InputError, match=r"'orders\*.csv', which fits no file"):
        read({"a.csv": PEOPLE}, files={"orders*.csv": "conversions"})


def test_where_everyone_has_a_deal_the_outcome_is_asked_for(read):
    people = "lead_id\n" + "".join(f"A{n}\n" for n in range(30))
    deals = "lead_id,created_at,won\n" + "".join(f"A{n},2024-01-01,{n % 2}\n" for n in range(30))
    with pytest.raises(InputError, match="outcome: opportunity_won"):
        read({"leads.csv": people, "deals.csv": deals})


def test_deals_whose_stages_are_all_unknown_cannot_say_who_won(read):
    deals = "lead_id,created_at,stage\nA1,2024-02-01,Inked\nA2,2024-02-01,Gone\n"
    files = {"a.csv": PEOPLE, "deals.csv": deals}
    with pytest.raises(InputError, match=r"(?s)No deal is known to be won.*Inked: open"):
        read(files, outcome="opportunity_won")
    values = {"stage": {"Inked": "won", "Gone": "lost"}}
    assert statuses(read(files, outcome="opportunity_won", values=values)) == [
        "converted",
        "scored",
        "scored",
    ]


def test_a_tab_named_for_an_ending_gives_it_to_its_rows(read):
    header = "Ref,Created on,Email,Company"
    reading = read(
        {
            "book/Pipeline.csv": f"{header}\nE1,2024-01-01,a@a.com,A\n",
            "book/Won deals.csv": f"{header},Date won\nE2,2024-01-02,b@b.com,B,2024-02-02\n",
            "book/Dead.csv": f"{header}\nE3,2024-01-03,c@c.com,C\n",
        }
    )
    people = reading.people().sort("person_id")
    assert people["status"].to_list() == ["scored", "converted", "disqualified"]
    assert people["converted_at"][1] == datetime(2024, 2, 2)


@pytest.mark.parametrize(
    ("columns", "rows", "expected"),
    [
        ("converted,Lost reason", ["0,Too dear", "0,", "1,"], "dsc"),
        ("Stage,Lost reason", ["Proposal,Too dear", "Proposal,", "Won,"], "ssc"),
        ("converted,quote_rejected_date", ["0,2024-01-05", "0,", "1,"], "ssc"),
        ("status,NDA Status", ["New,Signed", "Working,Sent", "Won,Signed"], "ssc"),
        ("converted,Webinar Status", ["0,Cancelled", "0,Scheduled", "1,Scheduled"], "ssc"),
        ("converted,status", ["0,Demo cancelled", "0,Not qualified yet", "0,Cancelled"], "ssd"),
        ("converted,tags", ["0,vip;Disqualified", "0,vip", "1,"], "dsc"),
    ],
)
def test_only_the_leads_own_ending_ends_it(read, columns, rows, expected):
    text = f"lead_id,{columns}\n" + "".join(f"{n},{row}\n" for n, row in enumerate(rows))
    assert "".join(status[0] for status in statuses(read({"a.csv": text}))) == expected


def test_of_several_linked_files_one_is_proposed_and_a_failed_payment_converts_nobody(tmp_path):
    files = {
        "people.csv": PEOPLE,
        "customers.csv": "id,Email,Created\ncus_1,a@a.com,2024-02-01\ncus_2,b@b.com,2024-02-01\n",
        "payments.csv": "id,Customer Email,Created,Amount,Status\nch_1,a@a.com,2024-02-02,9,Failed\nch_2,b@b.com,2024-02-03,9,Paid\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert statuses(read_with_one_paste(tmp_path)[0]) == ["scored", "converted", "scored"]


def test_a_stray_status_does_not_displace_the_deals_as_the_outcome(read):
    people = "lead_id,status\n1,Customer\n2,New\n3,New\n4,New\n"
    deals = "lead_id,created_at,won\n2,2024-01-01,yes\n3,2024-01-01,yes\n"
    assert statuses(read({"a.csv": people, "b.csv": deals})) == [*["converted"] * 3, "scored"]


def test_a_deal_that_closed_unwon_is_lost_at_whatever_stage(read):
    deals = "lead_id,created_at,closed_at,won,stage\nA1,2024-02-01,2024-03-01,0,Proposal\n"
    assert read({"a.csv": PEOPLE, "b.csv": deals}).opportunities["won"].to_list() == [False]


def test_values_for_one_files_header_leave_anothers_alone(read):
    people = "lead_id,State,Stage\nA1,TX,Customer\nA2,CA,New\n"
    deals = "opportunity_id,lead_id,created_at,State\nD1,A1,2024-02-01,Inked\n"
    reading = read({"a.csv": people, "b.csv": deals}, values={"State": {"Inked": "won"}})
    assert (reading.warnings, reading.opportunities["won"].to_list()) == ([], [True])


def test_a_status_that_denies_a_word_for_open_is_not_taken_as_understood(read):
    text = "lead_id,converted,Person Status\n1,0,Not a real prospect\n2,0,Not contacted\n3,1,Prospect\n"
    assert "understood: 'Not a real prospect'. They" in read({"a.csv": text}).warnings[0]


def test_anonymous_events_are_counted_and_never_fail_the_run(read):
    log = "lead_id,occurred_at,type\nA1,2024-02-01,view\n,2024-02-01,view\n,2024-02-02,view\n"
    assert read({"a.csv": PEOPLE, "b.csv": log}).says("name nobody: 2")
