"""The layout of the data home."""

import json
import os
import re
from dataclasses import dataclass
from pathlib import Path

from lead_assets.errors import InputError, did_you_mean
from lead_assets.storage.atomic import replace_file

# Raise it, with a migration, whenever stored data would no longer open as it is.
FORMAT_VERSION = 1

# An org's name is a folder and half of a partition key, so `/`, `|` and `..` are out.
_ORG_NAME = re.compile(r"(?!.*\.\.)[^\W_][\w .&+-]{0,63}(?<![ .])")


def is_org_name(name: str) -> bool:
    return _ORG_NAME.fullmatch(name) is not None


@dataclass(frozen=True)
class Org:
    """One org's folders. Every path that the product reads or writes for it starts here."""

    home: "Home"
    name: str

    def __post_init__(self) -> None:
        if not is_org_name(self.name):
            raise InputError(
                f"{self.name!r} cannot name an org. Start with a letter or digit, and use up to "
                "64 letters, digits, spaces and . _ - & +"
            )

    @property
    def drops(self) -> Path:
        return self.home.drops / self.name

    @property
    def assets(self) -> Path:
        return self.home.root / "assets" / self.name

    @property
    def exports(self) -> Path:
        return self.home.root / "exports" / self.name

    @property
    def ledger(self) -> Path:
        return self.home.root / "ledger" / self.name

    @property
    def cache(self) -> Path:
        return self.home.root / "cache" / self.name

    @property
    def locks(self) -> Path:
        return self.home.root / "locks" / self.name


@dataclass(frozen=True)
class Home:
    root: Path

    @classmethod
    def from_environment(cls) -> "Home":
        return cls(Path(os.environ.get("LEAD_ASSETS_HOME") or "data").expanduser().resolve())

    @property
    def drops(self) -> Path:
        return self.root / "drops"

    @property
    def dagster(self) -> Path:
        chosen = os.environ.get("DAGSTER_HOME")
        return Path(chosen).expanduser().resolve() if chosen else self.root / "dagster"

    @property
    def live_runs(self) -> Path:
        return self.root / "locks" / ".runs"

    def drop_folders(self) -> list[str]:
        """The names of the folders in `drops/`, whether or not each can name an org."""
        return sorted(path.name for path in self.drops.glob("[!.]*") if path.is_dir())

    def orgs(self) -> list[Org]:
        return [Org(self, name) for name in self.drop_folders() if is_org_name(name)]

    def org(self, name: str) -> Org:
        """The org of that name, which must have a drop folder."""
        org = Org(self, name)
        if not org.drops.is_dir():
            hint = did_you_mean(name, self.drop_folders())
            raise InputError(f"There is no folder {org.drops}.{hint or ' Put the exports there.'}")
        return org

    def prepare(self) -> None:
        """Record the format of a new home, and refuse one that a later release wrote."""
        marker = self.root / "format.json"
        if not marker.exists():
            self.drops.mkdir(parents=True, exist_ok=True)
            replace_file(marker, json.dumps({"version": FORMAT_VERSION}))
        try:
            too_new = json.loads(marker.read_bytes())["version"] > FORMAT_VERSION
        except (ValueError, KeyError, TypeError):
            raise InputError(f"{marker} is damaged. Restore it from a backup.") from None
        if too_new:
            raise InputError(f"{self.root} was written by a later lead-assets. Upgrade to open it.")
