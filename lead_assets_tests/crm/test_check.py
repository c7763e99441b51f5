from lead_assets.demo import simulate
from lead_assets_tests.crm.crm_formats import write_as
from lead_assets_tests.running import cli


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
