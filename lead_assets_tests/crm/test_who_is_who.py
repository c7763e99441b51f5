"""Nobody is merged without evidence, and nobody deleted is scored."""

import pytest

from lead_assets.errors import InputError
from lead_assets.identity.accounts import group_accounts
from lead_assets.identity.names import canonical_names
from lead_assets_tests.crm.reading import by, paste, read_folder

LEADS = "id,email,created_at,converted_at\n1,a@a.com,2024-01-01,2024-02-01\n2,b@b.com,2024-01-02,\n"
CONTACTS = "id,email,created_at\n1,c@c.com,2024-03-01\n2,d@d.com,2024-03-02\n"
BOTH = {"leads.csv": LEADS, "contacts_0131.csv": CONTACTS}


def test_two_tables_that_count_from_one_keep_their_records_and_their_links(read):
    log = "contact_id,lead_id,occurred_at,type\n1,,2024-04-01,visit\n,1,2024-01-05,call\n"
    reading = read(
        BOTH | {"log.csv": log}, columns={"activities.lead_id": ["lead_id", "contact_id"]}
    )
    assert by(reading.people(), "person_id", "status") == {
        "1": "converted",
        "2": "scored",
        "contacts:1": "scored",
        "contacts:2": "scored",
    }
    assert by(reading.activities, "type", "lead_id") == {"visit": "contacts:1", "call": "1"}


def test_a_link_that_may_mean_either_table_is_asked_about(tmp_path):
    for name, text in (BOTH | {"log.csv": "who,occurred_at,type\n2,2024-04-01,visit\n"}).items():
        (tmp_path / name).write_text(text)
    (tmp_path / "org.yaml").write_text("columns: {activities.lead_id: who}\n")
    with pytest.raises(InputError, match="may mean either") as refusal:
        read_folder(tmp_path)
    paste(tmp_path, str(refusal.value).replace("ids_of: leads.csv", "ids_of: contacts_0131.csv"))
    assert read_folder(tmp_path).activities["lead_id"].to_list() == ["contacts:2"]


def test_a_file_of_corrected_addresses_is_still_the_same_table(read):
    corrected = "id,email\n1,a@new.com\n2,b@new.com\n"
    assert read({"leads.csv": LEADS, "leads_fixed.csv": corrected}).leads.height == 2


def test_two_logs_that_count_from_one_lose_no_event(read):
    header = "id,lead_id,occurred_at,type\n"
    logs = {
        "calls.csv": header + "1,2,2024-02-01,call\n",
        "web.csv": header + "1,2,2024-03-01,visit\n",
    }
    assert read({"leads.csv": LEADS, **logs}).activities.height == 2


def test_a_record_id_alone_does_not_make_a_file_hubspots(read):
    leads = read({"a.csv": "Record ID,Email,Last Name\n1,a@a.com,Lee\n"}).leads
    assert leads["lead_id", "crm_object"].rows() == [("1", None)]


@pytest.mark.parametrize(
    ("rows", "people"),
    [
        (["Ann Lee,Acme", "Bo Cho,Acme"], 2),
        (["Bob Lee,Acme", "Robert Lee,Acme Inc"], 1),
        (["Ann Lee,Acme", "Ann Lee,Birch", "ANN LEE,Cedar"], 1),
        ([",Acme", ",Birch", ",Cedar"], 3),
        ([",Acme", ",ACME Ltd", ",n/a", ",Birch"], 1),
    ],
)
def test_an_address_joins_records_unless_they_are_clearly_different_people(read, rows, people):
    lines = (f"{n},office@agency.com,2024-01-01,{row}\n" for n, row in enumerate(rows))
    assert (
        read({"a.csv": "lead_id,email,created_at,full_name,company\n" + "".join(lines)})
        .people()
        .height
        == people
    )


def test_a_shared_address_that_unsubscribes_bars_all_and_credits_nobody(read):
    people = "lead_id,name,email\n1,Ann Lee,info@a.com\n2,Bo Cho,info@a.com\n"
    reading = read(
        {"a.csv": people, "b.csv": "email,occurred_at,type\ninfo@a.com,2024-01-01,unsubscribe\n"}
    )
    assert reading.leads["email_opt_out"].to_list() == [True, True]
    assert reading.activities.is_empty()


def test_events_reach_a_person_at_any_of_their_addresses(read):
    people = 'lead_id,email,secondary_email\n1,"Ann <a@a.com>, ann@b.com",ann@c.com\n'
    log = "email,occurred_at,type\n" + "".join(
        f"{e},2024-01-01,x\n" for e in ("a@a.com", "ANN@b.com", "ann@c.com")
    )
    assert read({"a.csv": people, "b.csv": log}).activities["lead_id"].to_list() == ["1"] * 3


@pytest.mark.parametrize(
    ("sites", "accounts"),
    [
        (["Elm,pages.example/elm", ",pages.example/fir", ",pages.example/oak"], 3),
        ([",elm.shops.example", ",fir.shops.example"], 2),
        (["Elm,market.example/s/101", "Fir,market.example/s/102", ",market.example/s/103"], 3),
        (["Elm,elm.example/de", ",www.elm.example/contact", ",https://elm.example/"], 1),
    ],
)
def test_pages_on_one_host_are_one_account_only_if_the_host_is_theirs(read, sites, accounts):
    rows = "".join(f"{n},{site}\n" for n, site in enumerate(sites))
    reading = read({"a.csv": "lead_id,company,website\n" + rows})
    people, records, settings = reading.people(), reading.accounts, reading.settings
    groups = group_accounts(people, records, canonical_names(people, records, settings), settings)
    assert groups["account_key"].n_unique() == accounts


def test_a_header_that_stands_twice_fills_the_blanks_of_the_first(read):
    leads = read({"a.csv": "lead_id,city,company,City,Company\n1,Bonn,,Köln,Acme\n"}).leads
    assert leads["city", "company"].rows() == [("Bonn", "Acme")]
    assert not [name for name in leads.columns if name[0].isupper()]


@pytest.mark.parametrize(
    ("headers", "rows"),
    [
        ("_ab_cdc_deleted_at", ["1,", "2,2024-03-01T10:00:00Z"]),
        ("_sdc_deleted_at", ["1,", "2,2024-03-01"]),
        ("dbt_is_deleted", ["1,False", "2,True"]),
        (
            "dbt_valid_from,dbt_valid_to",
            ["1,2024-02-01,", "1,2024-01-01,2024-02-01", "2,2024-01-01,2024-03-01"],
        ),
        ("_fivetran_active", ["1,true", "1,false", "2,false", "2,false"]),
    ],
)
def test_each_loaders_mark_of_deletion_is_read_in_any_table(read, headers, rows):
    body = headers + "\n" + "\n".join(rows) + "\n"
    reading = read({"leads.csv": "lead_id," + body, "accounts.csv": "account_id," + body})
    assert reading.leads["lead_id"].to_list() == reading.accounts["account_id"].to_list() == ["1"]


def test_a_version_that_a_later_export_shows_as_past_is_not_revived_by_the_earlier(read):
    header = "lead_id,_fivetran_start,_fivetran_active\n2,2024-01-01,true\n"
    files = {"a.csv": header + "1,2024-01-01,false\n", "b.csv": header + "1,2024-01-01,true\n"}
    assert read(files).leads["lead_id"].to_list() == ["2"]


@pytest.mark.parametrize("header", ["No", "id"])
def test_two_lists_that_number_their_rows_merge_nobody(read, header):
    files = {
        f"leads_{month}.csv": f"{header},email\n"
        + "".join(f"{n},{month}{n}@{month}.com\n" for n in (1, 2, 3))
        for month in ("jan", "feb")
    }
    assert read(files).people().height == 6


def test_more_columns_for_the_same_records_make_no_strangers(read):
    people = "lead_id,email,company\n1,a@a.com,Elm\n2,b@b.com,Fir\n3,c@c.com,Oak\n"
    more = "lead_id,company,seats\n1,Elm Ltd,5\n2,The Fir Group,6\n3,OAK,7\n"
    assert read({"leads.csv": people, "leads_extra.csv": more}).leads.height == 3
