# ruff: noqa: E501
import pytest

from lead_assets.crm.sources import read_sources
from lead_assets.crm.tables import SCHEMAS
from lead_assets.errors import InputError

FILES = {
    "leads.csv": "lead_id,email,created_at,modified_at,referrer\n"
    "ann1,ann@a.com,2024-01-01,2024-01-01,\nann2,ann@a.com,bad,,\n"
    "bo,joann@a.com,2024-01-01,,Ann <ANN@a.com>\n",
    "newer.csv": "lead_id,email,modified_at\nann1,ann@new.com,2024-02-01\n",
    "events.csv": "lead_id,email,occurred_at,type\nann1,,2024-01-02,x\n,ann@new.com,2024-01-02,x\nbo,,2024-01-02,x\n",
    "deals.csv": "lead_id,created_at,won\nbo,2024-01-05,\n",
    "unknown.csv": "a,b\nx,ann@new.com\n",
}


@pytest.mark.parametrize(
    ("files", "settings"),
    [
        ({}, {"suppress": ["Ann@A.com"]}),
        ({}, {"suppress": ["ann2"]}),
        ({"suppress.txt": "ann@new.com\n"}, {}),
        ({"suppress.txt": "x@y.com\nann1\n"}, {}),
        ({"suppression_list.csv": "Email,Asked on\nann@a.com,2024-03-01\n"}, {}),
    ],
)
def test_a_suppressed_person_is_in_no_table_under_any_id_or_address(read, files, settings):
    reading = read(FILES | files, **settings)
    assert reading.leads["email", "referrer"].rows() == [("joann@a.com", None)]
    assert reading.activities["lead_id"].to_list() == ["bo"]
    assert reading.rejected_rows.is_empty()
    everything = "".join(
        getattr(reading, table).write_csv(include_header=False) for table in SCHEMAS
    )
    assert "ann" not in (everything + str(reading.notes)).replace("joann", "")

    sources = read_sources(reading.folder, reading.drop_files, reading.settings)
    traces = sources.suppressed
    assert {"ann1", "ann2"} <= set(traces.lead_ids) and "bo" not in traces.lead_ids
    assert {"ann@a.com", "ann@new.com"} <= set(traces.addresses)
    assert {path.name for path in sources.files_that_hold_suppressed()} == FILES.keys() - {
        "deals.csv"
    }


def test_suppressing_a_lead_removes_the_contact_that_it_became(read):
    files = {
        "a.csv": "Id,Email,ConvertedContactId\n00Q00000000000a,a@b.c,00300000000000a\n",
        "b.csv": "Id,Email\n00300000000000a,other@b.c\n00300000000000b,b@b.c\n",
    }
    assert read(files, suppress=["00Q00000000000a"]).leads["email"].to_list() == ["b@b.c"]


def test_an_empty_list_suppresses_nobody(read):
    assert read(FILES | {"suppress.txt": ""}).leads.height == 2


PEOPLE = "lead_id,email,other_emails\n7,ann@a.com,ann@old.com\n8,bo@b.com,\nX-09,cy@c.com,\n0012,di@d.com,\n"


@pytest.mark.parametrize(
    ("name", "text", "gone"),
    [
        ("suppress.txt", "Lee, Ann <ANN@a.com>; 'bo@b.com'.\n", {"7", "8"}),
        ("suppress.txt", "ann@a.com, bo@b.com, cy@c.com", {"7", "8", "X-09"}),
        ("suppress.txt", "<ann (at) old.com>\n\nmailto:bo\u200b@b.com\n", {"7", "8"}),
        ("suppress.txt", 'asked by "phone: x-09\n12\n', {"X-09", "0012"}),
        ("suppress.txt", "# asked in week 7\nlead 8\nTotal: 12\n", {"8"}),
        ("suppress.txt", "leads.csv:2\n", {"8"}),
        ("leads (suppressed removed).csv", PEOPLE, set()),
        ("suppress.txt", "7, 8\n", {"7", "8"}),
        ("suppress.txt", "https://crm.example/lead/X-09/view\n", {"X-09"}),
        ("Erasure requests.csv", "Ticket,Who,When\n8,ann@a.com,2024-01-07\n", {"7"}),
        ("blocklist.csv", "Requests\nRow;Lead ID\n7;8\n", {"8"}),
        ("suppression/2024.csv", "a,b\nbo@b.com,cy@c.com\n", {"8", "X-09"}),
        ("suppress.jsonl", '{"who": {"email": "di@d.com"}}\n', {"0012"}),
    ],
)
def test_every_entry_counts_however_it_was_typed_and_no_stranger_goes(read, name, text, gone):
    left = read({"leads.csv": PEOPLE, name: text}).leads["lead_id"]
    assert set(left) == {"7", "8", "X-09", "0012"} - gone


def test_entries_that_match_nobody_are_named_and_never_stored(read):
    reading = read(
        {"leads.csv": PEOPLE, "suppress.txt": "email\nbo@b.com\nzed@z.com\nEve Adams\n99\n"}
    )
    sources = read_sources(reading.folder, reading.drop_files, reading.settings)
    assert sources.suppressed.describe() == [
        "Suppression list: 1 of 4 entries matched. These match nobody:",
        "  zed@z.com",
        "  Eve Adams",
        "  99",
    ]
    assert "zed" not in str([reading.notes, reading.warnings])


def test_suppressing_one_holder_of_a_shared_address_leaves_the_others(read):
    text = "lead_id,name,email\n1,Ann Lee,info@a.com\n2,Bo Cho,info@a.com\n"
    assert read({"a.csv": text}, suppress=["1"]).leads["lead_id"].to_list() == ["2"]
    assert read({"a.csv": text}, suppress=["info@a.com"]).leads.is_empty()


def test_neither_a_word_of_an_id_nor_a_colleagues_address_is_followed(read):
    text = "lead_id,email,other_emails\nLEAD 1,a@a.com,b@a.com\nLEAD 2,b@a.com,\n"
    assert read({"a.csv": text}, suppress=["a@a.com"]).leads["lead_id"].to_list() == ["LEAD 2"]


def test_a_list_with_two_columns_of_numbers_is_asked_about(read):
    with pytest.raises(InputError, match="`Lead ID`"):
        read({"leads.csv": PEOPLE, "suppress.csv": "Request,Who\n7,8\n"})
