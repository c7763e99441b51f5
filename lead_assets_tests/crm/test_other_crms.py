# ruff: noqa: E501
"""Dynamics 365, Zoho and Pipedrive, and what warehouses add to the others."""

from datetime import datetime

from lead_assets_tests.crm.reading import by


def test_dynamics_is_read_by_its_state_codes(read):
    files = {
        "a.csv": "leadid,emailaddress1,createdon,statecode,donotphone,parentcontactid\nl1,a@a.com,2024-01-01,1,false,c1\nl2,b@b.com,2024-01-02,2,false,\nl3,c@c.com,2024-01-03,0,true,\n",
        "b.csv": "contactid,emailaddress1,createdon\nc1,ann@a.com,2024-02-01\nc2,d@d.com,2024-02-01\n",
        "c.csv": "opportunityid,originatingleadid,statecode,createdon,actualclosedate\no1,l1,2,2024-02-01,2024-03-01\n",
        "d.csv": "activityid,activitytypecode,regardingobjectid,actualend,statecode\nx1,phonecall,l3,2024-01-05,1\nx2,phonecall,l3,2024-01-06,2\n",
    }
    reading = read(files)
    assert reading.people()["status", "converted_at", "do_not_call"].rows() == [
        ("converted", datetime(2024, 2, 1), False),
        ("disqualified", None, False),
        ("scored", None, True),
        ("already_contact", None, None),
    ]
    assert reading.opportunities["won"].to_list() == [False]
    assert reading.activities["type"].to_list() == ["phone call"]


def test_dynamics_excel_export_names_its_states(read):
    text = "(Do Not Modify) Lead,(Do Not Modify) Row Checksum,(Do Not Modify) Modified On,Created On,Status,Do not allow Emails\nl1,x,2024-02-01,2024-01-01,Qualified,Allow\nl2,y,2024-02-01,2024-01-01,Open,Do Not Allow\n"
    people = read({"a.csv": text}).people()
    assert people["status", "email_opt_out"].rows() == [("converted", False), ("scored", True)]


def test_zoho_is_not_taken_for_hubspot(read):
    files = {
        "a.csv": "Record Id,Last Name,Email,Company,Lead Status,Created Time,Is Converted,Converted Date Time\nzcrm_1,Lee,a@a.com,A,,2024-01-01 10:00,true,2024-02-01 10:00\nzcrm_2,Cho,b@b.com,B,Junk Lead,2024-01-01 10:00,false,\n",
        "b.csv": "Record Id,Deal Name,Stage,Closing Date,Created Time,Contact Name.id\nzcrm_9,A,Closed-Lost to Competition,2024-03-01,2024-02-01 10:00,zcrm_1\n",
    }
    reading = read(files)
    assert reading.files["understood_as"].to_list() == ["Zoho leads", "Zoho deals"]
    assert reading.people()["status"].to_list() == ["converted", "disqualified"]
    assert reading.opportunities["lead_id", "won"].rows() == [("zcrm_1", False)]


def test_pipedrive_links_by_name_where_only_one_person_has_it(read):
    names = ["Ann Lee", "Bo Cho", "Bo Cho", "Cy Day", "Di Fox", "Ed Gum"]
    people = "".join(f"{n},{name},p{n}@a.com,2024-01-01\n" for n, name in enumerate(names))
    files = {
        "a.csv": "Person - ID,Person - Name,Person - Email - Work,Person - Person created\n"
        + people,
        "b.csv": "Deal - ID,Deal - Status,Deal - Deal created,Deal - Won time,Deal - Contact person\n1,Won,2024-02-01,2024-02-05,Ann Lee\n2,Won,2024-02-01,2024-02-06,Bo Cho\n3,Open,2024-02-07,,Cy Day\n",
        "c.csv": "Activity - Type,Activity - Done,Activity - Due date,Activity - Contact person\nCall,Done,2024-01-05,Di Fox\nCall,To do,2024-01-06,Di Fox\n",
    }
    reading = read(files, outcome="opportunity_won")
    assert reading.people().filter("converted")["person_id"].to_list() == ["0"]
    assert reading.activities["lead_id"].to_list() == ["4"]
    assert "Person - Name" in reading.withheld_columns


HUBSPOT = "id,property_email,property_createdate,property_hs_date_entered_customer\n1,a@a.com,2024-01-01,2024-06-01\n"


def test_hubspots_closed_won_means_closed_and_its_older_dates_count(read):
    files = {
        "a.csv": HUBSPOT,
        "b.csv": "deal_id,deal_pipeline_stage_id,property_createdate\n7,s1,2024-02-01\n8,s2,2024-02-01\n9,s3,2024-02-01\n",
        "c.csv": "stage_id,pipeline_id,label,probability,closed_won\ns1,p,Signed off,1,true\ns2,p,Gone,0,true\ns3,p,Verbal,1,false\n",
    }
    reading = read(files)
    assert by(reading.opportunities, "opportunity_id", "won") == {"7": True, "8": False, "9": None}
    assert reading.leads["converted_at"][0] == datetime(2024, 6, 1)


def test_hubspots_deleted_engagements_and_unstarted_tasks_do_not_count(read):
    files = {
        "a.csv": HUBSPOT,
        "b.csv": "contact_id,engagement_id,engagement_type\n1,1,TASK\n1,2,TASK\n1,3,TASK\n",
        "c.csv": "engagement_id,property_hs_timestamp,property_hs_task_status,_fivetran_deleted\n1,2024-02-01,COMPLETED,false\n2,2024-02-01,NOT_STARTED,false\n3,2024-02-01,COMPLETED,true\n",
    }
    assert read(files).activities["activity_id"].to_list() == ["1"]


def test_marketos_table_of_deletions_deletes_whatever_its_type(read):
    log = "id,lead_id,activity_date,activity_type_id\n5,{},2024-02-01,29\n"
    files = {
        "lead.csv": "id,email,created_at\n1,a@a.com,2024-01-01\n2,b@b.com,2024-01-01\n",
        "activity_delete_lead.csv": log.format(1),
        "activity_other.csv": log.format(2).replace("\n5", "\n6"),
    }
    assert read(files).leads["lead_id"].to_list() == ["2"]


def test_salesforces_history_is_known_and_other_tools_scores_are_no_features(read):
    files = {
        "Lead.csv": "Id,IsConverted,Account Engagement Score,Account Engagement Grade\n00Q00000000000a,1,40,B\n",
        "LeadHistory.csv": "Id,LeadId,Field,OldValue,NewValue,CreatedDate\n01700000000000a,00Q00000000000a,Status,a,b,2024-01-01\n",
    }
    reading = read(files)
    assert (reading.warnings, reading.leads["crm_score"].to_list()) == ([], [40])
    assert reading.withheld_columns == {"Account Engagement Grade": "another tool's score"}


def test_a_backups_other_objects_are_not_deals_and_lend_nothing(read):
    files = {
        "Lead.csv": "Id,IsConverted,OwnerId\n00Q00000000000a,1,00500000000000a\n",
        "User.csv": "Id,Name,Signature,SystemModstamp\n00500000000000a,Al Rep,Al,2024-01-01\n",
        "Order.csv": "Id,OpportunityId,BillToContactId,Status,CreatedDate,SystemModstamp\n80100000000000a,00600000000000a,00Q00000000000a,Draft,2024-01-01,2024-01-01\n",
    }
    reading = read(files)
    assert reading.row_counts == {"leads": 1} and len(reading.warnings) == 2
    assert "Al" not in reading.leads.write_csv(include_header=False)
