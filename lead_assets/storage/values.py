"""Frames and records as files: Parquet for tables, and JSON for the rest.

Each file has a checksum, since a changed byte can leave either format readable and wrong.
"""

import io
import json
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar, cast

import polars as pl

from lead_assets.records import Record

Value = pl.DataFrame | Record
V = TypeVar("V", bound=Value)

_CHECKSUMS = "checksums.json"


class DamagedError(Exception):
    """A stored value is missing, or is not what was written."""


def write_value(value: Value, folder: Path) -> None:
    checksums = {}
    for name, content in _files(value):
        (folder / name).write_bytes(content)
        checksums[name] = zlib.crc32(content)
    (folder / _CHECKSUMS).write_text(json.dumps(checksums))


def read_value(kind: type[V], folder: Path) -> V:
    def read(name: str) -> bytes:
        content = (folder / name).read_bytes()
        if zlib.crc32(content) != checksums[name]:
            raise ValueError(f"{name} has changed since it was written")
        return content

    try:
        checksums = json.loads((folder / _CHECKSUMS).read_bytes())
        if not issubclass(kind, Record):
            return cast(V, pl.read_parquet(read("table.parquet")))
        tables = {name: pl.read_parquet(read(f"{name}.parquet")) for name in _table_fields(kind)}
        return cast(V, kind.model_validate(json.loads(read("record.json")) | tables))
    except (OSError, ValueError, TypeError, KeyError) as error:
        raise DamagedError(f"{folder}: {error}") from error


def bytes_in_memory(value: Value) -> float:
    """Roughly, and of its tables only."""
    if isinstance(value, pl.DataFrame):
        return value.estimated_size()
    return sum(getattr(value, name).estimated_size() for name in _table_fields(type(value)))


def _files(value: Value) -> Iterator[tuple[str, bytes]]:
    if isinstance(value, pl.DataFrame):
        yield "table.parquet", _parquet(value)
        return
    tables = _table_fields(type(value))
    for name in tables:
        yield f"{name}.parquet", _parquet(getattr(value, name))
    yield "record.json", value.model_dump_json(exclude=set(tables)).encode()


def _parquet(table: pl.DataFrame) -> bytes:
    buffer = io.BytesIO()
    table.write_parquet(buffer, compression="lz4")
    return buffer.getvalue()


def _table_fields(kind: type[Record]) -> list[str]:
    return [name for name, field in kind.model_fields.items() if field.annotation is pl.DataFrame]
