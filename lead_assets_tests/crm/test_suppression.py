# ruff: noqa: E501
import pytest

from lead_assets.crm.sources import find_suppressed
from lead_assets.crm.tables import SCHEMAS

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

    traces = find_suppressed(reading.folder, reading.drop_files, reading.settings)
    assert {"ann1", "ann2"} <= set(traces.lead_ids) and "bo" not in traces.lead_ids
    assert {"ann@a.com", "ann@new.com"} <= set(traces.addresses)
    assert {path.name for path in traces.files} == FILES.keys() - {"deals.csv"}


def test_suppressing_a_lead_removes_the_contact_that_it_became(read):
    files = {
        "a.csv": "Id,Email,ConvertedContactId\n00Q00000000000a,a@b.c,00300000000000a\n",
        "b.csv": "Id,Email\n00300000000000a,other@b.c\n00300000000000b,b@b.c\n",
    }
    assert read(files, suppress=["00Q00000000000a"]).leads["email"].to_list() == ["b@b.c"]


def test_an_empty_list_suppresses_nobody(read):
    assert read(FILES | {"suppress.txt": ""}).leads.height == 2
