from datetime import datetime

import polars as pl
import pytest

from lead_assets.errors import InputError
from lead_assets.records import Record
from lead_assets.storage import ledger
from lead_assets.storage.values import read_value


class Champion(Record):
    name: str = "blend"


@pytest.fixture
def folder(tmp_path):
    """Two rescores by one champion. Ann is her whole account, and Bob has a colleague."""
    for day in (1, 2):
        entry = ledger.LedgerEntry(
            month="2025-01",
            published_at=datetime(2025, 1, day),
            as_of=datetime(2025, 1, day),
            horizon_days=30,
            version=f"drop {day}",
            champion_version="first",
            row_counts={"leads": 3},
            leads=pl.DataFrame({"lead_id": ["ann", "bob", "cy"], "account_key": ["A", "B", "B"]}),
            accounts=pl.DataFrame({"account_key": ["A", "B"]}),
            feature_profile=pl.DataFrame({"feature": ["age"]}),
        )
        ledger.append(tmp_path / "ledger", entry, Champion())
    return tmp_path / "ledger"


def held(folder):
    entries = [read_value(ledger.LedgerEntry, each) for each in ledger.entry_folders(folder)]
    return [([*each.leads["lead_id"]], [*each.accounts["account_key"]]) for each in entries]


def test_a_champion_is_stored_once_for_all_its_rescores(folder):
    assert len(list((folder / "champions").iterdir())) == 1
    for head in ledger.publications(folder).values():
        assert ledger.read_champion(folder, head, Champion) == Champion()


def test_forgetting_removes_leads_and_the_accounts_that_were_only_them(folder):
    heads = ledger.publications(folder)
    assert ledger.forget(folder, {"ann", "bob", "nobody"}) == 2
    assert held(folder) == [(["cy"], ["B"])] * 2
    assert ledger.publications(folder) == heads
    assert ledger.forget(folder, ["ann"]) == ledger.forget(folder, []) == 0


def test_forgetting_reaches_what_a_killed_writer_left(folder):
    first, second = ledger.entry_folders(folder)
    first.rename(folder / f".{first.name}.old")
    second.rename(folder / f".{second.name}.draft")
    ledger.forget(folder, ["ann"])
    assert held(folder) == [(["bob", "cy"], ["B"])]
    assert not list(folder.glob(".*/*"))


def test_a_damaged_entry_is_named_and_the_others_are_still_cleared(folder):
    first, second = ledger.entry_folders(folder)
    (first / "accounts.parquet").write_text("torn")
    with pytest.raises(InputError, match=first.name):
        ledger.forget(folder, ["ann"])
    assert "ann" not in read_value(ledger.LedgerEntry, second).leads["lead_id"]
