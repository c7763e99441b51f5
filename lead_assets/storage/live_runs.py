"""Telling a killed run from a slow one: a run holds a lock on a file, and removes it at its end."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from filelock import FileLock, Timeout

from lead_assets.storage.home import Home

# A run makes its file an instant before it locks it.
_GRACE_SECONDS = 5


@contextmanager
def living(home: Home, run_id: str) -> Iterator[None]:
    path = home.live_runs / run_id
    try:
        with FileLock(path):
            yield
    finally:
        path.unlink(missing_ok=True)


def collect_killed(home: Home) -> Iterator[str]:
    """The id of each run that died without ending, once."""
    for path in sorted(home.live_runs.glob("*")):
        with suppress(Timeout, FileNotFoundError):
            if time.time() - path.stat().st_mtime > _GRACE_SECONDS:
                with FileLock(path, timeout=0):
                    yield path.name
                path.unlink()
