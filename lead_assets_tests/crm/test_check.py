from lead_assets.commands.check import check
from lead_assets.demo import simulate
from lead_assets.settings import Settings
from lead_assets_tests.crm.crm_formats import write_as


def test_check_describes_the_drop_and_writes_nothing(tmp_path, capsys):
    write_as("salesforce", simulate(leads=700, months=18), tmp_path)
    (tmp_path / "[red]odd.csv").write_text("lead_id,occurred_at,type\nnobody,2025-01-01,visit\n")
    files = sorted(tmp_path.rglob("*"))
    check(tmp_path, files, Settings())

    printed = capsys.readouterr().out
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
    assert sorted(tmp_path.rglob("*")) == files
