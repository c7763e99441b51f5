"""What starts by itself: a run for each new drop, and the clearing of killed runs."""

import time
from concurrent.futures import ThreadPoolExecutor, wait

import dagster as dg
from pydantic import TypeAdapter

from lead_assets.defs.jobs import request_run, rescore, train_and_score
from lead_assets.defs.partitions import ORGS
from lead_assets.orgs.watch import Due, Watch, look, plan_run
from lead_assets.storage.home import Home, is_org_name
from lead_assets.storage.live_runs import collect_killed

# A drop is read once it has stayed the same from one tick to the next.
TICK_SECONDS = 10

# Dagster ends a tick after 60 s. A drop that takes longer to read goes on in its thread, and a
# later tick finds it parsed, so that it holds up no other org.
_READING_SECONDS = 20
_READING_THREADS = 4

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
        org.name: pool.submit(plan_run, org, watches[org.name])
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


def _request(org: str, watch: Watch, due: Due) -> dg.RunRequest:
    job = train_and_score if due.reason_to_train else rescore
    why = f"New drop; {due.reason_to_train}" if due.reason_to_train else "New drop"
    # Dagster never reuses a key, so it names the change: an earlier content can come back.
    return request_run(job.name, org, due.month, key=f"{org}@{watch.changed_at}", why=why)


def _idle_message(home: Home) -> str:
    misnamed = [repr(name) for name in home.drop_folders() if not is_org_name(name)]
    advice = f" Rename {', '.join(misnamed)} with letters, digits, spaces and . _ - & + only."
    return f"Nothing new in {home.drops}.{advice if misnamed else ''}"


@dg.sensor(minimum_interval_seconds=30, default_status=dg.DefaultSensorStatus.RUNNING)
def killed_runs(context: dg.SensorEvaluationContext) -> dg.SkipReason:
    """Marks runs whose process died as failed, which frees their places in the queue."""
    cleared = 0
    for run_id in collect_killed(Home.from_environment()):
        run = context.instance.get_run_by_id(run_id)
        if run and not run.is_finished:
            context.instance.report_run_failed(run, "The run's process was killed.")
            cleared += 1
    return dg.SkipReason(f"Killed runs cleared: {cleared}.")
