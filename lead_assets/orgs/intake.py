"""An org's drop as it stands at one moment, parsed once for all the runs that read it."""

from contextlib import suppress
from datetime import datetime
from functools import cache
from pathlib import Path

from filelock import FileLock

from lead_assets import crm
from lead_assets.crm.drop import read_drop
from lead_assets.crm.shrinkage import refuse_shrunken
from lead_assets.crm.tables import Drop
from lead_assets.errors import InputError
from lead_assets.months import FIRST_MONTH, Month, utc_now
from lead_assets.records import Record
from lead_assets.settings import SETTINGS_FILE, Settings, load_settings
from lead_assets.storage.atomic import replace_folder
from lead_assets.storage.drop_files import content_version, list_files
from lead_assets.storage.home import Org
from lead_assets.storage.ledger import publications
from lead_assets.storage.store import digest
from lead_assets.storage.values import DamagedError, V, read_value, write_value


class _Overview(Record):
    """The fields of a `Drop` that can be read without its tables."""

    row_counts: dict[str, int]
    newest_at: datetime | None


@cache
def _reader_version() -> str:
    """Changes with the code that reads drops, as it does on an upgrade or a `git pull`."""
    sources = sorted(Path(crm.__file__).parent.rglob("*.py"))
    return digest([path.read_text(encoding="utf-8") for path in sources])


class Intake:
    def __init__(self, org: Org) -> None:
        self.org = org
        self.listing = list_files(org.drops)
        # Not `cached_property`: before Python 3.12, one slow org would hold its lock against all.
        self._settings: Settings | None = None
        self._version: str | None = None
        self._known_overview: _Overview | None = None

    @property
    def files(self) -> list[Path]:
        return [self.org.drops / name for name in self.listing if name != SETTINGS_FILE]

    @property
    def settings(self) -> Settings:
        self._settings = self._settings or load_settings(self.org.drops)
        return self._settings

    @property
    def version(self) -> str:
        """Changes with the content of any file, `org.yaml` included."""
        hashes = self.org.cache / "hashes.json"
        self._version = self._version or content_version(self.org.drops, self.listing, hashes)
        return self._version

    @property
    def training_setup(self) -> str:
        """Changes when a champion must be retrained: with its settings, or the set of tables."""
        return digest(self.settings.model_digest(), sorted(self._overview.row_counts))

    def require_files(self) -> None:
        if not self.files:
            raise InputError(f"{self.org.drops} holds no exports. Put the org's files there.")

    def newest_month(self) -> Month:
        newest_at = self._overview.newest_at
        return max(Month.of(newest_at), FIRST_MONTH) if newest_at else Month.current()

    def read(self) -> Drop:
        drop = self._parsed(Drop)
        if published := list(publications(self.org.ledger).values()):
            refuse_shrunken(drop.row_counts, published[-1].row_counts, self.settings)
        return drop

    @property
    def _overview(self) -> _Overview:
        self._known_overview = self._known_overview or self._parsed(_Overview)
        return self._known_overview

    def _parsed(self, kind: type[V]) -> V:
        # The day is in the key because dates that lie in the future are read differently.
        key = digest(self.version, _reader_version(), str(utc_now().date()))
        folder = self.org.cache / "parsed"
        with FileLock(self.org.locks / "parsed.lock"):
            with suppress(OSError, DamagedError):
                if (folder / "key").read_bytes() == key.encode():
                    return read_value(kind, folder)
            with replace_folder(folder) as draft:
                write_value(self._parse(), draft)
                (draft / "key").write_text(key)
            return read_value(kind, folder)

    def _parse(self) -> Drop:
        self.require_files()
        try:
            return read_drop(self.org.drops, self.files, self.settings)
        finally:
            # Also when reading failed: a half-written file is the likelier cause.
            self._refuse_changed_files()

    def _refuse_changed_files(self) -> None:
        changed = sorted(self.listing.items() ^ list_files(self.org.drops).items())
        if changed:
            raise InputError(
                f"{self.org.drops / changed[0][0]} changed while the drop was being read. "
                "Run again once it is whole."
            )
