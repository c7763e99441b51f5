"""What a column's cells say about it. All is worked out when first asked, mostly from a sample."""

from datetime import timedelta
from functools import cached_property

import numpy as np
import polars as pl

from lead_assets.crm.cells.flags import parse_flags
from lead_assets.crm.cells.kinds import Kind, kind_of, usual_kind
from lead_assets.crm.cells.reader import real_times
from lead_assets.crm.cells.times import parse_times, proven_orders
from lead_assets.crm.files.sheet import Sheet
from lead_assets.crm.headers import has_word
from lead_assets.crm.ids import comparable

# Enough rows to hold dozens of conversions at a rate of 1%.
_SAMPLE_ROWS = 5_000
_CELLS_JUDGED = 60
_VALUES_PROBED = 300
# A column with more distinct values than this is no list of choices.
_MOST_CHOICES = 40
# Some records are exported twice, and some people share a name.
_NEARLY_UNIQUE = 0.8

# "Nearly always", in a CRM.
MOSTLY = 0.9
# With fewer rows, a pattern may be chance.
FEW_ROWS = 10

ID_WORDS = r"id|ids|no|nr|num|number|ref|reference|key|code|uuid|guid|numero|nummer|codigo"


class Column:
    def __init__(self, sheet: Sheet, position: int) -> None:
        self.position = position
        self.file = sheet.name
        self.header = sheet.headers[position]
        self.cells = sheet.column(position)

    def says(self, pattern: str) -> bool:
        return has_word(self.header, pattern)

    @property
    def is_named_as_id(self) -> bool:
        return self.says(rf"({ID_WORDS})\b|\w+(id|nr|nummer)$")

    @property
    def fill(self) -> float:
        return self.cells.count() / max(len(self.cells), 1)

    @property
    def sample_step(self) -> int:
        return len(self.cells) // _SAMPLE_ROWS + 1

    @cached_property
    def sample(self) -> pl.Series:
        """With its blanks, and from the same rows as the sheet's other columns."""
        return self.cells.gather_every(self.sample_step)

    @cached_property
    def values(self) -> pl.Series:
        """Distinct values of the sample."""
        filled = self.sample if self.sample.count() else self.cells
        return filled.drop_nulls().head(_SAMPLE_ROWS).unique(maintain_order=True)

    @cached_property
    def kind(self) -> Kind | None:
        cells = self.values.gather_every(len(self.values) // _CELLS_JUDGED + 1)
        return usual_kind(map(kind_of, cells))

    @cached_property
    def is_flag(self) -> bool:
        return 0 < len(self.values) <= _MOST_CHOICES and not parse_flags(self.values).has_nulls()

    @property
    def is_choice(self) -> bool:
        is_few = len(self.values) <= _MOST_CHOICES
        return is_few and self.kind in ("text", "code") and not self.is_flag

    @cached_property
    def is_whole_number(self) -> bool:
        return self.kind == "number" and self.values.str.contains(r"^\d+(\.0)?$").all()

    @property
    def may_be_id(self) -> bool:
        is_text = self.kind in ("code", "text", "address", "website")
        return self.is_whole_number or (is_text and not self.is_flag)

    @property
    def is_nearly_unique(self) -> bool:
        return len(self.values) >= _NEARLY_UNIQUE * self.sample.count() > 0

    @cached_property
    def is_unique(self) -> bool:
        """Filled in every row, and never twice alike."""
        if self.fill < 1 or len(self.values) < len(self.sample):
            return False
        return self.cells.hash().n_unique() == len(self.cells)

    @property
    def is_counter(self) -> bool:
        """It counts the rows."""
        steps = self.cells.head(_SAMPLE_ROWS).cast(pl.Int64, strict=False).diff().slice(1)
        return self.cells.first() in ("0", "1") and bool(steps.eq_missing(1).all())

    def names_people_at(self, addresses: "Column") -> bool:
        """Whether its cells are names: the mailboxes beside them spell them."""
        if self.kind != "text" or addresses.sample.count() < FEW_ROWS:
            return False
        first_word = (
            self.sample.str.to_lowercase()
            .str.normalize("NFKD")
            .str.replace_all(r"\pM", "")
            .str.extract(r"(\pL{3,})")
        )
        mailbox = addresses.sample.str.to_lowercase().str.extract("^([^@]*)")
        found = pl.select(
            pl.lit(mailbox).str.contains(pl.lit(first_word), literal=True)
        ).to_series()
        return 2 * count(found) > found.count() >= FEW_ROWS

    @cached_property
    def times(self) -> pl.Series:
        """The sample as times."""
        day_first = proven_orders(self.values) == {True}
        return real_times(parse_times(self.sample, day_first=day_first))

    def holds(self, other: "Column") -> np.ndarray:
        """For some of the other column's values, whether this one has it too."""
        at = np.searchsorted(self._hashes, other._probe).clip(max=len(self._hashes) - 1)
        return self._hashes[at] == other._probe

    @cached_property
    def _hashes(self) -> np.ndarray:
        return np.sort(comparable(self.cells.drop_nulls()).hash().to_numpy())

    @cached_property
    def _probe(self) -> np.ndarray:
        values = self.values.gather_every(len(self.values) // _VALUES_PROBED + 1)
        return comparable(values).hash().to_numpy()


def count(rows: pl.Series) -> int:
    return int(rows.sum())


def coincide(one: pl.Series, other: pl.Series) -> bool:
    """Whether two sets of rows are nearly the same."""
    return count(one & other) >= MOSTLY * count(one | other) > 0


def precedes(first: Column, second: Column) -> bool:
    # A date with no time may seem to come before a time on the same day.
    waits = (second.times - first.times).drop_nulls()
    return count(waits > -timedelta(days=1)) >= MOSTLY * len(waits) > 0
