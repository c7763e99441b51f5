"""How one sheet is read, as that is worked out."""

import re
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import NamedTuple

import polars as pl

from lead_assets.crm.files.sheet import Sheet
from lead_assets.crm.headers import has_word, header_key
from lead_assets.crm.mapping import Layout, Positions
from lead_assets.crm.recognition.columns import Column
from lead_assets.crm.recognition.hints import SOMEONE_ELSE
from lead_assets.crm.staging import KEYS
from lead_assets.crm.systems import native

LOOK_UP = "a look-up table"
IGNORED = "ignored, as org.yaml says"


class Finding(NamedTuple):
    """Columns that hold a field, by their content."""

    columns: list[Column]
    why: str
    is_clear: bool = True
    """What is clear is acted on. Anything else is only proposed."""


Findings = dict[str, Finding]


@dataclass(eq=False)
class Reading:
    sheet: Sheet
    layout: Layout | None = None
    positions: Positions = field(default_factory=dict)
    role: str | None = None
    """What it is for, if it has no layout and yet is understood."""
    is_by_headers: bool = False
    is_declared: bool = False
    """org.yaml says which table it is."""
    absent: set[str] = field(default_factory=set)
    """Fields that org.yaml says no column holds."""
    evidence: list[str] = field(default_factory=list)
    """What its content showed, in sentences."""
    inferred: set[str] = field(default_factory=set)
    lent: set[int] = field(default_factory=set)
    """The positions of columns that came from look-up tables."""
    columns: list[Column] = field(init=False)

    def __post_init__(self) -> None:
        self.columns = [Column(self.sheet, at) for at in range(len(self.sheet.headers))]

    @property
    def name(self) -> str:
        return self.sheet.name

    @property
    def table(self) -> str | None:
        return self.layout.table if self.layout else None

    @property
    def is_native(self) -> bool:
        return bool(self.layout and self.layout.system == native.SYSTEM)

    @property
    def is_unread(self) -> bool:
        return not (self.layout or self.role)

    @property
    def understood_as(self) -> str:
        if self.layout:
            return self.layout.title + ("" if self.table else " (not needed)")
        return self.role or ("not understood" if self.columns else "not a table")

    @property
    def key(self) -> Column | None:
        return self.column_of(KEYS.get(self.table or "", ""))

    @property
    def unused(self) -> list[Column]:
        used = {at for positions in self.positions.values() for at in positions}
        return [each for each in self.columns if each.position not in used and each.fill]

    @property
    def own_name(self) -> str:
        """The file's or worksheet's, without its folder or its ending."""
        return re.sub(r"(\.[A-Za-z]{2,7})+$", "", PurePosixPath(self.name).name)

    @property
    def own_addresses(self) -> Column | None:
        """A column in which nearly every row has an address of its own."""
        columns = (c for c in self.columns if c.kind == "address" and not c.says(SOMEONE_ELSE))
        return next((each for each in columns if each.is_nearly_unique), None)

    def is_shaped_like(self, other: "Reading") -> bool:
        """Whether most of its headers are the other's, as in two exports of one table."""
        headers = set(map(header_key, self.sheet.headers))
        return 2 * len(headers.intersection(map(header_key, other.sheet.headers))) > len(headers)

    def has_shape_of(self, other: "Reading") -> bool:
        """And most of the other's are its own."""
        return self.is_shaped_like(other) and other.is_shaped_like(self)

    def column_of(self, name: str) -> Column | None:
        return self.columns[self.positions[name][0]] if self.positions.get(name) else None

    def cells_of(self, name: str) -> list[pl.Series]:
        return [self.columns[at].cells for at in self.positions.get(name, ())]

    def is_called(self, pattern: str) -> bool:
        return has_word(self.own_name, pattern)

    def forget(self) -> None:
        """It is not what it was taken for."""
        self.layout, self.positions, self.is_by_headers = None, {}, False
        self.evidence, self.inferred = [], set()

    def adopt(self, findings: Findings) -> None:
        for name, (columns, why, is_clear) in findings.items():
            if is_clear:
                self.positions[name] = [column.position for column in columns]
                self.inferred.add(name)
                headers = " and ".join(column.header for column in columns)
                self.evidence.append(f"{headers} is {name}: {why}.")

    def put(self, cells: pl.Series, position: int | None = None) -> int:
        """Replace a column, or add one. Returns its position."""
        position = len(self.columns) if position is None else position
        self.sheet = self.sheet.with_column(position, cells)
        self.columns[position : position + 1] = [Column(self.sheet, position)]
        return position


def of_table(readings: list[Reading], *tables: str) -> list[Reading]:
    return [reading for reading in readings if reading.table in tables]
