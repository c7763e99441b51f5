import shutil

import dagster as dg
import pytest

from lead_assets.defs.partitions import ORG_TAG
from lead_assets.demo import LAST_MONTH
from lead_assets.errors import InputError
from lead_assets.orgs import intake
from lead_assets_tests.defs.test_sensors import LEADS, Daemon
from lead_assets_tests.faults.conftest import published
from lead_assets_tests.running import cli, contents, drop


def change_during_the_next_read(monkeypatch, change):
    read_drop = intake.read_drop

    def read_then_change(*args):
        monkeypatch.setattr(intake, "read_drop", read_drop)
        parsed = read_drop(*args)
        change()
        return parsed

    monkeypatch.setattr(intake, "read_drop", read_then_change)


@pytest.mark.parametrize(
    "change",
    [
        lambda path: path.write_text("lead_id,created_at\n"),
        lambda path: path.unlink(),
        lambda path: path.rename(path.with_name("renamed-more.csv")),
    ],
    ids=["rewritten", "deleted", "renamed"],
)
def test_a_file_that_changes_while_it_is_read_is_refused_and_not_cached(tiny, monkeypatch, change):
    cached = contents(tiny.cache / "parsed")
    change_during_the_next_read(monkeypatch, lambda: change(tiny.drops / "more.csv"))
    with pytest.raises(InputError, match=r"more\.csv changed while"):
        intake.Intake(tiny).read()
    assert contents(tiny.cache / "parsed") == cached


def test_a_run_spoiled_by_a_fresh_copy_of_the_same_file_is_repeated(
    tiny, home, rehearsal, instance, monkeypatch
):
    daemon, path = Daemon(instance), tiny.drops / "more.csv"
    assert len(daemon.settle()) == 1

    whole = path.read_bytes()
    path.write_bytes(whole[:-4])
    change_during_the_next_read(monkeypatch, lambda: path.write_bytes(whole))
    assert "changed while" in cli("run", "--org", "tiny", "--month", LAST_MONTH, succeeds=False)
    assert published(home.root) == published(rehearsal.before)

    assert daemon.settle() == [("train_and_score", "2025-06|tiny")]
    assert "Initech" in intake.Intake(tiny).read().leads["company"]


def test_a_fresh_copy_of_a_drop_that_was_published_starts_nothing(rehearsal, home, instance):
    shutil.copytree(rehearsal.after / "drops", home.drops, dirs_exist_ok=True)
    daemon = Daemon(instance)
    assert len(daemon.settle()) == 1
    for name in ("assets", "exports", "drops"):
        shutil.copytree(rehearsal.after / name, home.root / name, dirs_exist_ok=True)
    instance.add_run(
        dg.DagsterRun("rescore", status=dg.DagsterRunStatus.SUCCESS, tags={ORG_TAG: "tiny"})
    )
    assert daemon.settle() == []


def test_a_folder_that_cannot_be_listed_holds_up_no_other_org(home, instance):
    drop(home, "good", "leads.csv", LEADS)
    loop = drop(home, "bad", "leads.csv", LEADS).with_name("loop.csv")
    loop.symlink_to(loop)
    assert ("train_and_score", "2024-03|good") in Daemon(instance).settle()
