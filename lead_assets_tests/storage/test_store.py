import polars as pl
import pytest

from lead_assets.storage.store import Store
from lead_assets.storage.values import DamagedError

FRAME = pl.DataFrame({"n": [1]})


@pytest.fixture
def versions():
    return {"drop": "1", "setup": "1"}


@pytest.fixture
def store(tmp_path, versions):
    store = Store(tmp_path, {name: lambda name=name: versions[name] for name in versions})
    store.write("rows", FRAME, ["drop"])
    store.write("model", FRAME, ["rows"], fresh_while=["setup"])
    store.write("scores", FRAME, ["model", "rows"])
    return store


def test_remaking_an_asset_from_the_same_inputs_outdates_nothing(store):
    store.write("rows", FRAME, ["drop"])
    assert store.outdated("scores") == []


def test_a_new_drop_outdates_all_but_the_model_upstream_first(store, versions):
    versions["drop"] = "2"
    assert store.outdated("scores") == ["rows", "scores"]


def test_retraining_outdates_what_the_earlier_model_scored(store, versions):
    versions["drop"] = "2"
    store.write("rows", FRAME, ["drop"])
    store.write("scores", FRAME, ["model", "rows"])
    assert store.outdated("scores") == []
    store.write("model", FRAME, ["rows"], fresh_while=["setup"])
    assert store.outdated("scores") == ["scores"]


def test_a_truncated_table_is_damaged(store):
    path = store.folder / "rows" / "table.parquet"
    path.write_bytes(path.read_bytes()[:40])
    with pytest.raises(DamagedError):
        store.read("rows", pl.DataFrame)
