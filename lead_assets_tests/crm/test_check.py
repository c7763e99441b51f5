from lead_assets.demo import simulate
from lead_assets.months import Month
from lead_assets_tests.crm.crm_formats import write_as
from lead_assets_tests.running import cli, drop, summary


def test_check_describes_the_drop_and_writes_nothing(home):
    folder = home.drops / "acme"
    folder.mkdir(parents=True)
    write_as("salesforce", simulate(leads=700, months=18), folder)
    (folder / "[red]odd.csv").write_text("lead_id,occurred_at,type\nnobody,2025-01-01,visit\n")
    files = sorted(home.root.rglob("*"))

    printed = cli("check", "--org", "acme")
    for words in (
        "extract.csv: Salesforce Lead, 700 rows",
        "ConvertedDate as converted_at",
        "[red]odd.csv: native activities",
        "its person is in no file",
        "The outcome is lead_converted",
        "enough to learn from",
        "gives the outcome away: Status",
    ):
        assert words in printed
    assert sorted(home.root.rglob("*")) == files


LEADS = """lead_id,created_at,Stage,Opted out,converted_at
1,2024-03-01,New,yes,
2,2024-03-02,Junk,no,
3,2024-03-03,New,no,2024-03-09
"""


def test_check_leads_with_who_is_open_and_what_each_activity_counts_as(home):
    drop(home, "acme", "leads.csv", LEADS)
    types = ["api_call", "file_converted", "sales_call", "lead_converted"]
    rows = "".join(f"1,2024-03-05,{name}\n" for name in types)
    drop(home, "acme", "log.csv", "lead_id,occurred_at,type\n" + rows)
    drop(home, "acme", "suppress.txt", "nobody@x.com\n")
    printed = " ".join(cli("check", "--org", "acme").split())
    before_files = printed.split(" Files ")[0]
    for words in (
        "open: 1, with the statuses New converted: 1, by converted_at in leads.csv",
        "disqualified: 1, by Stage in leads.csv",
        "barred from calls: 1, by Opted out in leads.csv",
        "0 of 1 entries matched. These match nobody: nobody@x.com",
        "api_call digital 1 file_converted digital 1 lead_converted ignored 1 sales_call seller 1",
    ):
        assert words in before_files


def test_an_unread_file_is_a_warning_in_the_terminal_and_in_dagster(home, instance):
    drop(home, "acme", "leads.csv", LEADS)
    drop(home, "acme", "odd.csv", "a,b\nx,y\n")
    drop(home, "acme", "log.csv", "lead_id,occurred_at,type\n3,2024-03-09,Lead Converted\n")
    printed = cli("run", "--org", "acme")
    assert "Warning: odd.csv is not understood" in printed
    assert "are not read: Lead Converted" in printed
    assert "odd.csv" in summary(home.org("acme"), Month(2024, 3))["warnings"][0]
    events = (entry.dagster_event for entry in instance.all_logs(instance.get_runs()[0].run_id))
    checks = [
        e.event_specific_data for e in events if e and "CHECK_EVALUATION" in e.event_type_value
    ]
    assert not next(
        c for c in checks if c.check_name == "drop_understood" and hasattr(c, "passed")
    ).passed


def test_a_run_with_a_question_publishes_nothing_and_check_asks_it_too(home):
    drop(home, "acme", "leads.csv", "lead_id,created_at\nA1,2024-03-01\nA2,2024-03-01\n")
    drop(home, "acme", "orders.csv", "lead_id,placed\nA1,2024-03-05\n")
    for command in ("run", "check"):
        assert "table: conversions" in cli(command, "--org", "acme", succeeds=False)
    assert not home.org("acme").exports.exists()
