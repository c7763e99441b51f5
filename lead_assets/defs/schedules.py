"""Month close."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC

import dagster as dg

from lead_assets.defs.jobs import request_run, train_and_score
from lead_assets.defs.partitions import ORG_TAG, ORGS
from lead_assets.months import Month
from lead_assets.orgs.intake import Intake
from lead_assets.orgs.partition import Partition
from lead_assets.storage.home import Home


@dg.schedule(
    cron_schedule="0 2 1 * *",
    execution_timezone="UTC",
    job=train_and_score,
    default_status=dg.DefaultScheduleStatus.RUNNING,
)
def month_close(context: dg.ScheduleEvaluationContext) -> Iterator[dg.RunRequest]:
    """Trains and scores the month that just ended, and any missed since each org's first run."""
    ended = Month.of(context.scheduled_execution_time).plus(-1)
    intakes = list(_drops_with_files(Home.from_environment()))
    context.instance.add_dynamic_partitions(ORGS.name or "", [each.org.name for each in intakes])
    for intake in intakes:
        org = intake.org.name
        first = min(_month_of_first_run(context.instance, org) or ended, ended)
        for month in first.through(ended):
            if not Partition(intake, month).is_closed():
                key = f"{org}@{month}"
                yield request_run(train_and_score.name, org, month, key=key, why="Month close")


def _drops_with_files(home: Home) -> Iterator[Intake]:
    for org in home.orgs():
        # The sensor reports a folder that cannot be listed, and a later close makes up its months.
        with suppress(OSError):
            if (intake := Intake(org)).files:
                yield intake


def _month_of_first_run(instance: dg.DagsterInstance, org: str) -> Month | None:
    """When it ran, not what it scored: an export that ended years ago has missed no closes."""
    runs = instance.get_run_records(dg.RunsFilter(tags={ORG_TAG: org}), limit=1, ascending=True)
    return Month.of(runs[0].create_timestamp.astimezone(UTC)) if runs else None
