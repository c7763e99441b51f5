# ruff: noqa: E501
"""HubSpot, Pardot and Marketo."""

from datetime import datetime

from lead_assets_tests.crm.reading import by

CONTACTS = '''Record ID,Email,Create Date,Lifecycle Stage,"Date entered ""Customer (Lifecycle Stage Pipeline)""",Merged Contact IDs,Unsubscribed from all email,Gender
1,ann@a.com,2024-01-01 10:00,Lead,,9,,f
2,ANN@a.com,2024-01-02 10:00,Lead,,,true,f
3,bo@b.com,2024-01-03 10:00,Customer,2024-02-01 10:00,,,m
4,cy@c.com,2024-01-03 10:00,Opportunity,,,,
9,ann@old.com,2024-01-01 11:00,Lead,,,,
'''
EMAILS = """id,recipient,type,created,email_campaign_id,filtered_event
s1,ann@a.com,SENT,2024-01-30 09:00:01,7,false
d1,ann@a.com,DELIVERED,2024-01-30 09:00:02,7,false
c1,ann@a.com,CLICK,2024-01-30 09:00:04,7,false
o1,ann@a.com,OPEN,2024-01-30 10:00:00,7,false
o2,ann@a.com,OPEN,2024-01-30 11:00:00,7,true
c2,ann@old.com,CLICK,2024-02-01 09:00:00,7,false
c3,ann@a.com,CLICK,2024-02-01 09:05:00,7,false
s2,bo@b.com,SENT,2024-01-30 09:00:01,7,false
"""
HUBSPOT = {"a.csv": CONTACTS, "b.csv": EMAILS, "c.csv": "id,browser,user_agent\no1,x,Mozilla/5.0\n"}

PROSPECTS = """id,email,created_at,crm_lead_fid,opted_out,is_do_not_email,password,score
1,ann@home.com,2024-01-01 10:00:00,00Q00000000000a,,true,hunter2,40
2,bo@b.com,2024-01-01 10:00:00,,,,,5
"""
MARKETO_LEADS = "id,email,createdAt,sfdcLeadId\n1,cy@c.com,2024-01-01T10:00:00Z,null\n"


def test_two_contacts_with_one_address_are_one_person_with_each_event_once(read):
    reading = read(HUBSPOT)
    ann = reading.people().row(0, named=True)
    assert (ann["lead_ids"], ann["email_opt_out"]) == (["1", "2"], True)
    assert reading.activities.filter(lead_id="1")["activity_id"].to_list() == ["s1", "c2", "c3"]


def test_bots_and_proxies_are_discounted_and_counted(read):
    assert read(HUBSPOT).says("by bots or proxies: 3")


def test_a_send_is_a_message_whose_click_is_known_only_once_it_has_happened(read):
    reading = read(HUBSPOT)
    assert by(reading.cut("2024-02")[0].messages, "lead_id", "clicks") == {"1": 1, "3": 0}
    assert by(reading.cut("2024-01")[0].messages, "lead_id", "clicks") == {"1": 0, "3": 0}


def test_no_message_has_more_clicks_than_impressions(read):
    messages = "lead_id,sent_at,channel,clicks\n1,2024-01-05,sms,4\n"
    reading = read({"a.csv": CONTACTS, "b.csv": messages})
    assert reading.messages["impressions", "clicks"].rows() == [(1, 1)]
    assert reading.says("impressions: 3")


def test_a_lifecycle_stage_converts_a_contact_even_without_its_date(read):
    people = read({"a.csv": CONTACTS}).people()
    assert people["converted", "converted_at"].rows() == [
        (False, None),
        (True, datetime(2024, 2, 1, 10)),
        (True, None),
    ]
    won = read({"a.csv": CONTACTS}, outcome="opportunity_won").people()
    assert won.filter("converted")["email"].to_list() == ["bo@b.com"]


def test_exported_deals_name_their_contacts_and_companies(read):
    files = {
        "a.csv": CONTACTS,
        "b.csv": "Record ID,Deal Name,Deal Stage,Create Date,Close Date,Is Closed Won,Associated Contact IDs,Associated Company IDs\n"
        "1,Renewable Co,Signed,2024-01-10 10:00,2024-01-20 10:00,true,9;4,5;6\n",
        "c.csv": "Record ID,Company name,Company Domain Name\n5,Acme,acme.com\n",
    }
    reading = read(files, outcome="opportunity_won")
    assert reading.accounts["account_id", "website"].rows() == [("5", "acme.com")]
    assert by(reading.opportunities, "lead_id", "account_id") == {"1": "5", "4": "5"}
    assert reading.people().filter("converted")["person_id"].to_list() == ["1", "4"]


def test_secrets_and_sensitive_traits_are_never_copied(read):
    reading = read({"a.csv": PROSPECTS, "b.csv": CONTACTS}, keep_columns=["password"])
    assert {"password", "Gender"} <= reading.withheld_columns.keys() - set(reading.leads.columns)
    assert "Gender" in read({"b.csv": CONTACTS}, keep_columns=["gender"]).leads


def test_pardot_is_read_by_its_codes_and_outcomes_are_not_engagement(read):
    rows = [(1, "Email"), (1, "Custom Redirect"), (12, "Email"), (9, "Opportunity"), (99, "New")]
    log = "id,prospect_id,type,type_name,created_at\n" + "".join(
        f"{n},2,{code},{name},2024-01-05 10:00:00\n" for n, (code, name) in enumerate(rows)
    )
    reading = read({"a.csv": PROSPECTS, "b.csv": log + "7,,2,Page,2024-01-05 10:00:00\n"})
    assert reading.activities["type"].to_list() == ["email_click", "web_click", "unsubscribe"]
    assert reading.leads["email_opt_out"].to_list() == [True, True]
    assert reading.rejected_rows.is_empty(), "an anonymous visit is no mistake"


def test_pardot_joins_salesforce_on_ids_and_addresses(read):
    leads = """Id,Email,CreatedDate,IsConverted,ConvertedDate
00Q00000000000aEAA,ann@work.com,2024-01-05,true,2024-02-01
00Q00000000000bEAA,bo@b.com,2024-01-05,false,
"""
    people = read({"a.csv": PROSPECTS, "b.csv": leads}).people()
    assert people["lead_ids", "status"].rows() == [
        (["1", "00Q00000000000aEAA"], "converted"),
        (["2", "00Q00000000000bEAA"], "scored"),
    ]


def test_marketo_is_read_by_its_codes_and_attributes(read):
    log = """marketoGUID,leadId,activityDate,activityTypeId,primaryAttributeValue,attributes
1,1,2024-03-05T14:07:09Z,104,Spring,"{""New Status"":""Attended"",""Success"":true}"
2,1,2024-03-05T14:07:09Z,11,Mail,"{""Is Bot Activity"":true}"
3,1,2024-03-05T14:07:09Z,21,null,{}
4,1,2024-03-06T14:07:09Z,32,null,"{""Merge IDs"":[8]}"
5,8,2024-03-01T14:07:09Z,2,Demo,{}
"""
    events = read({"a.csv": MARKETO_LEADS, "b.csv": log}).activities
    assert events["lead_id", "type"].rows() == [("1", "Program: Attended"), ("1", "form_submit")]


def test_a_crms_activities_may_lie_beside_native_leads(read):
    log = "marketoGUID,leadId,activityDate,activityTypeId\n1,7,2024-03-05,2\n"
    assert read({"a.csv": "lead_id,title\n7,CEO\n", "b.csv": log}).activities.height == 1


def test_two_systems_that_both_count_from_one_do_not_clash(read):
    leads = read({"a.csv": PROSPECTS, "b.csv": MARKETO_LEADS}).leads
    assert leads["lead_id"].to_list() == ["Pardot:1", "Pardot:2", "Marketo:1"]
    leads = read({"a.csv": PROSPECTS, "b.csv": MARKETO_LEADS}, suppress=["cy@c.com"]).leads
    assert leads["lead_id"].to_list() == ["Pardot:1", "Pardot:2"]
