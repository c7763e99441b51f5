"""Removing the people on an org's suppression list from what earlier runs stored."""

import shutil
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from lead_assets.crm.sources import read_sources
from lead_assets.crm.suppression import Suppressed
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
    matches: list[str]
    """How many entries of the list were anybody's, and which were not."""


def erase_suppressed(intake: Intake) -> Erasure:
    """Delete all that can be rebuilt, and take the people out of the ledger, which cannot."""
    org = intake.org
    sources = read_sources(org.drops, intake.files, intake.settings)
    if not (people := sources.suppressed):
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
        former = [pair for partition in partitions for pair in _stored(partition, people)]
        ledger.forget(org.ledger, {*people.lead_ids, *(lead_id for lead_id, _ in former)})
        for folder in (org.exports, org.assets, org.cache):
            if folder.exists():
                shutil.rmtree(folder)
    matches = people.describe(also_known={each for pair in former for each in pair if each})
    return Erasure(sorted(published), sources.files_that_hold_suppressed(), matches)


def _months_in(folder: Path) -> set[Month]:
    return {Month.parse(path.name) for path in folder.glob("[12][0-9][0-9][0-9]-[01][0-9]")}


def _stored(partition: Partition, people: Suppressed) -> list[tuple[str, str | None]]:
    """Their ids and addresses in an earlier run, for someone who has since left the drop."""
    with suppress(DamagedError):
        stored = partition.store.read("people", pl.DataFrame)
        records = stored.select("email", lead_id="lead_ids").explode("lead_id")
        return records.filter(people.owns(records))["lead_id", "email"].rows()
    return []
