"""Making Dagster's SQLite event log cheap to write.

Dagster opens, syncs and closes the database for each event, and a run has several hundred. That
can take longer than the run's own work.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import dagster as dg
from sqlalchemy import Engine, event


@contextmanager
def quick_event_log(instance: dg.DagsterInstance) -> Iterator[None]:
    """Events still survive a kill. A power cut may lose the last few, and damages nothing."""
    held: dict[str, sqlite3.Connection] = {}

    def on_connect(connection: object, _record: object) -> None:
        if not isinstance(connection, sqlite3.Connection):
            return
        _, _, path = connection.execute("PRAGMA database_list").fetchone()
        is_ours = Path(path).is_relative_to(instance.root_directory)
        if is_ours and connection.execute("PRAGMA journal_mode").fetchone() == ("wal",):
            connection.execute("PRAGMA synchronous = NORMAL")
            if path not in held:
                # SQLite rewrites the database whenever its last connection closes.
                held[path] = sqlite3.connect(path, check_same_thread=False)
                held[path].execute("PRAGMA schema_version").fetchall()

    event.listen(Engine, "connect", on_connect)
    try:
        yield
    finally:
        event.remove(Engine, "connect", on_connect)
        for connection in held.values():
            connection.close()
