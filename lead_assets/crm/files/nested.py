"""Typed and nested values, from JSON and Parquet, as columns of text."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace

import polars as pl

from lead_assets.crm.files.limits import refuse_wide
from lead_assets.crm.files.sheet import Sheet, make_sheet, tidy_cells
from lead_assets.crm.headers import header_key

# What APIs call the list of records in a page of their answer.
_PAGES = ("results", "records", "data", "value", "items")
# Airbyte keeps a whole record in this column.
_ENVELOPE = "_airbyte_data."


def from_typed(name: str, frame: pl.DataFrame) -> Sheet:
    """A nested field is named by its path, as in `properties.email`."""
    lists = [column for column in frame if _is_records(column.dtype)]
    page = max(lists, key=lambda column: column.list.len().sum(), default=None)
    is_answer = page is not None and (page.name in _PAGES or frame.height == 1)
    if page is not None and is_answer and not {"id", "lead_id", "email"} & set(frame.columns):
        frame = page.explode().drop_nulls().struct.unnest()
    columns = [text for column in frame for text in _as_texts(column)]
    refuse_wide(name, len(columns))
    texts = pl.DataFrame([column.alias(str(at)) for at, column in enumerate(columns)])
    headers = [column.name for column in columns]
    return make_sheet(name, headers, texts.with_row_index("line", offset=1))


def with_json_cells_opened(sheet: Sheet, known: Collection[str]) -> Sheet:
    """A column of JSON objects gives way to their fields, unless a mapping reads it whole."""
    headers, columns, opened = [], [], False
    for position, header in enumerate(sheet.headers):
        fields = [sheet.column(position)]
        first = fields[0].first(ignore_nulls=True)
        if str(first).startswith('{"') and header_key(header) not in known:
            with suppress(pl.exceptions.PolarsError):  # Then it is text that only looks so.
                objects = fields[0].str.json_decode(infer_schema_length=None)
                fields, opened = list(_as_texts(objects)), True
        headers += [field.name for field in fields]
        columns += fields
    if not opened:
        return sheet
    refuse_wide(sheet.name, len(headers))
    cells = tidy_cells(pl.DataFrame([each.alias(str(at)) for at, each in enumerate(columns)]))
    return replace(sheet, headers=headers, rows=cells.hstack(sheet.rows["line", "overflows"]))


def _is_records(dtype: pl.DataType) -> bool:
    return isinstance(dtype, pl.List) and isinstance(dtype.inner, pl.Struct)


def _as_texts(column: pl.Series) -> Iterator[pl.Series]:
    """The items of a list are joined by `;`."""
    dtype = column.dtype
    if isinstance(dtype, pl.Struct):
        for field in column.struct.unnest():
            yield from _as_texts(field.alias(f"{column.name}.{field.name}".removeprefix(_ENVELOPE)))
    elif isinstance(dtype, pl.List | pl.Array):
        items = column.cast(pl.List(dtype.inner))
        if isinstance(dtype.inner, pl.Struct):
            for name in dtype.inner.to_schema():
                values = items.list.eval(pl.element().struct.field(name))
                yield from _as_texts(values.alias(f"{column.name}.{name}"))
        elif dtype.inner.is_nested():
            yield pl.DataFrame({"items": items}).to_struct(column.name).struct.json_encode()
        else:
            yield items.cast(pl.List(pl.String), strict=False).list.join(";")
    else:
        if isinstance(dtype, pl.Duration):
            column = column.dt.total_seconds()
        yield (column.fill_nan(None) if dtype.is_float() else column).cast(pl.String, strict=False)
