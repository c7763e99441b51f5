import os
import shutil

import dagster as dg
import pytest
from filelock import FileLock

from lead_assets.definitions import defs
from lead_assets.defs import sensors
from lead_assets.months import Month
from lead_assets.storage import drop_files
from lead_assets_tests.running import add_activity, cli, drop

LEADS = "lead_id,created_at,company\n1,2024-03-05,Acme\n"
MORE_LEADS = LEADS + "2,2024-03-06,Globex\n"


class Daemon:
    """Ticks the sensor as Dagster's daemon does, run keys included, but launches nothing."""

    def __init__(self, instance):
        self.instance, self.cursor, self.keys = instance, None, set()

    def tick(self):
        with dg.build_sensor_context(
            instance_ref=self.instance.get_ref(), cursor=self.cursor, definitions=defs
        ) as context:
            self.result = sensors.new_drops.evaluate_tick(context)
        self.cursor = self.result.cursor
        for request in self.result.dynamic_partitions_requests:
            self.instance.add_dynamic_partitions("orgs", request.partition_keys)
        fresh = [run for run in self.result.run_requests if run.run_key not in self.keys]
        self.keys |= {run.run_key for run in fresh}
        return [(run.job_name, str(run.partition_key)) for run in fresh]

    def settle(self):
        return self.tick() + self.tick() + self.tick()


@pytest.fixture
def daemon(instance):
    return Daemon(instance)


def test_a_new_org_is_registered_and_run_once_for_its_newest_month(home, daemon):
    drop(home, "new", "any/depth/export.csv", LEADS)
    assert daemon.settle() == [("train_and_score", "2024-03|new")]
    assert daemon.instance.get_dynamic_partitions("orgs") == ["new"]


def test_nothing_starts_until_files_stop_changing(home, daemon):
    for size in range(10, len(LEADS) + 1, 8):
        drop(home, "new", "leads.csv", LEADS[:size])
        assert daemon.tick() == []
    drop(home, "new", "leads.csv", LEADS)
    assert daemon.tick() == []
    assert len(daemon.tick()) == 1


def test_touching_a_file_or_opening_it_in_excel_starts_nothing(home, daemon):
    path = drop(home, "new", "leads.csv", LEADS)
    daemon.settle()
    path.touch()
    drop(home, "new", "~$leads.csv", "lock")
    assert daemon.settle() == []


def test_only_written_files_are_hashed(home, daemon, monkeypatch):
    drop(home, "new", "leads.csv", LEADS)
    daemon.settle()
    hashed, real = [], drop_files._hash
    monkeypatch.setattr(drop_files, "_hash", lambda path: hashed.append(path.name) or real(path))
    daemon.settle()
    assert hashed == []
    drop(home, "new", "more.csv", MORE_LEADS)
    daemon.settle()
    assert hashed == ["more.csv"]


def test_new_content_under_an_old_size_and_time_starts_a_run(home, daemon):
    path = drop(home, "new", "leads.csv", LEADS)
    before = path.stat()
    daemon.settle()
    path.write_text(LEADS.replace("Acme", "Apex"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert len(daemon.settle()) == 1


def test_going_back_to_an_earlier_drop_starts_a_run(home, daemon):
    drop(home, "new", "leads.csv", LEADS)
    daemon.settle()
    for _ in range(2):
        more = drop(home, "new", "more.csv", MORE_LEADS)
        assert len(daemon.settle()) == 1
        more.unlink()
        assert len(daemon.settle()) == 1


def test_a_bad_drop_gets_one_run_to_fail_in_and_holds_up_nobody(home, daemon):
    drop(home, "bad", "leads.csv", LEADS)
    drop(home, "bad", "org.yaml", "horizon: 30")
    drop(home, "bad|name", "leads.csv", LEADS)
    drop(home, "good", "leads.csv", LEADS)
    assert daemon.settle() == [
        ("train_and_score", f"{Month.current()}|bad"),
        ("train_and_score", "2024-03|good"),
    ]
    assert "Rename 'bad|name'" in daemon.result.skip_message

    drop(home, "bad", "org.yaml", "horizon_days: 30")
    assert daemon.settle() == [("train_and_score", "2024-03|bad")]


def test_a_drop_that_is_slow_to_read_holds_up_nobody(home, daemon, monkeypatch):
    drop(home, "quick", "leads.csv", LEADS)
    drop(home, "big", "leads.csv", LEADS)
    daemon.tick()
    monkeypatch.setattr(sensors, "_READING_SECONDS", 0.5)
    ticks = (runs for runs in (daemon.tick() for _ in range(60)) if runs)
    with FileLock(home.org("big").locks / "parsed.lock"):
        assert next(ticks) == [("train_and_score", "2024-03|quick")]
    assert next(ticks) == [("train_and_score", "2024-03|big")]


def test_a_drop_already_scored_from_the_command_line_starts_nothing(acme, daemon):
    assert daemon.settle() == []


def test_more_of_the_same_tables_is_a_rescore(acme, daemon):
    add_activity(acme, "anyone")
    assert daemon.settle() == [("rescore", "2025-06|acme")]


@pytest.mark.parametrize(
    "change",
    [
        lambda org: drop(org.home, org.name, "org.yaml", "horizon_days: 45"),
        lambda org: (org.drops / "messages.csv").unlink(),
        lambda org: shutil.rmtree(org.assets / "2025-06" / "lead_model_tournament"),
    ],
    ids=["model settings", "set of tables", "no champion"],
)
def test_a_champion_that_no_longer_fits_is_retrained(acme, daemon, change):
    change(acme)
    assert daemon.settle() == [("train_and_score", "2025-06|acme")]


def test_a_cold_start_is_retrained(home, daemon):
    drop(home, "new", "leads.csv", LEADS)
    cli("run", "--org", "new")
    drop(home, "new", "leads.csv", MORE_LEADS)
    assert daemon.settle() == [("train_and_score", "2024-03|new")]


def test_everything_automatic_is_on_by_default():
    automatic = [*defs.sensors, *defs.schedules]
    assert {each.default_status.value for each in automatic} == {"RUNNING"}
