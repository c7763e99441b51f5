"""A data home that format version 1 wrote, for a simulated org. Never write it again: a later
format gets an archive of its own, and a migration that keeps these tests passing."""

import tarfile
from pathlib import Path

import polars as pl
import pytest

from lead_assets.features.plan import GRAINS
from lead_assets.models.result import Tournament
from lead_assets.models.scoring import score
from lead_assets.storage import ledger
from lead_assets.storage.values import read_value
from lead_assets_tests.running import cli, exported, partition


@pytest.fixture
def org(home):
    with tarfile.open(Path(__file__).with_name("format_1.tar.xz")) as archive:
        archive.extractall(home.root, filter="data")
    home.prepare()
    return home.org("acme")


@pytest.mark.parametrize("grain", GRAINS)
def test_its_stored_model_gives_the_scores_that_it_gave_then(org, grain):
    store = partition(org).store
    tournament = store.read(f"{grain}_model_tournament", Tournament)
    scores = score(tournament, store.read(f"{grain}_present_features", pl.DataFrame))
    then = store.read(f"{grain}_scores", pl.DataFrame)
    assert scores["probability"].count() > 0
    assert scores["probability"].to_list() == pytest.approx(then["probability"].to_list(), rel=1e-4)


def test_its_ledger_opens(org):
    (folder,) = ledger.entry_folders(org.ledger)
    entry = read_value(ledger.LedgerEntry, folder)
    assert set(entry.leads["lead_id"]) == set(exported(org).filter(status="scored")["lead_id"])
    assert not ledger.read_champion(org.ledger, entry, Tournament).cold_start


def test_it_rescores_without_training(org):
    trained = partition(org).store.stamp("lead_model_tournament")
    cli("run", "--org", "acme", "--rescore")
    assert partition(org).store.stamp("lead_model_tournament") == trained
