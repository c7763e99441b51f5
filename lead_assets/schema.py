"""Table schemas. One schema shapes a frame, documents its asset and names its unique key."""

from collections.abc import Mapping
from dataclasses import dataclass

import polars as pl

TEXT = pl.String()
TIME = pl.Datetime("us")
NUMBER = pl.Float64()
COUNT = pl.Int64()
FLAG = pl.Boolean()


@dataclass(frozen=True)
class Schema:
    """Columns as `name: (type, description)`. A frame may have further columns after them.

    >>> pets = Schema({"name": (TEXT, "What it answers to"), "legs": (COUNT, "How many")})
    >>> pets.conform(pl.DataFrame({"colour": ["red"], "name": ["Rex"]})).row(0, named=True)
    {'name': 'Rex', 'legs': None, 'colour': 'red'}
    """

    columns: Mapping[str, tuple[pl.DataType, str]]
    key: tuple[str, ...] = ()

    @property
    def types(self) -> dict[str, pl.DataType]:
        return {name: dtype for name, (dtype, _) in self.columns.items()}

    def empty(self) -> pl.DataFrame:
        return pl.DataFrame(schema=self.types)

    def extras(self, frame: pl.DataFrame) -> list[str]:
        """The frame's columns that the schema does not declare."""
        return [name for name in frame.columns if name not in self.columns]

    def conform(self, frame: pl.DataFrame) -> pl.DataFrame:
        """The declared columns in order, typed, and blank where missing; then the extras."""
        present = set(frame.columns)
        declared = [
            (pl.col(name) if name in present else pl.repeat(None, pl.len())).cast(dtype).alias(name)
            for name, dtype in self.types.items()
        ]
        return frame.with_columns(declared)[[*self.columns, *self.extras(frame)]]
