"""Columns whose values are another file's keys."""

import re
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

import numpy as np
import polars as pl

from lead_assets.crm.headers import header_key, plain_words
from lead_assets.crm.ids import comparable, row_ids
from lead_assets.crm.recognition.columns import ID_WORDS, Column
from lead_assets.crm.recognition.reading import Reading, of_table
from lead_assets.crm.staging import KEYS
from lead_assets.crm.withholding import is_personal_name

# Exports are filtered and taken at different times, so some links lead nowhere.
_LINKED_SHARE = 0.5
# A column that fewer rows have is a link from them, and not their key.
_KEYED_SHARE = 0.9
# Where keys fill more of their range than this, any small number is one of them by chance.
_DENSE = 0.2
# Such numbers may still be links if this many differ, and they spread over this much of the range.
_FEW_NUMBERS, _SPREAD = 10, 0.5
_STEM_LETTERS = 4

_NOUNS = {
    "leads": "lead|contact|person|prospect|customer|client|kunde",
    "accounts": "account|compan|org|firm|empresa|entreprise|societe",
    "opportunities": "opp|deal",
}
# Field: the table that it leads to.
REFERENCES = {
    "lead_id": "leads",
    "lead_ids": "leads",
    "converted_to": "leads",
    "account_id": "accounts",
    "opportunity_id": "opportunities",
    "opportunity_ids": "opportunities",
}


class Link(NamedTuple):
    column: Column
    target: Reading
    key: Column
    is_clear: bool
    share: float

    @property
    def why(self) -> str:
        return f"its values are those of {self.key.header} in {self.target.name}"


def is_about(column: Column, table: str) -> bool:
    return table in _NOUNS and column.says(_NOUNS[table])


def possible_keys(reading: Reading) -> list[Column]:
    """The columns by which another file may name its rows, the surest first."""
    others = [
        column
        for column in reading.columns
        if column is not reading.key
        and column.position not in reading.lent
        # A CRM's table has hundreds of columns, but is named by few.
        and (reading.is_native or reading.is_unread or column.says("(full )?name$|e ?mail$"))
        and (column.kind != "text" or _is_name(column, reading))
        and column.fill > (_LINKED_SHARE if column.kind == "address" else _KEYED_SHARE)
        and column.may_be_id
        and column.is_nearly_unique
        and (column.kind != "number" or column.is_named_as_id or column.is_unique)
    ]
    return [reading.key, *others] if reading.key and reading.key.fill else others


def _is_name(column: Column, reading: Reading) -> bool:
    """A person goes by their own name and not their company's, and a deal by none."""
    if reading.table == "leads":
        return is_personal_name(column.header) or column.is_named_as_id
    return reading.table != "opportunities" or column.is_named_as_id


def best_link(columns: Iterable[Column], targets: Sequence[Reading]) -> Link | None:
    candidates = [column for column in columns if column.may_be_id]
    links = [
        link
        for target in targets
        if candidates and target.name != candidates[0].file
        for key in possible_keys(target)
        for column in candidates
        if (link := _link(column, target, key, targets))
    ]

    def promise(link: Link) -> tuple:
        # A file's own row numbers are also among another's.
        is_own = link.column.position == 0 and link.column.is_unique
        return link.is_clear, link.key is link.target.key, round(link.share, 1), not is_own

    return max(links, key=promise, default=None)


def _link(column: Column, target: Reading, key: Column, targets: Sequence[Reading]) -> Link | None:
    if (column.kind == "number") != (key.kind == "number") and "code" not in (
        column.kind,
        key.kind,
    ):
        return None
    # A table may come in pages.
    pages = [t.key for t in targets if key is target.key and t.key and t.key.header == key.header]
    pages = [each for each in pages if each.fill] or [key]
    found = np.any([each.holds(column) for each in pages], axis=0)
    share = float(found.mean())
    if share < _LINKED_SHARE:
        return None
    if _is_akin(column, target, key):
        return Link(column, target, key, True, share)
    if found.sum() < 2:
        return None
    if column.kind != "number":
        return Link(column, target, key, True, share)
    ids = (
        pl.concat(each.values for each in pages)
        .cast(pl.Float64, strict=False)
        .drop_nulls()
        .to_numpy()
    )
    numbers = column.values.cast(pl.Float64, strict=False).drop_nulls().to_numpy()
    if not (len(ids) and len(numbers)):
        return None
    span = ids.max() - ids.min() + 1
    if sum(each.cells.count() for each in pages) < _DENSE * span:
        return Link(column, target, key, True, share)
    if column.is_unique and not _nouns(column.header):  # The file's own row numbers.
        return None
    is_far_from_small = column.is_named_as_id and ids.min() > span and share > _KEYED_SHARE
    is_spread = len(numbers) >= _FEW_NUMBERS and numbers.max() - numbers.min() > _SPREAD * span
    return (
        Link(column, target, key, bool(is_far_from_small), share)
        if is_far_from_small or is_spread
        else None
    )


def _is_akin(column: Column, target: Reading, key: Column) -> bool:
    """Whether the header names the key or its file, as `product_id` does `products.csv`."""
    own = _nouns(column.header)
    if own and header_key(column.header) == header_key(key.header):
        return True
    theirs = _nouns(PurePosixPath(target.name).stem) | _nouns(key.header)
    is_named = bool(own & theirs) or is_about(column, target.table or "")
    is_figure = column.kind == "number" and not column.is_named_as_id and len(own) > 1
    return is_named and not is_figure and (key.kind != "number" or key.is_named_as_id)


def _nouns(name: str) -> set[str]:
    words = re.sub(rf"\b({ID_WORDS}|record|csv|xlsx)\b|\d", "", plain_words(name)).split()
    return {word[:_STEM_LETTERS] for word in words}


def rows_named(cells: pl.Series, key: Column) -> pl.Series:
    """The row that each cell names. Blank if none does, or several."""
    names = comparable(key.cells)
    is_alone = names.is_unique() & names.is_not_null()
    return comparable(cells).replace_strict(
        names.filter(is_alone), is_alone.arg_true(), default=None, return_dtype=pl.UInt32
    )


def translate_links(readings: list[Reading]) -> None:
    """Where a link gives a name or a second number, put the record's id in its place."""
    for reading in readings:
        for name, table in REFERENCES.items():
            column, targets = reading.column_of(name), of_table(readings, table)
            if not column or not column.fill or name == KEYS.get(reading.table or ""):
                continue
            if column.kind != "text" and any(has_any_id(target, column) for target in targets):
                continue
            link = best_link([column], targets)
            if (
                link
                and link.is_clear
                and (link.key is not link.target.key or column.kind == "text")
            ):
                _translate(reading, link)


def has_any_id(target: Reading, column: Column) -> bool:
    return bool(target.key and target.key.cells.is_in(column.values.implode()).any())


def _translate(reading: Reading, link: Link) -> None:
    target, cells = link.target, link.column.cells
    ids = target.key.cells if target.key else row_ids(target.name, len(link.key.cells))
    found = ids.gather(rows_named(cells, link.key)).alias(cells.name)
    if link.key is target.key:
        reading.put(found.fill_null(cells), link.column.position)
        return
    reading.put(found, link.column.position)
    if unclear := cells.count() - found.count():
        reading.evidence.append(
            f"{unclear:,} cells of {cells.name} fit no row of {target.name}, or more than one."
        )
