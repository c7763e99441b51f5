"""Counts what is left out while the tables are built, so that nothing goes in silence."""

import polars as pl


class Tally:
    def __init__(self) -> None:
        self.notes: list[str] = []

    def count(self, what: str, count: int) -> None:
        if count:
            self.notes.append(f"{what}: {count:,}.")

    def leave_out(self, rows: pl.DataFrame, reasons: dict[str, pl.Expr]) -> pl.DataFrame:
        """The other rows. One that is left out is counted under the first reason that fits it."""
        for what, condition in reasons.items():
            unwanted = rows.select(condition.fill_null(False)).to_series()
            if count := int(unwanted.sum()):
                self.count(f"Left out {what}", count)
                rows = rows.filter(~unwanted)
        return rows
