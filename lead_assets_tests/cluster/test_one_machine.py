"""Faults on one machine that take several real processes to show."""

import signal
from contextlib import ExitStack, contextmanager

import dagster as dg

from lead_assets.defs.partitions import ORG_TAG
from lead_assets.months import Month
from lead_assets.storage import ledger
from lead_assets_tests.cluster.processes import free_port, has_loaded, program, running
from lead_assets_tests.running import drop, exported, partition
from lead_assets_tests.waiting import LIMIT_SECONDS

LEADS = "lead_id,created_at,company\n1,2024-03-05,Acme\n"
MONTH = Month(2024, 3)
Status = dg.DagsterRunStatus


@contextmanager
def ui(log):
    port = free_port()
    with running([program("lead-assets"), "ui", "--port", port], log) as service:
        service.wait_until(lambda: has_loaded(port), "the UI")
        yield service


def test_a_restart_finishes_killed_runs_and_repeats_none(home, instance, tmp_path):
    def statuses(org):
        runs = instance.get_runs(dg.RunsFilter(tags={ORG_TAG: org}), ascending=True)
        return [run.status for run in runs]

    for org in ("done", "cut-off"):
        drop(home, org, "leads.csv", LEADS)
    with partition(home.org("cut-off"), MONTH).writing(), ui(tmp_path / "first.log") as first:
        first.wait_until(
            lambda: [statuses("done"), statuses("cut-off")] == [[Status.SUCCESS], [Status.STARTED]],
            "one run to end and one to hang",
        )
        first.kill()
    drop(home, "meanwhile", "leads.csv", LEADS)

    with ui(tmp_path / "second.log") as second:
        second.wait_until(
            lambda: all(Status.SUCCESS in statuses(org) for org in ("cut-off", "meanwhile")),
            "the retry and the new drop's run",
        )
        second.process.send_signal(signal.SIGTERM)
        assert second.process.wait(LIMIT_SECONDS) == 0
        second.kill()

    assert statuses("cut-off") == [Status.FAILURE, Status.SUCCESS]
    assert statuses("done") == statuses("meanwhile") == [Status.SUCCESS]
    assert all(exported(org, month=MONTH).height == 1 for org in home.orgs())
    assert "DEBUG" not in second.log.read_text()
    retry = instance.get_runs(dg.RunsFilter(tags={ORG_TAG: "cut-off"}))[0]
    assert instance.get_run_stats(retry.run_id).materializations > 0


def test_two_runs_on_one_partition_take_turns_and_publish_once(home, instance, tmp_path):
    drop(home, "new", "leads.csv", LEADS)
    org, command = home.org("new"), [program("lead-assets"), "run", "--org", "new"]
    with ExitStack() as stack:
        with partition(org, MONTH).writing():
            runs = [stack.enter_context(running(command, tmp_path / f"{n}.log")) for n in "ab"]
            runs[0].wait_until(lambda: len(list(home.live_runs.glob("*"))) == 2, "both to start")
        assert [run.process.wait(LIMIT_SECONDS) for run in runs] == [0, 0]

    steps = [instance.get_run_step_stats(run.run_id) for run in instance.get_runs()]
    first, second = sorted(steps, key=lambda stats: stats[0].start_time)
    assert max(step.end_time for step in first) < min(step.start_time for step in second)
    assert exported(org, month=MONTH).height == 1
    assert len(ledger.publications(org.ledger)) == 1
