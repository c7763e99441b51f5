"""Removing the people on an org's suppression list from what earlier runs stored."""

import shutil
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from lead_assets.crm.sources import Traces, find_suppressed
from lead_assets.errors import InputError
from lead_assets.months import Month
from lead_assets.orgs.intake import Intake
from lead_assets.orgs.partition import Partition
from lead_assets.storage import ledger
from lead_assets.storage.values import DamagedError


@dataclass(frozen=True)
class Erasure:
    months_to_rebuild: list[Month]
    files_that_hold_them: list[Path]


def erase_suppressed(intake: Intake) -> Erasure:
    """Delete all that can be rebuilt, and take the people out of the ledger, which cannot."""
    org = intake.org
    traces = find_suppressed(org.drops, intake.files, intake.settings)
    if not (traces.lead_ids or traces.addresses):
        raise InputError(
            f"Nobody is on the suppression list of {org.name}. List addresses or lead ids in "
            f"{org.drops / 'suppress.csv'}, or under `suppress:` in org.yaml."
        )
    intake.read()  # A drop that could not be rebuilt from fails here, before anything is deleted.

    # The ledger still knows the months if an earlier erasure was interrupted.
    published = {Month.parse(head.month) for head in ledger.publications(org.ledger).values()}
    published |= _months_in(org.exports)
    running = {Month.parse(lock.stem) for lock in org.locks.glob("????-??.lock")}
    months = sorted(published | running | _months_in(org.assets))
    partitions = [Partition(intake, month) for month in months]
    with ExitStack() as locks:
        for partition in partitions:
            locks.enter_context(partition.writing())
        former_ids = {each for partition in partitions for each in _stored_ids(partition, traces)}
        ledger.forget(org.ledger, {*traces.lead_ids, *former_ids})
        for folder in (org.exports, org.assets, org.cache):
            if folder.exists():
                shutil.rmtree(folder)
    return Erasure(sorted(published), traces.files)


def _months_in(folder: Path) -> set[Month]:
    return {Month.parse(path.name) for path in folder.glob("[12][0-9][0-9][0-9]-[01][0-9]")}


def _stored_ids(partition: Partition, traces: Traces) -> list[str]:
    """Their ids in an earlier run, for someone who is listed by address and has left the drop."""
    with suppress(DamagedError):
        people = partition.store.read("people", pl.DataFrame)
        theirs = people.filter(pl.col("email").is_in(traces.addresses))
        return [lead_id for ids in theirs["lead_ids"] for lead_id in ids]
    return []
