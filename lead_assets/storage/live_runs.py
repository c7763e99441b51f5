"""Telling a killed run from a slow one: a run holds a lock, which the system frees if it dies."""

from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from lead_assets.storage.home import Home


@contextmanager
def living(home: Home, run_id: str) -> Iterator[None]:
    path = home.live_runs / run_id
    with FileLock(path):
        try:
            yield
        finally:
            path.unlink(missing_ok=True)


def is_alive(home: Home, run_id: str) -> bool:
    """Whether the run is inside `living`. The file that a dead run left is removed."""
    path = home.live_runs / run_id
    if not path.exists():
        return False
    try:
        with FileLock(path, timeout=0):
            path.unlink(missing_ok=True)
    except Timeout:
        return True
    return False
