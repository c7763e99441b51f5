"""Frames as Dagster metadata. Tables show inline, and their cells are never read as Markdown."""

from typing import Any

import dagster as dg
import polars as pl

from lead_assets.schema import Schema

Entries = dict[str, Any]

_PREVIEW_ROWS = 5
_PREVIEW_COLUMNS = 30
_LONGEST_CELL = 200

# Dagster's event log is read by more people than the data home is.
_NEVER_SHOWN = {"email"}


def table(frame: pl.DataFrame, rows: int = 25) -> dg.TableMetadataValue:
    names = [name for name in frame.columns if name not in _NEVER_SHOWN][:_PREVIEW_COLUMNS]
    records = [
        dg.TableRecord({name: _cell(row[name]) for name in names})
        for row in frame.head(rows).iter_rows(named=True)
    ]
    columns = [dg.TableColumn(name, str(frame.schema[name])) for name in names]
    return dg.MetadataValue.table(records, schema=dg.TableSchema(columns))


def lines(heading: str, texts: list[str]) -> dg.TableMetadataValue:
    return table(pl.DataFrame({heading: texts}, schema={heading: pl.String}), rows=len(texts))


def counts(column: pl.Series) -> dg.TableMetadataValue:
    return table(column.value_counts(sort=True, name="rows"))


def column_schema(schema: Schema) -> Entries:
    columns = [
        dg.TableColumn(name, str(dtype.base_type()), description)
        for name, (dtype, description) in schema.columns.items()
    ]
    return {"dagster/column_schema": dg.TableSchema(columns)}


def overview(frame: pl.DataFrame) -> Entries:
    return {"dagster/row_count": frame.height, "preview": table(frame, _PREVIEW_ROWS)}


def _cell(value: object) -> str | float | int | bool | None:
    if isinstance(value, float):
        return float(f"{value:.4g}") if abs(value) < 1000 else f"{value:,.0f}"
    if value is None or isinstance(value, int):
        return value
    return str(value)[:_LONGEST_CELL]
