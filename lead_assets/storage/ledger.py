"""What was published for an org, in order. Entries are added; only an erasure rewrites one."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path

import polars as pl
from filelock import FileLock

from lead_assets.errors import InputError
from lead_assets.records import Record
from lead_assets.storage.atomic import recover, replace_folder
from lead_assets.storage.values import DamagedError, V, read_value, write_value

_CHAMPIONS = "champions"


class Publication(Record):
    """The head of a ledger entry."""

    month: str
    published_at: datetime
    as_of: datetime
    horizon_days: int | None
    version: str
    """Equal for two publications made from the same drop by the same models."""
    champion_version: str
    """Names the leads' champion, which is stored once however often it rescores."""
    row_counts: dict[str, int]
    """The size of each native table in the drop."""


class LedgerEntry(Publication):
    leads: pl.DataFrame
    """Each scored lead's `lead_id`, `account_key`, `probability`, `score` and `tier`."""
    accounts: pl.DataFrame
    """The same for each scored account, without `lead_id`."""
    feature_profile: pl.DataFrame
    """How the leads' features were distributed. It holds nothing about any one lead."""


def entry_folders(ledger: Path) -> list[Path]:
    """Oldest first."""
    return sorted(ledger.glob("[0-9]*"))


def publications(ledger: Path) -> dict[Path, Publication]:
    """The head of each entry, oldest first. A damaged entry never stops today's scores."""
    heads = {}
    for folder in entry_folders(ledger):
        with suppress(DamagedError):
            heads[folder] = read_value(Publication, folder)
    return heads


def read_champion(ledger: Path, head: Publication, kind: type[V]) -> V:
    return read_value(kind, ledger / _CHAMPIONS / head.champion_version)


def append(ledger: Path, entry: LedgerEntry, champion: Record) -> None:
    """Add the entry, unless it repeats what its month last published."""
    with _writing(ledger):
        earlier = [head for head in publications(ledger).values() if head.month == entry.month]
        if earlier and earlier[-1].version == entry.version:
            return
        try:
            read_champion(ledger, entry, type(champion))
        except DamagedError:
            _write(champion, ledger / _CHAMPIONS / entry.champion_version)
        _write(entry, ledger / f"{entry.published_at:%Y%m%dT%H%M%S%f}_{entry.month}")


def forget(ledger: Path, lead_ids: Collection[str]) -> int:
    """Remove these leads, and the accounts that were only them. Returns how many entries changed.

    Each entry changes whole or not at all, so an interrupted call can simply be repeated.
    """
    forgotten = pl.col("lead_id").is_in(pl.Series(list(lead_ids), dtype=pl.String).implode())
    changed, damaged = 0, []
    with _writing(ledger):
        for folder in entry_folders(ledger):
            try:
                entry = read_value(LedgerEntry, folder)
            except DamagedError:
                damaged.append(str(folder))
                continue
            gone, leads = entry.leads.filter(forgotten), entry.leads.remove(forgotten)
            if gone.height:
                emptied = gone.join(leads, on="account_key", how="anti")
                accounts = entry.accounts.join(emptied, on="account_key", how="anti")
                _write(entry.model_copy(update={"leads": leads, "accounts": accounts}), folder)
                changed += 1
    if damaged:
        raise InputError(
            f"These ledger entries are damaged, and may still hold the leads: {', '.join(damaged)}."
            " Delete them, or restore them from a backup and try again."
        )
    return changed


@contextmanager
def _writing(ledger: Path) -> Iterator[None]:
    """Lock the ledger, and undo what a killed writer left: its drafts hold leads too."""
    with FileLock(ledger / ".lock"):
        for leftover in sorted(ledger.glob(".[0-9]*")):
            recover(ledger / leftover.stem.removeprefix("."))
        yield


def _write(value: Record, folder: Path) -> None:
    with replace_folder(folder) as draft:
        write_value(value, draft)
