import signal
import subprocess
import sys

import dagster as dg
import pytest

from lead_assets.definitions import defs
from lead_assets.defs import sensors
from lead_assets.demo import LAST_MONTH
from lead_assets.orgs.intake import Intake
from lead_assets.orgs.partition import Partition
from lead_assets.storage import ledger
from lead_assets.storage.home import Home, Org
from lead_assets.storage.live_runs import living
from lead_assets_tests.faults.conftest import leftovers, published, scores
from lead_assets_tests.running import cli, contents


def test_a_kill_at_any_step_leaves_everything_whole(rehearsal):
    old, new = rehearsal.before, rehearsal.after
    assets = [path.name for path in (new / "assets" / "tiny" / str(LAST_MONTH)).iterdir()]
    assert len(rehearsal.moments) > 2 * len(assets)

    def asset(root, name):
        return contents(root / "assets" / "tiny" / str(LAST_MONTH) / name)

    whole = {name: [asset(old, name), asset(new, name), {}] for name in assets}
    for moment in rehearsal.moments:
        assert all(asset(moment, name) in whole[name] for name in assets)
        assert published(moment) in (published(old), published(new), {})
        assert contents(old / "ledger").items() <= contents(moment / "ledger").items()

        (moment / "drops").symlink_to(new / "drops")
        partition = Partition(Intake(Org(Home(moment), "tiny")), LAST_MONTH)
        with partition.writing():
            assert published(moment) in (published(old), published(new))
            assert not partition.is_published()


RUN_AND_DIE_WHILE_PUBLISHING = """
import os, pathlib, signal
from lead_assets.cli import main

def rename(path, target, rename=pathlib.Path.rename):
    if path.name.endswith(".draft") and path.parent.parent.name == "exports":
        os.kill(os.getpid(), signal.SIGKILL)
    rename(path, target)

pathlib.Path.rename = rename
main(["run", "--org", "tiny"])
"""


def clear_killed_runs(instance):
    sensors.killed_runs(dg.build_sensor_context(instance=instance, definitions=defs))


def test_a_killed_run_is_cleared_and_does_not_block_its_org(
    tiny, home, rehearsal, instance, monkeypatch
):
    process = subprocess.run([sys.executable, "-c", RUN_AND_DIE_WHILE_PUBLISHING], check=False)
    assert process.returncode == -signal.SIGKILL
    killed = instance.get_runs(limit=1)[0]
    assert killed.status == dg.DagsterRunStatus.STARTED

    cli("run", "--org", "tiny")
    assert scores(home.root) == scores(rehearsal.after)
    assert len(ledger.publications(tiny.ledger)) == 2
    assert leftovers(home.root) == []

    monkeypatch.setattr(sensors, "_SILENT_SECONDS", 0)
    clear_killed_runs(instance)
    assert instance.get_run_by_id(killed.run_id).status == dg.DagsterRunStatus.FAILURE
    assert list(home.live_runs.iterdir()) == []


def started(instance, job="train_and_score", assets=None):
    selection = {dg.AssetKey(name) for name in assets} if assets else None
    run = dg.DagsterRun(job, status=dg.DagsterRunStatus.STARTED, asset_selection=selection)
    return instance.add_run(run)


@pytest.mark.parametrize(
    ("job", "assets", "cleared"),
    [
        ("rescore", None, True),
        ("__ASSET_JOB", ["lead_scores", "exports"], True),
        ("another_projects_job", None, False),
        ("__ASSET_JOB", ["exports", "another_projects_asset"], False),
    ],
)
def test_a_run_that_died_outside_its_lock_is_cleared_if_it_is_ours(instance, job, assets, cleared):
    run = started(instance, job, assets)
    clear_killed_runs(instance)
    assert instance.get_run_by_id(run.run_id).is_finished == cleared


def test_a_silent_run_with_its_lock_and_a_new_one_without_are_left_alone(home, instance):
    silent, new = started(instance), started(instance)
    instance.report_engine_event("Starting", new)
    with living(home, silent.run_id):
        clear_killed_runs(instance)
    assert not any(run.is_finished for run in instance.get_runs())
