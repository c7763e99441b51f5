"""`lead-assets run`."""

import os
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from lead_assets.commands.console import progress, say
from lead_assets.commands.launch import launch
from lead_assets.commands.results import print_one_line, print_results, print_warnings
from lead_assets.errors import InputError
from lead_assets.months import FIRST_MONTH, Month
from lead_assets.orgs.intake import Intake
from lead_assets.orgs.partition import Partition
from lead_assets.storage.home import Home, Org

# Each run holds its org in memory, so more cores do not mean ever more runs.
_MOST_RUNS_AT_ONCE = 4


def run(org_name: str, months: str | None, rescore: bool) -> None:
    home = Home.from_environment()
    org = home.org(org_name)
    chosen = parse_months(months) if months else None
    home.prepare()
    intake = Intake(org)
    if not chosen:
        with progress(f"{org.name}: reading the drop"):
            chosen = [intake.newest_month()]
    trains = {month: not rescore or _must_train(Partition(intake, month)) for month in chosen}
    if len(trains) == 1:
        run_month(org, chosen[0], trains[chosen[0]])
    else:
        backfill(org, trains)


def parse_months(text: str) -> list[Month]:
    start, dots, end = text.partition("..")
    first, last = Month.parse(start), Month.parse(end if dots else start)
    if first > last:
        raise InputError(f"The range {text} runs backwards. Write it as {last}..{first}.")
    if first < FIRST_MONTH or last > Month.current():
        raise InputError(f"Months run from {FIRST_MONTH} to {Month.current()}; {text} is outside.")
    return first.through(last)


def run_month(org: Org, month: Month, train: bool = True) -> None:
    with progress(f"{org.name} {month}") as advance:
        launch(org, month, train, on_step=advance)
    print_results(Partition(Intake(org), month))


def _must_train(partition: Partition) -> bool:
    if reason := partition.reason_to_train():
        say(f"{partition}: training, since {reason}.")
    return reason is not None


def backfill(org: Org, trains: dict[Month, bool]) -> None:
    workers = min(os.cpu_count() or 1, _MOST_RUNS_AT_ONCE, len(trains))
    # Forking a process that has started polars' threads can hang.
    pool = ProcessPoolExecutor(workers, mp_context=get_context("spawn"))
    try:
        with progress(f"{org.name}: {len(trains)} months") as advance:
            runs = {month: pool.submit(launch, org, month, trains[month]) for month in trains}
            for month, running in runs.items():
                advance(str(month), len(runs))
                try:
                    running.result()
                except InputError as error:
                    raise InputError(f"The backfill stopped at {month}. {error}") from None
                print_one_line(Partition(Intake(org), month))
    finally:
        pool.shutdown(cancel_futures=True)
    print_warnings(Partition(Intake(org), max(trains)))
    say(f"Results are in {org.exports}")
