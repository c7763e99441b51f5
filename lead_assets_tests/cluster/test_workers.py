"""The cluster of docs/cluster.md, started with that page's commands."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack
from dataclasses import dataclass

import dagster as dg
import pytest

from lead_assets.definitions import defs
from lead_assets.defs.partitions import ORG_TAG, partition_key
from lead_assets.demo import LAST_MONTH, simulate, simulate_cold_start
from lead_assets.storage.home import Home
from lead_assets_tests.cluster import servers
from lead_assets_tests.cluster.processes import (
    Service,
    free_port,
    graphql,
    has_loaded,
    program,
    running,
)
from lead_assets_tests.running import cli, exported, partition, summary

ORGS = ("acme", "globex", "initech")
EARLIER_MONTH = LAST_MONTH.plus(-1)
Status = dg.DagsterRunStatus


@dataclass
class Cluster:
    home: Home
    instance: dg.DagsterInstance
    daemon: Service
    workers: list[Service]
    port: int

    def runs(self, status=None, **tags):
        return self.instance.get_runs(dg.RunsFilter(statuses=status and [status], tags=tags))

    def backfill(self, orgs, month):
        """Launch a backfill of every asset, as the UI does."""
        assets = defs.resolve_job_def("train_and_score").asset_layer.executable_asset_keys
        answer = graphql(
            self.port,
            """mutation($params: LaunchBackfillParams!) {
                launchPartitionBackfill(backfillParams: $params) {
                    ... on LaunchBackfillSuccess { backfillId }
                    ... on PythonError { message }
                }
            }""",
            params={
                "assetSelection": [{"path": key.path} for key in assets],
                "partitionNames": [partition_key(org, month) for org in orgs],
            },
        )["launchPartitionBackfill"]
        assert "backfillId" in answer, answer
        return answer["backfillId"]

    def worker_of(self, run):
        log = " ".join(entry.message for entry in self.instance.all_logs(run.run_id))
        group = os.getpgid(int(re.search(r"Started process for run \(pid: (\d+)", log)[1]))
        return next(worker for worker in self.workers if worker.process.pid == group)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    logs = tmp_path_factory.mktemp("cluster")
    home, port = Home(logs / "home"), free_port()
    simulated = simulate(leads=1500), simulate_cold_start(1), simulate_cold_start(2)
    for org, data in zip(ORGS, simulated, strict=True):
        (home.drops / org).mkdir(parents=True)
        data.write(home.drops / org)

    with ExitStack() as stack:
        patch = stack.enter_context(pytest.MonkeyPatch.context())
        patch.setenv("LEAD_ASSETS_POSTGRES_URL", stack.enter_context(servers.postgres(logs)))
        patch.setenv("LEAD_ASSETS_REDIS_URL", stack.enter_context(servers.redis(logs)))
        settings = subprocess.check_output([sys.executable, "-m", "lead_assets.defs.cluster"])
        (logs / "dagster.yaml").write_bytes(settings)
        instance = stack.enter_context(dg.DagsterInstance.from_config(str(logs)))
        env = os.environ | {"LEAD_ASSETS_HOME": str(home.root), "DAGSTER_HOME": str(logs)}

        def start(name, command, *args):
            log = logs / f"{name}.log"
            return stack.enter_context(running([program(command), *args], log, env=env))

        worker = ["--app", "lead_assets.defs.cluster.worker", "worker", "--loglevel", "INFO"]
        workers = [start(name, "celery", *worker, "--hostname", name) for name in ("one", "two")]
        code = ["--module-name", "lead_assets.definitions"]
        ui = start("ui", "dagster-webserver", *code, "--host", "127.0.0.1", "--port", port)
        for each in workers:
            each.wait_until(lambda each=each: " ready." in each.log.read_text(), "a worker")
        daemon = start("daemon", "dagster-daemon", "run", *code)
        ui.wait_until(lambda: has_loaded(port), "the UI")

        cluster = Cluster(home, instance, daemon, workers, port)
        daemon.wait_until(
            lambda: sum(run.is_finished for run in cluster.runs()) >= len(ORGS),
            "a run for each new drop",
        )
        yield cluster


def test_new_drops_are_spread_over_the_workers(cluster):
    runs = cluster.runs(**{"dagster/sensor_name": "new_drops"})
    assert {run.tags[ORG_TAG]: run.status for run in runs} == dict.fromkeys(ORGS, Status.SUCCESS)
    assert all("execute_job[" in worker.log.read_text() for worker in cluster.workers)


def test_a_backfill_that_loses_a_worker_gives_the_scores_of_one_machine(cluster, home):
    backfill = cluster.backfill(ORGS, EARLIER_MONTH)
    store = partition(cluster.home.org("acme"), EARLIER_MONTH).store
    cluster.daemon.wait_until(lambda: store.stamp("people"), "acme's run to be under way")
    [victim] = cluster.runs(Status.STARTED, **{ORG_TAG: "acme", "dagster/backfill": backfill})
    cluster.worker_of(victim).kill()

    shutil.copytree(cluster.home.drops, home.drops)
    for org in ORGS:
        cli("run", "--org", org, "--month", EARLIER_MONTH)
    assert not summary(home.org("acme"), EARLIER_MONTH)["cold_start"]

    cluster.daemon.wait_until(
        lambda: cluster.instance.get_backfill(backfill).backfill_end_timestamp, "the backfill"
    )
    assert cluster.instance.get_backfill(backfill).status.value == "COMPLETED_SUCCESS"
    [retry] = cluster.runs(**{"dagster/parent_run_id": victim.run_id})
    assert retry.status == Status.SUCCESS
    for org in ORGS:
        for file in ("leads.csv", "accounts.csv"):
            alone = exported(home.org(org), file, EARLIER_MONTH)
            assert alone.height
            assert exported(cluster.home.org(org), file, EARLIER_MONTH).equals(alone)


def test_a_run_stopped_in_the_ui_is_canceled_and_not_retried(cluster):
    month = EARLIER_MONTH.plus(-1)
    with partition(cluster.home.org("globex"), month).writing():
        tags = {"dagster/backfill": cluster.backfill(["globex"], month)}
        [run] = cluster.daemon.wait_until(lambda: cluster.runs(Status.STARTED, **tags), "the run")
        cluster.daemon.wait_until((cluster.home.live_runs / run.run_id).exists, "it to wait")
        stop = "mutation($id: String!) { terminateRun(runId: $id) { __typename } }"
        graphql(cluster.port, stop, id=run.run_id)
        cluster.daemon.wait_until(lambda: cluster.runs(**tags)[-1].is_finished, "it to stop")
    assert [each.status for each in cluster.runs(**tags)] == [Status.CANCELED]
