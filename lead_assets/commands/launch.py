"""Running one partition in this process, as a real Dagster run that the UI shows."""

import uuid
from collections.abc import Callable

import dagster as dg
from sqlalchemy.exc import OperationalError

from lead_assets.definitions import defs
from lead_assets.defs import jobs
from lead_assets.defs.event_log import quick_event_log
from lead_assets.defs.instance import open_instance
from lead_assets.defs.partitions import ORGS, partition_key
from lead_assets.errors import InputError
from lead_assets.months import Month
from lead_assets.storage.home import Org

# The run's log still reaches the UI.
_QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}

OnStep = Callable[[str, int], None]


def launch(org: Org, month: Month, train: bool, on_step: OnStep | None = None) -> None:
    """`on_step` hears the name of each step as it starts, and how many there are."""
    job = defs.resolve_job_def((jobs.train_and_score if train else jobs.rescore).name)
    run_id = str(uuid.uuid4())

    def follow(entry: dg.EventLogEntry) -> None:
        if on_step and entry.dagster_event_type == dg.DagsterEventType.STEP_START:
            on_step((entry.step_key or "").removeprefix("make_"), len(job.nodes))

    try:
        with open_instance(org.home) as instance, quick_event_log(instance):
            instance.add_dynamic_partitions(ORGS.name or "", [org.name])
            instance.add_event_listener(run_id, follow)
            result = job.execute_in_process(
                _QUIET,
                instance=instance,
                partition_key=partition_key(org.name, month),
                raise_on_error=False,
                run_id=run_id,
                tags={"why": "Command line"},
            )
    except OperationalError as error:
        raise InputError(
            f"Dagster's history in {org.home.dagster} cannot be written: {error.orig}."
        ) from None
    if not result.success:
        raise _failure(result)


def _failure(result: dg.ExecuteInProcessResult) -> Exception:
    for event in result.get_step_failure_events():
        failure = event.step_failure_data
        if failure.user_failure_data:
            return InputError(failure.user_failure_data.description)
        return RuntimeError(f"{event.step_key} failed.\n{failure.error}")
    return RuntimeError(f"The run failed.\n{result.get_run_failure_event().event_specific_data}")
