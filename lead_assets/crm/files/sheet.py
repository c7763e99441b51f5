"""One table of text cells, without the titles and totals that reports put around it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import polars as pl

# Titles, filters and footers of a report fit in this many rows.
MARGIN_ROWS = 40
# How warehouses and spreadsheets write an empty cell. `NA` and `None` are real values.
BLANKS = ["", "\\N", "null", "NULL", "#N/A"]

_TOTAL = r"(?i)^(grand |sub ?)?(totals?|sum|summe|gesamt(summe)?):?( \(.*\))?$"
_FIGURE = r"(?i)^([^\pL]*|sum|count|avg|[A-Z]{3} [^\pL]*)$"


@dataclass(frozen=True)
class Sheet:
    name: str
    """The file's path in the drop, and then the archive member or worksheet, if any."""
    headers: list[str]
    rows: pl.DataFrame
    """A column for each header, named by its position; `line`; and `overflows`, which is true
    where a row has more cells than there are headers."""
    decimal_mark: str | None = "."
    """What the format implies, if the numbers themselves don't say."""
    note: str | None = None
    """What was unusual about its header."""

    @classmethod
    def none(cls, name: str) -> "Sheet":
        """For a file that holds no table."""
        return cls(name, [], pl.DataFrame())

    def column(self, position: int) -> pl.Series:
        return self.rows[str(position)].alias(self.headers[position])

    def with_column(self, position: int, cells: pl.Series) -> "Sheet":
        """With the cells, under their name, in place of a column or after the last."""
        headers = [*self.headers[:position], cells.name, *self.headers[position + 1 :]]
        return replace(
            self, headers=headers, rows=self.rows.with_columns(cells.alias(str(position)))
        )


def tidy_cells(texts: pl.DataFrame) -> pl.DataFrame:
    """Trimmed, with every form of blank as null, and named by position."""
    trimmed = [pl.nth(i).str.strip_chars().alias(str(i)) for i in range(texts.width)]
    return texts.select(trimmed).select(pl.when(~pl.all().is_in(BLANKS)).then(pl.all()).name.keep())


def whole_sheet(name: str, texts: pl.DataFrame) -> Sheet:
    """Every row as it stands, with none taken for a header, a title or a footer."""
    rows = tidy_cells(texts).with_columns(line=pl.int_range(pl.len()) + 1, overflows=False)
    return Sheet(name, [""] * texts.width, rows)


def make_sheet(
    name: str,
    headers: Sequence[str | None],
    rows: pl.DataFrame,
    decimal_mark: str | None = ".",
    note: str | None = None,
) -> Sheet:
    """`rows` has `line` and the text columns in order. Any past the last header is overflow."""
    cells = tidy_cells(rows.drop("line"))
    overflow = cells.columns[len(headers) :]
    titles = [(header or "").strip() for header in headers]
    body = cells.with_columns(
        line=rows["line"].cast(pl.Int64),
        overflows=pl.any_horizontal(False, *(pl.col(c).is_not_null() for c in overflow)),
    ).drop(overflow)
    return Sheet(name, titles, _without_margins(body, titles), decimal_mark, note)


def _without_margins(rows: pl.DataFrame, headers: list[str]) -> pl.DataFrame:
    cells = [pl.col(str(i)) for i in range(len(headers))]
    is_blank = pl.all_horizontal(cell.is_null() for cell in cells)
    # Files that were pasted together repeat the header.
    named = [(cell, header) for cell, header in zip(cells, headers, strict=True) if header]
    is_header = pl.all_horizontal(len(named) > 0, *(c.eq_missing(h) for c, h in named[:3]))
    is_subtotal = pl.any_horizontal(cell.eq_missing("Subtotal") for cell in cells[:2])
    filled = pl.sum_horizontal(cell.is_not_null() for cell in cells)
    if rows.select(is_header.any()).item() and len(cells) > 2:
        # A board's groups each have a title above their header, and a summary below their rows.
        rows = rows.filter(~is_blank)
        is_title = (filled == 1) & is_header.shift(-1, fill_value=False)
        is_summary = is_title.any() & is_title.shift(-1, fill_value=True) & cells[0].is_null()
        rows = rows.filter(~(is_title | is_summary))
    rows = rows.filter(~(is_blank | is_header | is_subtotal))

    first = pl.coalesce(cells)
    worded = pl.sum_horizontal(~cell.str.contains(_FIGURE) for cell in cells)
    is_total = first.str.contains(_TOTAL) & (worded <= 1)
    is_remark = (filled == 1) & (len(cells) > 1)
    opens_footer = is_total | (is_remark & first.str.contains(r"\s|^\W+$"))
    in_last_run = (is_total | is_remark | (worded == 0)).cum_min(reverse=True)
    # A report's footer may begin with a one-word name, but then a blank line comes before it.
    set_apart = is_remark & (pl.col("line").diff() > 1) & opens_footer.shift(-1)
    starts = (opens_footer | set_apart).fill_null(False) & in_last_run
    footer_rows = rows.tail(MARGIN_ROWS).select(starts.cum_max().sum()).item()
    return rows.head(rows.height - footer_rows)
