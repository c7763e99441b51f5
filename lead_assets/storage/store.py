"""One partition's assets on disk, each stamped with what it was made from."""

import hashlib
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from pathlib import Path

from lead_assets.months import utc_now
from lead_assets.records import Record
from lead_assets.storage.atomic import replace_folder
from lead_assets.storage.values import V, Value, read_value, write_value


def digest(*parts: object) -> str:
    """A short fingerprint of values that JSON can hold."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]


class Stamp(Record):
    version: str
    """Assets are deterministic, so equal inputs give equal versions."""
    fresh_while: dict[str, str]
    """The version that each asset or source must still have for this one to be fresh."""
    made_at: datetime


@dataclass(frozen=True)
class Store:
    folder: Path
    sources: Mapping[str, Callable[[], str]]
    """What assets depend on from outside the store, each with a way to get its present version."""

    def write(
        self, name: str, value: Value, inputs: list[str], fresh_while: list[str] | None = None
    ) -> None:
        stamp = Stamp(
            version=digest(name, self.versions(inputs)),
            fresh_while=self.versions(fresh_while or inputs),
            made_at=utc_now(),
        )
        with replace_folder(self.folder / name) as draft:
            write_value(value, draft)
            (draft / "stamp.json").write_text(stamp.model_dump_json())

    def read(self, name: str, kind: type[V]) -> V:
        return read_value(kind, self.folder / name)

    def stamp(self, name: str) -> Stamp | None:
        try:
            return Stamp.model_validate_json((self.folder / name / "stamp.json").read_bytes())
        except (OSError, ValueError):
            return None

    def outdated(self, name: str) -> list[str]:
        """The missing or stale assets among `name` and all it rests on, upstream first."""
        verdicts: dict[str, bool] = {}
        version = cache(self._version)

        def is_outdated(asset: str) -> bool:
            if asset not in verdicts and asset not in self.sources:
                stamp = self.stamp(asset)
                needs = stamp.fresh_while if stamp else {}
                upstream = [is_outdated(need) for need in needs]
                changed = (version(need) != then for need, then in needs.items())
                verdicts[asset] = not stamp or any(upstream) or any(changed)
            return verdicts.get(asset, False)

        is_outdated(name)
        return [asset for asset, outdated in verdicts.items() if outdated]

    def versions(self, names: list[str]) -> dict[str, str]:
        return {name: self._version(name) for name in names}

    def _version(self, name: str) -> str:
        if name in self.sources:
            return self.sources[name]()
        stamp = self.stamp(name)
        return stamp.version if stamp else ""
