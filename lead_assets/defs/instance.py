"""The lasting Dagster instance that the command line and the UI share."""

from importlib.resources import files
from pathlib import Path

import dagster as dg
from filelock import FileLock

from lead_assets.storage.atomic import replace_file
from lead_assets.storage.home import Home


def prepare_instance(home: Home) -> Path:
    """The instance's folder, given our `dagster.yaml` unless it is already in use."""
    home.prepare()
    folder = home.dagster
    if not any(folder.glob("dagster.y*ml")) and not (folder / "history").exists():
        defaults = files(__package__).joinpath("dagster.yaml").read_text(encoding="utf-8")
        replace_file(folder / "dagster.yaml", defaults)
    return folder


def open_instance(home: Home) -> dg.DagsterInstance:
    # Two first runs at once would both create the instance's tables.
    with FileLock(home.root / "locks" / ".instance.lock"):
        return dg.DagsterInstance.from_config(str(prepare_instance(home)))
