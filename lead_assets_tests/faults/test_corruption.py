import shutil
import tempfile
from pathlib import Path

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lead_assets.errors import InputError
from lead_assets.models.result import Tournament
from lead_assets.records import Record
from lead_assets.storage import ledger
from lead_assets.storage.values import DamagedError, read_value, write_value
from lead_assets_tests.faults.conftest import scores
from lead_assets_tests.running import cli, partition


class Weights(Record):
    intercept: float
    table: pl.DataFrame


def flip_a_bit(path, position=0.5):
    content = bytearray(path.read_bytes())
    content[int(position * len(content))] ^= 1
    path.write_bytes(content)


@given(st.integers(0, 2), st.floats(0, 1, exclude_max=True))
def test_no_changed_bit_in_a_stored_value_goes_unnoticed(file, position):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_value(Weights(intercept=0.123456789, table=pl.DataFrame({"w": [0.25]})), folder)
        flip_a_bit(sorted(folder.iterdir())[file], position)
        with pytest.raises(DamagedError):
            read_value(Weights, folder)


def test_a_corrupt_asset_is_named_with_its_cure(acme):
    flip_a_bit(partition(acme).store.folder / "lead_scores" / "table.parquet")
    with pytest.raises(InputError, match=r"lead_scores is damaged .* Materialize lead_scores"):
        partition(acme).load("lead_scores", pl.DataFrame)


def test_a_corrupt_champion_is_retrained_and_never_scored_with(acme):
    assert partition(acme).reason_to_train() is None
    flip_a_bit(partition(acme).store.folder / "lead_model_tournament" / "record.json")
    assert partition(acme).reason_to_train() == "the month has no champion"
    with pytest.raises(InputError, match="lead_model_tournament is damaged"):
        partition(acme).load("lead_model_tournament", Tournament)


def test_a_rerun_recovers_from_corrupt_assets_caches_and_ledger(tiny, home, rehearsal):
    # The cache is that of the present drop, so only its checksums can tell against it.
    shutil.copytree(rehearsal.after / "cache" / "tiny", tiny.cache, dirs_exist_ok=True)
    everything = [path for each in (tiny.assets, tiny.exports) for path in each.rglob("*.*")]
    tables = [path for each in (tiny.cache, tiny.ledger) for path in each.rglob("*.parquet")]
    for path in everything + tables:
        flip_a_bit(path)
    (tiny.cache / "hashes.json").write_text("{")

    cli("run", "--org", "tiny", "--rescore")
    assert scores(home.root) == scores(rehearsal.after)
    assert len(ledger.entry_folders(tiny.ledger)) == 2


def test_a_corrupt_ledger_entry_cannot_make_a_drop_look_shrunken(tiny):
    [head] = tiny.ledger.glob("*/record.json")
    head.write_text(head.read_text().replace('"leads":1', '"leads":91'))
    assert '"leads":91' in head.read_text()
    assert partition(tiny).intake.read().row_counts["leads"] == 151
