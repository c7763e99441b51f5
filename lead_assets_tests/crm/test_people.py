# ruff: noqa: E501
from datetime import datetime

from lead_assets_tests.crm.reading import by


def test_duplicates_share_the_first_conversion_and_the_strictest_consent(read):
    text = """lead_id,email,created_at,converted_at,title,do_not_call
b,a@x.com,2024-02-01,2024-03-01,CEO,yes
a,A@x.com,2024-01-01,2024-04-01,,no
"""
    people = read({"a.csv": text}).people()
    assert people["person_id", "lead_ids", "converted_at", "title", "do_not_call"].rows() == [
        ("a", ["a", "b"], datetime(2024, 3, 1), "CEO", True)
    ]


def test_a_placeholder_address_joins_nobody(read):
    text = "lead_id,email\n1,none@none.com\n2,none@none.com\n3,n/a\n4,n/a\n"
    assert read({"a.csv": text}).people().height == 4


def test_each_row_of_a_flat_table_is_a_person_in_file_order(read):
    text = "lead_id,email,converted\n9,a@x.com,1\n2,a@x.com,\n5,b@x.com,0\n"
    assert read({"a.csv": text}).people()["person_id", "converted"].rows() == [
        ("9", True),
        ("2", None),
        ("5", False),
    ]


def test_a_conversion_without_a_date_is_still_one(read):
    text = "lead_id,created_at,converted,converted_at\n1,2024-01-01,1,\n2,2024-01-01,,2024-02-01\n3,2024-01-01,,\n"
    assert read({"a.csv": text}).people()["status"].to_list() == [
        "converted",
        "converted",
        "scored",
    ]


def test_someone_who_comes_back_after_being_disqualified_is_open_again(read):
    text = "lead_id,email,created_at,disqualified_at\n1,a@x.com,2024-01-01,2024-01-05\n2,a@x.com,2024-03-01,\n"
    reading = read({"a.csv": text})
    assert [reading.people(month)["status"][0] for month in ("2024-02", "2024-03")] == [
        "disqualified",
        "scored",
    ]


def test_excluded_domains_cover_subdomains_and_accounts_but_not_look_alikes(read):
    files = {
        "leads.csv": "lead_id,email,account_id\n1,a@eu.us.com,\n2,b@bonus.com,\n3,c@gmail.com,R\n",
        "accounts.csv": "account_id,website\nR,https://www.rival.com/about\n",
    }
    people = read(files, exclude_domains=["@US.com", "rival.com"]).people()
    assert people["status"].to_list() == ["excluded_domain", "scored", "excluded_domain"]


def test_a_deal_without_contacts_converts_only_those_already_at_the_account(read):
    files = {
        "leads.csv": "lead_id,account_id,created_at\nearly,A,2024-01-01\nlate,A,2024-06-01\n",
        "deals.csv": "account_id,created_at,closed_at,won\nA,2024-02-01,2024-03-01,true\n",
    }
    for outcome, month in ((None, 2), ("opportunity_won", 3)):
        people = read(files, outcome=outcome).people()
        assert by(people, "person_id", "converted_at") == {
            "early": datetime(2024, month, 1),
            "late": None,
        }
