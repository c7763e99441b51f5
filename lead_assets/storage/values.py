"""Frames and records as files: Parquet for tables, and JSON for the rest."""

import json
from pathlib import Path
from typing import TypeVar, cast

import polars as pl

from lead_assets.records import Record

Value = pl.DataFrame | Record
V = TypeVar("V", bound=Value)


class DamagedError(Exception):
    """A stored value is missing or cannot be read."""


def write_value(value: Value, folder: Path) -> None:
    if isinstance(value, pl.DataFrame):
        value.write_parquet(folder / "table.parquet")
        return
    tables = _table_fields(type(value))
    for name in tables:
        getattr(value, name).write_parquet(folder / f"{name}.parquet")
    document = value.model_dump_json(exclude=set(tables))
    (folder / "record.json").write_text(document, encoding="utf-8")


def read_value(kind: type[V], folder: Path) -> V:
    try:
        if not issubclass(kind, Record):
            return cast(V, _read_table(folder / "table.parquet"))
        tables = {name: _read_table(folder / f"{name}.parquet") for name in _table_fields(kind)}
        fields = json.loads((folder / "record.json").read_bytes())
        return cast(V, kind.model_validate(fields | tables))
    except (OSError, ValueError, TypeError, pl.exceptions.PolarsError) as error:
        raise DamagedError(f"{folder}: {error}") from error


def _read_table(path: Path) -> pl.DataFrame:
    return pl.read_parquet(path, glob=False, hive_partitioning=False)


def _table_fields(kind: type[Record]) -> list[str]:
    return [name for name, field in kind.model_fields.items() if field.annotation is pl.DataFrame]
