"""Full and incremental exports in one drop."""

import pytest

from lead_assets_tests.crm.reading import by


def either_way(read, first, second, **others):
    """File names must mean nothing."""
    return [read({"a.csv": a, "b.csv": b, **others}) for a, b in ((first, second), (second, first))]


def test_the_newest_version_wins_and_a_blank_never_erases_a_conversion(read):
    old = (
        "lead_id,modified_at,title,city,converted_at,Plan\n1,2024-01-01,CTO,Bonn,2024-01-01,free\n"
    )
    new = "lead_id,modified_at,title,city,converted_at\n1,2024-02-01,CEO,,\n"
    for reading in either_way(read, old, new):
        assert reading.leads["title", "city", "converted", "Plan"].rows() == [
            ("CEO", None, True, "free")
        ]
        assert reading.leads["converted_at"][0] is not None


def test_without_change_times_the_file_with_the_latest_past_date_wins(read):
    old = "lead_id,created_at,title\n1,2024-01-01,CTO\n8,9999-12-31,x\n9,2090-01-01,x\n"
    new = "lead_id,created_at,title\n1,2024-01-01,CEO\n2,2024-02-01,x\n"
    for reading in either_way(read, old, new):
        assert by(reading.leads, "lead_id", "title")["1"] == "CEO"


def test_identical_events_count_as_often_as_in_the_file_that_has_most(read):
    header, event = "lead_id,occurred_at,type\n", "1,2024-01-01,visit\n"
    first, second = header + event * 3, header + event * 2 + "1,2024-01-02,visit\n"
    for reading in either_way(read, first, second, **{"leads.csv": "lead_id\n1\n"}):
        assert reading.activities.height == 4


def test_a_table_without_ids_is_not_doubled_by_a_second_copy(read):
    table = "age,converted\n30,1\n30,1\n41,0\n"
    assert read({"a.csv": table, "b.csv": table}).leads["lead_id"].to_list() == [
        "a.csv:1",
        "a.csv:2",
        "a.csv:3",
    ]


@pytest.mark.parametrize("order", [1, -1])
def test_history_mode_multiplies_no_rows(read, order):
    versions = ["003000000000AAAAAA,a@b.c,CTO,false,x", "003000000000AAAAAA,a@b.c,CEO,true,x"]
    text = "\n".join(["id,email,title,_fivetran_active,mailing_city", *versions[::order]])
    assert read({"a.csv": text}).leads["title"].to_list() == ["CEO"]


def test_spellings_of_one_header_are_one_column(read):
    reading = read({"a.csv": "lead_id,Plan Name\n1,x\n", "b.csv": "lead_id,plan_name\n2,y\n"})
    assert reading.leads["Plan Name"].to_list() == ["x", "y"]


def test_ids_that_differ_in_letter_case_are_two_records(read):
    text = (
        "Id,Company,IsConverted\n00Q5e00000AbCdE,A,0\n00Q5e00000abcde,B,0\n00Q5e00000AbCdEEAV,A,0\n"
    )
    assert read({"a.csv": text}).leads["lead_id"].to_list() == [
        "00Q5e00000AbCdEEAV",
        "00Q5e00000abcdeEAA",
    ]
