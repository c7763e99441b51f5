import errno
import os

import pytest

from lead_assets.exports.publish import publish
from lead_assets.storage import atomic, ledger
from lead_assets_tests.defs.test_sensors import Daemon
from lead_assets_tests.faults.conftest import leftovers, published, scores
from lead_assets_tests.running import cli, partition


def fill_the_disk(monkeypatch, folder):
    def flush(path):
        if path.is_relative_to(folder):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(atomic, "_flush", flush)


def test_a_full_disk_is_named_and_the_last_scores_stay(tiny, home, rehearsal, monkeypatch):
    for folder in (tiny.cache, tiny.assets):
        fill_the_disk(monkeypatch, folder)
        said = cli("run", "--org", "tiny", succeeds=False)
        assert "No space left" in said and "Traceback" not in said
        assert published(home.root) == published(rehearsal.before)
        assert leftovers(home.root) == []
    assert len(ledger.publications(tiny.ledger)) == 1

    monkeypatch.setattr(atomic, "_flush", lambda path: None)
    cli("run", "--org", "tiny")
    assert scores(home.root) == scores(rehearsal.after)
    assert len(ledger.publications(tiny.ledger)) == 2


def test_a_disk_that_fills_while_publishing_leaves_the_last_files(tiny, home, monkeypatch):
    before = published(home.root)
    fill_the_disk(monkeypatch, tiny.exports)
    with pytest.raises(OSError, match="No space"):
        publish(partition(tiny).exports, {"leads.csv": "lead_id"})
    assert published(home.root) == before
    assert leftovers(home.root) == []


def test_a_drop_that_met_a_full_disk_is_run_once_there_is_room(tiny, instance, monkeypatch):
    daemon = Daemon(instance)
    with monkeypatch.context() as patch:
        fill_the_disk(patch, tiny.cache)
        assert len(daemon.settle()) == 1  # to show the failure
    assert daemon.settle() == [("train_and_score", "2025-06|tiny")]
