"""The one writer of CSV files, which people open in spreadsheets."""

from pathlib import Path

import polars as pl

_FORMULA = r"^(\s*[=+\-@＝＋－＠]|[\t\r])"
_NUMBER = r"^[+-]?\d+(\.\d+)?$"


def write_csv(frame: pl.DataFrame, path: Path) -> None:
    """UTF-8, with times in ISO form. Text that would run as a formula gets a leading `'`."""
    columns = [_as_text(column).alias(str(index)) for index, column in enumerate(frame)]
    safe = pl.DataFrame(columns)
    safe.columns = _as_text(pl.Series(frame.columns, dtype=pl.String)).to_list()
    safe.write_csv(path, datetime_format="%Y-%m-%dT%H:%M:%SZ")


def _as_text(column: pl.Series) -> pl.Series:
    if column.dtype not in (pl.String, pl.Categorical, pl.Enum):
        return column
    text = column.cast(pl.String)
    runs = (text.str.contains(_FORMULA) & ~text.str.contains(_NUMBER)).fill_null(False)
    return ("'" + text).zip_with(runs, text) if runs.any() else text
