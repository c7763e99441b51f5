"""What starts by itself: a run for each new drop, and the clearing of killed runs."""

import time
from concurrent.futures import ThreadPoolExecutor, wait

import dagster as dg
from pydantic import TypeAdapter

from lead_assets.defs.jobs import is_ours, request_run, rescore, train_and_score
from lead_assets.defs.partitions import ORG_TAG, ORGS
from lead_assets.orgs.watch import Due, Watch, look, plan_run
from lead_assets.storage.home import Home, is_org_name
from lead_assets.storage.live_runs import is_alive

# A drop is read once it has stayed the same from one tick to the next.
TICK_SECONDS = 10

# Dagster ends a tick after 60 s. A drop that takes longer to read goes on in its thread, and a
# later tick finds it parsed, so that it holds up no other org.
_READING_SECONDS = 20
_READING_THREADS = 4

# A run takes its lock just after it starts, and frees it just before it ends. It logs at both
# moments, so one that holds no lock and has been silent this long is dead.
_SILENT_SECONDS = 30

_CURSOR = TypeAdapter(dict[str, Watch])


@dg.sensor(
    jobs=[train_and_score, rescore],
    minimum_interval_seconds=TICK_SECONDS,
    default_status=dg.DefaultSensorStatus.RUNNING,
)
def new_drops(context: dg.SensorEvaluationContext) -> dg.SensorResult:
    """Registers new orgs, and starts one run for each change to the content of a drop."""
    home = Home.from_environment()
    home.prepare()
    before = _CURSOR.validate_json(context.cursor or "{}")
    orgs = home.orgs()
    watches = {org.name: look(org, before.get(org.name), time.time()) for org in orgs}

    pool = ThreadPoolExecutor(_READING_THREADS)
    plans = {
        org.name: pool.submit(
            plan_run, org, watches[org.name], _has_run_to_an_end(context.instance, org.name)
        )
        for org in orgs
        if watches[org.name].ready
    }
    finished, _ = wait(plans.values(), _READING_SECONDS)
    pool.shutdown(wait=False, cancel_futures=True)

    requests = []
    for name, plan in plans.items():
        if plan in finished:
            watches[name], due = plan.result()
            if due:
                requests.append(_request(name, watches[name], due))

    new_orgs = sorted(watches.keys() - context.instance.get_dynamic_partitions(ORGS.name or ""))
    return dg.SensorResult(
        run_requests=requests,
        skip_reason=None if requests else _idle_message(home),
        dynamic_partitions_requests=[ORGS.build_add_request(new_orgs)] if new_orgs else [],
        cursor=_CURSOR.dump_json(watches).decode(),
    )


def _has_run_to_an_end(instance: dg.DagsterInstance, org: str) -> bool:
    last = instance.get_runs(dg.RunsFilter(tags={ORG_TAG: org}), limit=1)
    return any(run.is_finished for run in last)


def _request(org: str, watch: Watch, due: Due) -> dg.RunRequest:
    job = train_and_score if due.reason_to_train else rescore
    why = f"New drop; {due.reason_to_train}" if due.reason_to_train else "New drop"
    # Dagster never reuses a key, so it names the change: an earlier content can come back.
    key = f"{org}@{watch.changed_at}" + ("" if watch.handled else "@unread")
    return request_run(job.name, org, due.month, key=key, why=why)


def _idle_message(home: Home) -> str:
    misnamed = [repr(name) for name in home.drop_folders() if not is_org_name(name)]
    advice = f" Rename {', '.join(misnamed)} with letters, digits, spaces and . _ - & + only."
    return f"Nothing new in {home.drops}.{advice if misnamed else ''}"


@dg.sensor(minimum_interval_seconds=TICK_SECONDS, default_status=dg.DefaultSensorStatus.RUNNING)
def killed_runs(context: dg.SensorEvaluationContext) -> dg.SkipReason:
    """Marks runs whose process died as failed, so that they leave the queue and are retried."""
    home, instance = Home.from_environment(), context.instance
    assert context.repository_def is not None
    killed = [
        run
        for run in instance.get_runs(dg.RunsFilter(statuses=[dg.DagsterRunStatus.STARTED]))
        if is_ours(run, context.repository_def)
        and not is_alive(home, run.run_id)
        and _seconds_silent(instance, run) > _SILENT_SECONDS
    ]
    for run in killed:
        instance.report_run_failed(run, "The run's process was killed.")
    return dg.SkipReason(f"Killed runs cleared: {len(killed)}.")


def _seconds_silent(instance: dg.DagsterInstance, run: dg.DagsterRun) -> float:
    last = instance.get_records_for_run(run.run_id, limit=1, ascending=False).records
    return time.time() - max((record.timestamp for record in last), default=0)
