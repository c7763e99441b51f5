"""Making Dagster's SQLite event log cheap to use.

For each query Dagster builds an engine, compiles the SQL, and opens, syncs and closes the
database. A run makes thousands of queries, which can take longer than its own work.
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from typing import Any

import dagster as dg
from sqlalchemy import Connection, Engine, create_engine, event

_INDEX = "index"
# As long as Dagster itself waits for another process's write.
_BUSY_SECONDS = 30


@contextmanager
def quick_event_log(instance: dg.DagsterInstance) -> Iterator[None]:
    """Keeps each of the log's databases open. Any other kind of storage is left as it is.

    Events still survive a kill. A power cut may lose the last few, and damages nothing.
    """
    storage: Any = instance.event_log_storage
    if type(storage).__name__ != "SqliteEventLogStorage" or "run_connection" in vars(storage):
        yield
        return
    engines: dict[str, Engine] = {}
    own_connection = storage.run_connection

    def connection(run_id: str) -> AbstractContextManager[Connection]:
        if run_id not in engines:
            with own_connection(run_id):  # This creates the tables.
                engines[run_id] = _lasting_engine(storage.conn_string_for_shard(run_id))
        return engines[run_id].begin()

    quicker = {
        "run_connection": connection,
        "index_connection": lambda: connection(_INDEX),
        "has_table": cache(storage.has_table),
    }
    vars(storage).update(quicker)
    try:
        yield
    finally:
        for name in quicker:
            delattr(storage, name)
        for engine in engines.values():
            engine.dispose()


def _lasting_engine(url: str) -> Engine:
    engine = create_engine(url, connect_args={"timeout": _BUSY_SECONDS})
    event.listen(engine, "connect", lambda opened, _: opened.execute("PRAGMA synchronous = NORMAL"))
    return engine
