"""A drop that has been read, with its months and people at hand."""

from dataclasses import dataclass
from pathlib import Path

from lead_assets.crm.cutoff import cut_at
from lead_assets.crm.drop import read_drop
from lead_assets.crm.tables import Drop
from lead_assets.identity.people import resolve_people
from lead_assets.months import Month
from lead_assets.settings import Settings


@dataclass
class Reading:
    folder: Path
    drop_files: list[Path]
    settings: Settings
    drop: Drop

    def __getattr__(self, name):
        return getattr(self.drop, name)

    def cut(self, month="2025-12"):
        return cut_at(self.drop, Month.parse(month))

    def people(self, month="2025-12"):
        tables, _ = self.cut(month)
        return resolve_people(tables.leads, tables.accounts, tables.opportunities, self.settings)

    def says(self, words):
        return any(words in note for note in self.drop.notes)


def read_folder(folder, **settings):
    files = [path for path in folder.rglob("*") if path.is_file()]
    chosen = Settings(**settings)
    return Reading(folder, files, chosen, read_drop(folder, files, chosen))


def by(frame, key, value):
    return dict(frame.select(key, value).iter_rows())
