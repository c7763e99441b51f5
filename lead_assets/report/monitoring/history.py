"""The part of the ledger that a month may look back on."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path

from lead_assets.models.result import Tournament
from lead_assets.months import Month
from lead_assets.storage.ledger import LedgerEntry, Publication, publications, read_champion
from lead_assets.storage.values import DamagedError, read_value


class History:
    """One publication for each earlier month. What is damaged is noted, and passed over."""

    def __init__(self, ledger: Path, month: Month, as_of: datetime) -> None:
        self._ledger = ledger
        self._heads = _in_use(publications(ledger), str(month), as_of)
        self.notes: list[str] = []

    def latest(self) -> LedgerEntry | None:
        return next(self._entries([*self._heads][:1]), None)

    def matured(self, outcomes_until: datetime, limit: int) -> Iterator[LedgerEntry]:
        """Those whose whole horizon has been observed, newest first."""
        folders = [folder for folder, due in self._due_dates().items() if due <= outcomes_until]
        return self._entries(folders[:limit])

    def next_due(self, outcomes_until: datetime) -> datetime | None:
        return min(
            (due for due in self._due_dates().values() if due > outcomes_until), default=None
        )

    def champion_of(self, head: Publication) -> Tournament | None:
        try:
            return read_champion(self._ledger, head, Tournament)
        except DamagedError:
            self._note(f"The ledger's copy of the model of {head.month} is damaged.")
            return None

    def _due_dates(self) -> dict[Path, datetime]:
        return {
            folder: head.as_of + timedelta(days=head.horizon_days)
            for folder, head in self._heads.items()
            if head.horizon_days
        }

    def _entries(self, folders: list[Path]) -> Iterator[LedgerEntry]:
        for folder in folders:
            try:
                yield read_value(LedgerEntry, folder)
            except DamagedError:
                self._note(f"The ledger's entry {folder.name} is damaged, and was left out.")

    def _note(self, note: str) -> None:
        if note not in self.notes:
            self.notes.append(note)


def _in_use(
    heads: dict[Path, Publication], this_month: str, now: datetime
) -> dict[Path, Publication]:
    """For each month, the last list that sales worked from. The newest month comes first.

    A backfill knows what happened next, so it stands in only for a month that had no list.
    """
    of_month: dict[str, Path] = {}
    newest = datetime.min
    for folder, head in heads.items():
        if head.as_of >= newest or head.month not in of_month:
            of_month[head.month] = folder
        newest = max(newest, head.as_of)
    # A month in which nothing happened repeats the one before it.
    of_time = {heads[of_month[month]].as_of: of_month[month] for month in sorted(of_month)[::-1]}
    return {
        folder: heads[folder]
        for as_of, folder in sorted(of_time.items(), reverse=True)
        if as_of < now and heads[folder].month < this_month
    }
