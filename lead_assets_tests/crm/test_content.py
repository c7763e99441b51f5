# ruff: noqa: E501
"""Files that are understood by what they hold."""

import json
from datetime import datetime

import pytest

from lead_assets.crm.drop import assemble_drop
from lead_assets.crm.sources import read_sources
from lead_assets.errors import InputError
from lead_assets.settings import Settings
from lead_assets_tests.crm.reading import by, read_with_one_paste

ROWS = "K1,2024-02-03,title,email\nK2,2024-02-04,website,phone\nK3,2024-02-05,title,email\n"


@pytest.mark.parametrize(
    "top",
    [
        "Ref,Seen,Field,Via\n",
        "Signups by week\n\nRef,Seen,Field,Via\n",
        "Ref,Seen,Field,Via\n,,-,\n",
        "Exported by,jo@acme.com,2025-03-01\nlead_id,created_at,Field,Via\n",
        "Ref,Seen,Field,Via\n,(yyyy-mm-dd),,\n",
        "Ref,Seen,Field,Via\nReference,First seen on,Form field,Channel\n",
        "",
    ],
)
def test_no_row_of_data_is_taken_for_a_header_and_no_other_row_for_data(read, top):
    leads = read({"signups.csv": top + ROWS}).leads
    assert leads["lead_id"].to_list() == ["K1", "K2", "K3"]
    assert leads["created_at"][0] == datetime(2024, 2, 3)


def test_a_table_of_words_alone_keeps_its_first_row_as_the_header(read):
    text = "Via,Asked for,converted\nemail,website,no\nphone,title,yes\nemail,title,no\n"
    assert read({"a.csv": text}).leads["Via"].to_list() == ["email", "phone", "email"]


def test_a_unique_column_is_the_key_but_a_row_number_or_a_phone_is_not(read):
    text = "row,Phone,Customer No,converted\n1,5550101,880,1\n2,5550102,412,0\n"
    assert read({"a.csv": text}).leads["lead_id"].to_list() == ["880", "412"]
    assert read({"a.csv": text}, columns={"lead_id": []}).leads["lead_id"][0] == "a.csv:1"


RECORDS = [
    {"id": n, "fields": {"Email": f"p{n}@a.com", "Plan": {"tier": "free"}, "notes": {"a": "x"}}}
    for n in (1, 2)
]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.jsonl", "\n".join(map(json.dumps, RECORDS))),
        ("b.json", json.dumps({"contacts": RECORDS, "meta": {"total": 2}})),
        ("a.json", json.dumps({"records": RECORDS, "offset": "next"})),
        (
            "a.csv",
            "id,fields\n"
            + "".join(
                f'{r["id"]},"{json.dumps(r["fields"]).replace(chr(34), chr(34) * 2)}"\n'
                for r in RECORDS
            ),
        ),
    ],
)
def test_nested_fields_are_columns(read, name, text):
    reading = read({name: text})
    assert reading.leads["lead_id", "email", "fields.Plan.tier"].row(1) == ("2", "p2@a.com", "free")
    assert list(reading.withheld_columns) == ["fields.notes.a"]


DEALS = {
    "pipe.csv": "Deal ref,Client,Item,Rep,Result,Began,Ended\n"
    "Z1,Elm Ltd,Big-Box,Ann,Won,2024-01-05,2024-02-01\nZ2,elm ltd,Small box,Bo,Lost,2024-01-06,2024-02-02\n"
    "Z3,Fir AG,BigBox,Ann,Negotiation,2024-01-07,\nZ4,,Small box,Ann,Prospecting,,\n",
    "companies.csv": "Client,Sector\nElm Ltd,Retail\nFir AG,Energy\n",
    "range.csv": "Item,List price\nBig Box,90\nSmall Box,20\n",
    "staff.csv": "Rep,Region,Password\nAnn,North,a\nBo,South,b\nCy,North,c\n",
}


def test_deals_come_with_their_accounts_and_the_columns_of_look_up_tables(tmp_path):
    for name, text in DEALS.items():
        (tmp_path / name).write_text(text)
    sources = read_sources(tmp_path, list(tmp_path.iterdir()), Settings())
    drop = assemble_drop(sources, Settings())
    assert drop.opportunities["won", "account_id", "Item: List price", "Rep: Region"].rows() == [
        (True, "Elm Ltd", "90", "North"),
        (False, "Elm Ltd", "20", "South"),
        (None, "Fir AG", "90", "North"),
        (None, None, "20", "North"),
    ]
    assert by(drop.accounts, "name", "industry") == {"Elm Ltd": "Retail", "Fir AG": "Energy"}
    assert not drop.warnings and "Rep: Password" not in drop.opportunities


def test_deals_alone_are_not_published_as_an_empty_list(read):
    with pytest.raises(InputError, match="deals but no leads"):
        read(DEALS)


def test_a_team_with_addresses_is_not_scored_and_a_coded_status_is_read_by_its_name(read):
    files = {
        "leads.csv": "lead_id,owner_id,status\n1,u1,10\n2,u1,20\n3,u2,30\n4,u2,10\n",
        "users.csv": "id,email,region\nu1,a@us.com,North\nu2,b@us.com,South\nu3,c@us.com,South\n",
        "statuses.csv": "id,name\n10,New\n20,Junk\n30,Customer\n",
    }
    people = read(files).people()
    assert people["status"].to_list() == ["scored", "disqualified", "converted", "scored"]
    assert people["owner_id: region"].to_list() == ["North", "North", "South", "South"]


def test_small_numbers_are_no_link_just_because_they_are_also_ids(read):
    people = "lead_id,converted\n" + "".join(f"{n},{n % 2}\n" for n in range(1, 41))
    survey = "id,stars,visit_date\n" + "".join(
        f"{n + 100},{n % 5 + 1},2024-01-05\n" for n in range(30)
    )
    reading = read({"leads.csv": people, "visits.csv": survey})
    assert reading.activities.is_empty() and "visits.csv is not understood" in reading.warnings[0]


def test_a_log_with_no_type_is_of_the_type_that_its_name_says(read):
    log = "Person,Timestamp\nA1,2024-01-05 10:00\nA2,2024-01-06 10:00\n"
    reading = read(
        {"leads.csv": "lead_id,converted_at\nA1,2024-02-01\nA2,\n", "page_views_03.csv": log}
    )
    assert reading.activities["lead_id", "type"].rows() == [
        ("A1", "page views"),
        ("A2", "page views"),
    ]


def test_under_foreign_headers_an_unexplained_yes_is_taken_for_a_refusal(tmp_path):
    rows = [
        f"K{n},k{n}@firma{n}.de,2024-01-{n + 1:02},{'ja' if n == 3 else 'nein'},Offen"
        for n in range(12)
    ]
    (tmp_path / "kontakte.csv").write_text(
        "\n".join(["Nr,Adresse,Angelegt,Sperre,Stand", *rows]) + "\n"
    )
    reading, refusal = read_with_one_paste(tmp_path)
    assert "'Sperre'" in refusal
    assert reading.people().filter("do_not_call", "email_opt_out")["person_id"].to_list() == ["K3"]


def test_pasted_lines_add_to_those_that_are_there(tmp_path):
    (tmp_path / "a.csv").write_text("Kod,Wiek,y\nK1,30,yes\nK2,40,no\nK3,50,no\n")
    (tmp_path / "notes.csv").write_text('"never closed')
    (tmp_path / "org.yaml").write_text("files:\n  notes.csv: ignored")
    reading, _ = read_with_one_paste(tmp_path)
    assert by(reading.leads, "lead_id", "converted") == {"K1": True, "K2": False, "K3": False}


def test_a_misnamed_settings_file_counts_and_is_warned_of(read):
    reading = read({"a.csv": "lead_id\n1\n2\n", "org.yml": "suppress: [1]\n"})
    assert reading.leads["lead_id"].to_list() == ["2"]
    assert reading.warnings == ["org.yml is read as the settings. Rename it org.yaml."]


def test_a_first_row_with_one_odd_cell_is_data(read):
    text = (
        "email,company,zip,converted\n,Acme,SW1A 1AA,no\nb@x.com,B,10001,yes\nc@x.com,C,20002,no\n"
    )
    assert read({"a.csv": text}).leads.height == 3


def test_ignoring_an_object_ignores_its_fields(read):
    text = '{"lead_id": 1, "custom": {"diagnosis": "asthma"}}'
    assert list(read({"a.jsonl": text}, ignore_columns=["custom"]).withheld_columns) == [
        "custom.diagnosis"
    ]


NAMES = [
    f"{first} {last}" for first in ("Ann", "Zoë", "Ivan", "Mei") for last in ("Lee", "Cho", "Gum")
]


def test_names_and_phone_numbers_are_known_by_their_cells_and_never_copied(read):
    rows = (
        f"{n},{name.lower().replace('ë', 'e').replace(' ', '.')}@a.com,{name},+48 601 234 5{n:02},"
        for n, name in enumerate(NAMES)
    )
    reading = read({"a.csv": "lead_id,email,Osoba,Komórka,converted_at\n" + "\n".join(rows) + "\n"})
    assert reading.withheld_columns == {
        "Osoba": "a person's name",
        "Komórka": "a way to reach a person",
    }


def test_where_leads_are_companies_their_contacts_are_the_people(tmp_path):
    (tmp_path / "leads.csv").write_text(
        "id,name,status\nlead_a1,Elm,Customer\nlead_b2,Fir,Bad Fit\nlead_c3,Oak,New\n"
    )
    (tmp_path / "persons.csv").write_text(
        "id,lead_id,work_email,dnc\nc1,lead_a1,a@elm.com,no\nc2,lead_a1,b@elm.com,no\nc3,lead_b2,c@fir.com,no\nc4,lead_c3,d@oak.com,yes\n"
    )
    (tmp_path / "calls.csv").write_text(
        "lead_id,contact_id,date\nlead_c3,c4,2024-01-05\nlead_a1,c2,2024-01-06\n"
    )
    reading, _ = read_with_one_paste(tmp_path)
    assert reading.people()["status", "do_not_call"].rows() == [
        ("converted", False),
        ("converted", False),
        ("disqualified", False),
        ("scored", True),
    ]
    assert reading.activities["lead_id"].to_list() == ["c4", "c2"]


def test_a_boards_group_titles_and_summaries_are_no_people(read):
    header = "Name,Email,Company,converted\n"
    text = f"New\n{header}Ann,a@a.com,A,no\n,,2 firms,\n\nWorking\n{header}Bo,b@b.com,B,yes\n,,1 firm,\n"
    assert read({"a.csv": text}).leads["email"].to_list() == ["a@a.com", "b@b.com"]


def test_a_link_leads_to_a_table_that_comes_in_pages(read):
    pages = {f"contacts_{n}.csv": f"id,email\n{n},p{n}@firm{n}.com\n" for n in (1, 2, 3)}
    deals = "id,contact,opened,stage\n" + "".join(
        f"{n + 6},{n},2024-02-01,Won\n" for n in (1, 2, 3)
    )
    assert read(pages | {"deals.csv": deals}).opportunities["lead_id"].to_list() == ["1", "2", "3"]
