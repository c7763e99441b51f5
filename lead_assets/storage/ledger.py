"""What was published for an org, in order. Entries are added, and never rewritten."""

from datetime import datetime
from pathlib import Path

import polars as pl

from lead_assets.records import Record
from lead_assets.storage.atomic import replace_folder
from lead_assets.storage.values import write_value


class Publication(Record):
    """The head of a ledger entry."""

    month: str
    published_at: datetime
    as_of: datetime
    horizon_days: int | None
    version: str
    """Equal for two publications made from the same drop by the same models."""
    row_counts: dict[str, int]
    """The size of each native table in the drop."""


class LedgerEntry(Publication):
    leads: pl.DataFrame
    accounts: pl.DataFrame


def entry_folders(ledger: Path) -> list[Path]:
    """Oldest first."""
    return sorted(ledger.glob("[0-9]*"))


def publications(ledger: Path) -> dict[Path, Publication]:
    """The head of each entry, oldest first. A damaged entry never stops today's scores."""
    heads = {}
    for folder in entry_folders(ledger):
        try:
            heads[folder] = Publication.model_validate_json((folder / "record.json").read_bytes())
        except (OSError, ValueError):
            continue
    return heads


def append(ledger: Path, entry: LedgerEntry) -> None:
    """Add the entry, unless it repeats what its month last published."""
    earlier = [head for head in publications(ledger).values() if head.month == entry.month]
    if earlier and earlier[-1].version == entry.version:
        return
    with replace_folder(ledger / f"{entry.published_at:%Y%m%dT%H%M%S%f}_{entry.month}") as draft:
        write_value(entry, draft)
