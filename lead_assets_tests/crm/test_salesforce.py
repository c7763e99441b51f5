# ruff: noqa: E501
from datetime import datetime

from lead_assets_tests.crm.reading import by

# Report-style ids, with 15 characters. Every table lengthens them by `EAA` or `AAA`.
ANN, BO, OLD, GONE = (f"00Q00000000000{letter}" for letter in "abcd")
ANN_CONTACT, CY = "00300000000000a", "00300000000000c"
ACME, DEAL = "00100000000000a", "00600000000000a"

FILES = {
    "1.csv": f"""Id,Email,Company,Status,CreatedDate,LastModifiedDate,IsConverted,ConvertedDate,ConvertedContactId,ConvertedAccountId,IsDeleted,MasterRecordId,HasOptedOutOfEmail,Lead_Assets_Score__c,pi__score__c
{ANN},ann@acme.com,Acme,Qualified,2024-01-05 10:00:00,,true,2024-03-10,{ANN_CONTACT},{ACME},,,,80,12
{BO}EAA,bo@b.com,B,Unqualified,2024-02-01 10:00:00,2024-04-01 10:00:00,,,000000000000000AAA,,,,,3,
{OLD},bo@old.com,B,New,2024-01-01 10:00:00,,,,,,true,{BO},true,,
{GONE},gone@c.com,C,New,2024-01-01 10:00:00,,,,,,true,,,,
""",
    "2.csv": f"""Id,AccountId,Email,Department,CreatedDate
{ANN_CONTACT},{ACME},ann.lee@acme.com,IT,2024-03-10 15:30:00
{CY},{ACME},cy@acme.com,HR,2024-03-11 10:00:00
""",
    "3.csv": f"""Id,WhoId,WhatId,AccountId,Type,Status,ActivityDate,CreatedDate
00T00000000000a,{ANN_CONTACT},{DEAL},{ACME},Call,Completed,2024-01-08,2024-01-08 09:00:00
00T00000000000b,{OLD},,,Email,Completed,2024-01-02,2024-01-02 09:00:00
00T00000000000c,{BO},,,Call,Not Started,2024-09-01,2024-02-02 09:00:00
00T00000000000d,,{DEAL},{ACME},Call,Completed,2024-03-12,2024-03-12 09:00:00
00T00000000000e,{GONE},,,Call,Completed,2024-01-02,2024-01-02 09:00:00
""",
    "4.csv": f"""Id,AccountId,StageName,Type,CreatedDate,CloseDate
{DEAL},{ACME},Proposal,New Business,2024-03-20 10:00:00,2024-12-31
00600000000000b,{ACME},Closed Won,Renewal,2024-03-12 10:00:00,2024-03-15
""",
}


def test_a_converted_lead_and_its_contact_are_one_person(read):
    ann = read(FILES).people().filter(email="ann@acme.com").row(0, named=True)
    assert ann["lead_ids"] == [f"{ANN}EAA", f"{ANN_CONTACT}AAA"]
    assert ann["converted_at"] == datetime(2024, 3, 10, 15, 30)
    assert ann["account_from_conversion"]
    assert ann["Department"] is None, "only converters have a contact's fields"


def test_everyone_not_scored_has_a_status_that_says_why(read):
    assert by(read(FILES).people(), "email", "status") == {
        "ann@acme.com": "converted",
        "bo@b.com": "disqualified",
        "cy@acme.com": "already_contact",
    }


def test_before_its_conversion_a_lead_keeps_its_tasks_and_has_no_account(read):
    tables, _ = read(FILES).cut("2024-01")
    assert tables.leads.filter(email="ann@acme.com")["account_id", "converted_to"].rows() == [
        (None, None)
    ]
    assert tables.activities["lead_id", "account_id", "type"].rows() == [
        (f"{ANN}EAA", None, "Call"),
        (f"{BO}EAA", None, "Email"),
    ]


def test_tasks_follow_a_contact_that_was_not_exported(read):
    reading = read({name: FILES[name] for name in ("1.csv", "3.csv")})
    assert reading.activities["lead_id"].to_list() == [f"{ANN}EAA", f"{BO}EAA"]


def test_a_task_that_moved_to_the_contact_between_exports_counts_once(read):
    earlier = FILES["3.csv"].replace(ANN_CONTACT, ANN)
    assert read(FILES | {"5.csv": earlier}).activities.height == 2


def test_a_merged_away_record_leaves_its_age_and_consent(read):
    bo = read(FILES).leads.filter(company="B")
    assert bo["created_at", "email_opt_out"].rows() == [(datetime(2024, 1, 1, 10), True)]


def test_plans_do_not_move_the_as_of_time(read):
    meeting = (
        f"Id,WhoId,ActivityDateTime,CreatedDate\n00U00000000000a,{BO},2024-08-01 10:00,2024-02-02\n"
    )
    assert read(FILES | {"5.csv": meeting}).newest_at == datetime(2024, 3, 20, 10)


def test_without_contact_roles_a_deal_converts_its_account_but_a_renewal_does_not(read):
    created = by(read(FILES, outcome="opportunity_created").people(), "email", "converted_at")
    assert created["cy@acme.com"] == created["ann@acme.com"] == datetime(2024, 3, 20, 10)
    assert not read(FILES, outcome="opportunity_won").people()["converted"].any()


def test_with_contact_roles_a_deal_converts_only_its_contacts(read):
    roles = {"5.csv": f"OpportunityId,ContactId\n{DEAL},{CY}\n"}
    people = read(FILES | roles, outcome="opportunity_created").people()
    assert people.filter("converted")["email"].to_list() == ["cy@acme.com"]


def test_joining_a_campaign_and_responding_are_two_events(read):
    files = {
        "5.csv": "Id,Name,Type\n70100000000000a,Spring,Webinar\n",
        "6.csv": "Id,CampaignId,LeadId,ContactId,HasResponded,CreatedDate,FirstRespondedDate\n"
        f"00v00000000000a,70100000000000a,{ANN},{ANN_CONTACT},1,2024-01-10 08:00:00,2024-01-15\n",
    }
    events = read(FILES | files).activities.filter(asset="Spring")
    assert by(events, "type", "occurred_at") == {
        "Campaign invitation": datetime(2024, 1, 10, 8),
        "Webinar response": datetime(2024, 1, 15),
    }


def test_scores_are_never_features(read):
    reading = read(FILES, keep_columns=["Lead_Assets_Score__c"])
    assert reading.leads["crm_score"].max() == 12
    assert "Lead_Assets_Score__c" in reading.withheld_columns.keys() - reading.leads.columns


def test_a_report_is_read_by_its_labels(read):
    report = f""""Lead ID","Company / Account","No. of Employees","Create Date","Converted","Converted Date"
"{ANN}","Acme","1,200","3/5/2024, 2:07\u202fPM","1","3/25/2024"

"Confidential Information - Do Not Distribute"
"""
    leads = read({"report1709647620000.csv": report}).leads
    assert leads["crm_object", "company", "employees", "created_at", "converted"].rows() == [
        ("Salesforce Lead", "Acme", 1200, datetime(2024, 3, 5, 14, 7), True)
    ]


def test_other_objects_of_a_backup_do_not_pass_for_people_or_accounts(read):
    others = {
        "User.csv": "Id,Email,Title,CreatedDate,LastName\n00500000000000a,me@us.com,Rep,2024-01-01,Me\n",
        "Case.csv": f"Id,AccountId,ContactId,Subject,Type,Status,CreatedDate\n50000000000000a,{ACME},{CY},x,y,New,2024-01-01\n",
        "LeadHistory.csv": f"Id,LeadId,Field,OldValue,CreatedDate\n01700000000000a,{BO},x,y,2024-01-01\n",
    }
    assert read(FILES | others).row_counts == read(FILES).row_counts


def test_native_files_may_use_salesforce_ids(read):
    usage = {"usage.csv": f"lead_id,occurred_at,type\n{BO},2024-02-05,login\n"}
    assert read(FILES | usage).activities.filter(type="login")["lead_id"].to_list() == [f"{BO}EAA"]
