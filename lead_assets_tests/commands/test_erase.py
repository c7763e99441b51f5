import polars as pl
import pytest

from lead_assets.months import Month
from lead_assets_tests.running import cli, contents, drop, exported

HEADER = "lead_id,created_at,email,company\n"
ANN = "ann-7731,2024-03-05,ann@acme.example,Acme\n"
OTHERS = "bo-1,2024-03-06,bo@acme.example,Acme\ncy-2,2024-03-07,cy@globex.example,Globex\n"
MARCH = Month(2024, 3)


def holders(home, instance):
    """Everywhere outside the user's own files that Ann's id or address can be found."""
    texts = {}
    for name, content in contents(home.root).items():
        if name.endswith(".parquet"):
            texts[name] = str(pl.read_parquet(content).rows())
        elif not name.startswith(("drops/", "dagster/")):
            texts[name] = content.decode(errors="replace")
    texts["runs"] = str([instance.all_logs(run.run_id) for run in instance.get_runs()])
    texts["latest"] = str(instance.get_asset_records())
    return {
        name.split("/")[0] for name, text in texts.items() if "ann-77" in text or "ann@" in text
    }


@pytest.mark.parametrize("still_in_drop", [True, False])
def test_an_erased_person_is_nowhere_and_the_others_keep_their_scores(
    home, instance, still_in_drop
):
    path = drop(home, "acme", "leads.csv", HEADER + ANN + OTHERS)
    cli("run", "--org", "acme")
    assert holders(home, instance) >= {"assets", "cache", "exports", "ledger", "runs"}

    path.write_text(HEADER + ANN * still_in_drop + OTHERS)
    drop(home, "acme", "suppress.csv", "Ann@Acme.example\nzed@z.example\n")
    mine = contents(home.drops)
    said = cli("erase", "--org", "acme")
    assert holders(home, instance) == set()
    assert "1 of 2 entries matched. These match nobody:\n  zed@z.example" in said
    assert set(exported(home.org("acme"), month=MARCH)["lead_id"]) == {"bo-1", "cy-2"}
    assert (str(path) in said) == still_in_drop
    assert contents(home.drops) == mine


def test_nothing_is_deleted_when_nobody_is_listed(acme):
    before = contents(acme.exports)
    assert "Nobody is on the suppression list" in cli("erase", "--org", "acme", succeeds=False)
    assert contents(acme.exports) == before
