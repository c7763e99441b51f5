"""One sheet's share of a staging table, and what was learned in reading it."""

from dataclasses import dataclass, field

import polars as pl

from lead_assets.crm.mapping import Layout
from lead_assets.settings.reading import Meaning

Fields = dict[str, pl.Series]
# Why a row cannot be used: which rows have that fault.
Faults = dict[str, pl.Series]


@dataclass
class Part:
    """One sheet's share of a staging table."""

    file: str
    layout: Layout
    rows: pl.DataFrame = field(default_factory=pl.DataFrame)
    """The table's fields, the further columns, `line`, and `fault` where a row is rejected."""
    supplied: set[str] = field(default_factory=set)
    """The columns of `rows` that the sheet has, so that their blanks mean something."""
    uses: dict[str, str] = field(default_factory=dict)
    """Header: the field that it was read as."""
    further: list[str] = field(default_factory=list)
    """The headers of the further columns."""
    withheld: dict[str, str] = field(default_factory=dict)
    barring: dict[str, list[str]] = field(default_factory=dict)
    """Opt-out: the headers that decide it."""
    ending: dict[str, list[str]] = field(default_factory=dict)
    """`converted` or `disqualified`: the headers that decide it."""
    open_words: list[str] = field(default_factory=list)
    """The statuses that are taken to mean open."""
    wins_by_words: bool = False
    """Only a status says who converted, and nobody has said that it should."""
    unknown: dict[str, dict[str, Meaning]] = field(default_factory=dict)
    """Header: its values that are not understood, each with what it then counts as."""
    notes: list[str] = field(default_factory=list)

    def decides(self, ending: str, headers: list[str]) -> None:
        self.ending[ending] = list(dict.fromkeys([*self.ending.get(ending, ()), *headers]))
