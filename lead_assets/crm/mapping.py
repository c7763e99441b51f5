"""The form in which each system's files are described."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import polars as pl

from lead_assets.crm.headers import header_key

# Field: the sheet's columns that hold it, best first.
Positions = dict[str, list[int]]

# Objects of nested JSON that only hold a record's own fields.
_WRAPPERS = ("properties.", "fields.", "attributes.", "traits.", "data.", "contact.", "lead.")


def keys(headers: str) -> list[str]:
    """The keys of headers that are written as `Id|Lead ID`."""
    return [header_key(header) for header in headers.split("|") if header]


@dataclass(frozen=True, eq=False)
class Layout:
    """One kind of file. Wherever headers are listed, `|` separates them, best first."""

    system: str
    name: str
    table: str | None
    """The table of `staging.py` that it feeds; None if scoring has no use for it."""
    columns: Mapping[str, str]
    """Staging field: its headers. A row's first filled one is used, and of flags any true one."""
    needs: tuple[str, ...] = ()
    """Fields whose column must be there. `a|b` needs either."""
    marks: str = ""
    """Headers that tell it from its neighbours. It takes one, a `file_names` or an `id_prefix`.
    `a+b` is a mark only where both are there."""
    unless: str = ""
    """Headers that rule it out."""
    file_names: str = ""
    """Words of a file name that speak for it."""
    id_prefix: str = ""
    """What the ids in its first field begin with."""
    is_plain: bool = False
    """Its headers may be anyone's. Other files from its system then count as a mark."""
    header_prefixes: tuple[str, ...] = ()
    """What a warehouse may put before a header. It counts as a mark too."""
    withheld: Mapping[str, str] = field(default_factory=dict)
    """Reason: a pattern for the keys of further columns that are not copied."""
    derive: Callable[[pl.DataFrame], pl.DataFrame] | None = None
    """The system's own rules, over the typed fields. Every field of the table is there."""
    role: Literal["lead", "contact"] | None = None
    """In a CRM where converting a lead makes a contact, which of the two this is."""

    @property
    def title(self) -> str:
        return f"{self.system} {self.name}"

    @cached_property
    def header_keys(self) -> dict[str, list[str]]:
        return {name: keys(headers) for name, headers in self.columns.items()}

    @cached_property
    def mark_keys(self) -> list[set[str]]:
        return [set(map(header_key, mark.split("+"))) for mark in self.marks.split("|") if mark]

    def missing(self, fields: Collection[str]) -> list[str]:
        lacking = (need for need in self.needs if not any(f in fields for f in need.split("|")))
        return [need.replace("|", " or ") for need in lacking]

    def key(self, header: str) -> str:
        for prefix in (*self.header_prefixes, *_WRAPPERS):
            if header.lower().startswith(prefix):
                return header_key(header[len(prefix) :])
        return header_key(header)


@dataclass(frozen=True)
class ImportRules:
    """How a CRM takes scores back for one of its objects."""

    layout: Layout
    id_header: str
    id_pattern: str
    """Any other id would be refused, or would make a new record."""
    no_text: str | None
    """What clears a text field."""
    no_number: str | None
    max_megabytes: int
    field_suffix: str = ""
    converted_is_locked: bool = False
