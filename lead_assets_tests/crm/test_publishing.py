# ruff: noqa: E501
"""Write-back files, the CSV writer, and the guard against shrunken drops."""

import csv

import polars as pl
import pytest
import yaml

from lead_assets.crm.shrinkage import refuse_shrunken
from lead_assets.crm.spreadsheet import write_csv
from lead_assets.crm.write_back import write_back_files
from lead_assets.errors import InputError
from lead_assets.settings import Settings

SALESFORCE = {
    "a.csv": "Id,Company,IsConverted\n00Q00000000000a,A,0\n00Q00000000000b,B,0\n00Q00000000000c,C,1\n",
    "b.csv": "Id,Email,AccountId\n00300000000000a,a@b.c,00100000000000a\n",
    "c.csv": "Id,Name\n00100000000000a,A\n00100000000000b,B\n",
}


def files_for(reading, reason="Visited"):
    """The second record is disqualified, and all are in one buying group."""
    tables, _ = reading.cut()
    lead_list = tables.leads.select(
        "lead_id",
        account_key=pl.lit("k"),
        status=pl.when(pl.int_range(pl.len()) == 1)
        .then(pl.lit("disqualified"))
        .otherwise(pl.lit("scored")),
        score=87,
        probability=0.2718,
        best_channel=pl.lit("SMS"),
        tier=pl.lit("A"),
        reason_1=pl.lit(reason),
        reason_2=pl.lit("Clicked"),
        reason_3=None,
        next_action=pl.lit("Call"),
    )
    account_list = lead_list.head(1).drop("lead_id")
    return write_back_files(
        lead_list, account_list, tables.leads, tables.accounts, reading.settings
    )


def test_salesforce_gets_a_file_for_each_object_without_converted_leads(read):
    files = files_for(read(SALESFORCE, write_back_fields={"score": "Fit__c"}))
    assert list(files) == [
        "salesforce_lead.csv",
        "salesforce_contact.csv",
        "salesforce_account.csv",
    ]
    assert files["salesforce_lead.csv"].columns[:3] == ["Id", "Fit__c", "Lead_Assets_Tier__c"]
    assert files["salesforce_lead.csv"].rows() == [
        ("00Q00000000000aEAA", "87", "A", "Visited; Clicked", "Call", "scored", "27.2", "SMS"),
        ("00Q00000000000bEAA", "#N/A", "#N/A", "#N/A", "#N/A", "disqualified", "#N/A", "#N/A"),
    ]
    assert files["salesforce_account.csv"]["Fit__c"].to_list() == ["87", "#N/A"]


@pytest.mark.parametrize(
    ("header", "name", "key", "withdrawn"),
    [
        ("Record ID,Email,Create Date", "hubspot_contacts.csv", "Record ID", ("0", "none")),
        ("Prospect Id,Email,Created Date", "pardot_prospects.csv", "prospect_id", (None, None)),
        ("id,email,createdAt,sfdcLeadId", "marketo_leads.csv", "id", ("NULL", "NULL")),
    ],
)
def test_each_system_is_keyed_on_its_ids_and_clears_in_its_own_way(
    read, header, name, key, withdrawn
):
    rows = "1,a@b.c,2024-01-01\n2,b@b.c,2024-01-01\nnew,c@b.c,2024-01-01\n"
    written = files_for(read({"a.csv": f"{header}\n{rows}"}))[name]
    assert written[key].to_list() == ["1", "2"]
    assert written.row(1)[1:3] == withdrawn


def test_records_with_no_crm_id_are_not_written_back(read):
    assert files_for(read({"a.csv": "lead_id,email\n1,a@b.c\n"})) == {}
    assert (
        files_for(read({"a.csv": "Company / Account,Email,Create Date\nA,a@b.c,2024-01-01\n"}))
        == {}
    )


def test_long_text_is_cut_and_large_files_are_split(read, tmp_path):
    leads = pl.select(id=pl.int_range(40_000), email=None, createdAt=None, sfdcLeadId=None)
    files = files_for(read({"a.csv": leads}), reason="two\nlines " * 99)
    assert sum(rows.height for rows in files.values()) == leads.height
    assert list(files) == ["marketo_leads.csv", "marketo_leads_2.csv"]
    write_csv(files["marketo_leads.csv"], tmp_path / "out.csv")
    assert (tmp_path / "out.csv").stat().st_size < 10**7
    assert files["marketo_leads.csv"]["Lead_Assets_Reasons"].str.len_chars().max() < 255


def test_renamed_fields_that_come_back_are_not_features(read):
    reading = read(
        {"a.csv": "lead_id,Fit,Lead Assets Tier\n1,87,A\n"}, write_back_fields={"score": "Fit"}
    )
    assert list(reading.withheld_columns) == ["Fit", "Lead Assets Tier"]


def test_formulas_stay_text_and_numbers_stay_numbers(tmp_path):
    texts = ['=HYPERLINK("x")', "+1+1", "-2+3", "@SUM(A1)", " =1", "\t1", "-5", "a=b"]
    write_csv(pl.DataFrame({"=name": texts, "n": -1.5}), tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(newline="") as file:
        header, *rows = csv.reader(file)
    assert header == ["'=name", "n"]
    assert rows == [[f"'{text}", "-1.5"] for text in texts[:6]] + [["-5", "-1.5"], ["a=b", "-1.5"]]


def test_a_shrunken_drop_is_refused_until_it_is_accepted_as_the_message_says():
    published, now = {"leads": 1000, "activities": 500}, {"leads": 400}
    refuse_shrunken({"leads": 900, "activities": 900}, published, Settings())
    with pytest.raises(InputError, match="leads from 1,000 rows to 400") as refusal:
        refuse_shrunken(now, published, Settings())
    accepting = Settings(**yaml.safe_load(str(refusal.value).split("`")[1]))
    refuse_shrunken(now, published, accepting)
    with pytest.raises(InputError, match="to 100"):
        refuse_shrunken({"leads": 100}, published, accepting)
