"""A drop that has been read, with its months and people at hand."""

from dataclasses import dataclass
from pathlib import Path

from lead_assets.crm.cutoff import cut_at
from lead_assets.crm.drop import read_drop
from lead_assets.crm.tables import Drop
from lead_assets.errors import InputError
from lead_assets.identity.people import resolve_people
from lead_assets.months import Month
from lead_assets.settings import INVITATION, Settings, load_settings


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
    chosen = Settings(**settings) if settings else load_settings(folder)
    return Reading(folder, files, chosen, read_drop(folder, files, chosen))


def paste(folder, message):
    """Adds the lines of a refusal or of `check` to org.yaml, as a user would."""
    with (folder / "org.yaml").open("a", encoding="utf-8") as file:
        file.write(str(message).split(INVITATION)[1] + "\n")


def read_with_one_paste(folder):
    """The reading, and the refusal that came first, if one did."""
    try:
        return read_folder(folder), None
    except InputError as refusal:
        paste(folder, refusal)
        return read_folder(folder), str(refusal)


def by(frame, key, value):
    return dict(frame.select(key, value).iter_rows())
