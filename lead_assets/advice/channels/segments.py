"""Which segments each person belongs to."""

from typing import NamedTuple

import numpy as np
import polars as pl

from lead_assets.advice.channels.tables import Rule
from lead_assets.errors import InputError, did_you_mean
from lead_assets.identity.tables import PEOPLE

DEFAULT_SEGMENTS = ["seniority", "industry", "region", "employees"]

_AS_TYPED = ("city", "title", "source")
_BANDED = ("employees", "revenue")
_JOINER = " | "


class Grouping(NamedTuple):
    """One way to divide people into segments."""

    columns: str
    segments: pl.Series
    positions: np.ndarray
    """Each person's position in `segments`."""


class Segmenter:
    def __init__(self, people: pl.DataFrame, profiles: pl.DataFrame) -> None:
        cleaned = (
            people.select("person_id")
            .join(profiles, on="person_id", how="left", maintain_order="left")
            .with_columns(*map(_power_of_ten, _BANDED), industry="segment")
            .drop("person_id", "segment")
        )
        own = {name: people.get_column(name) for name in (*_AS_TYPED, *PEOPLE.extras(people))}
        self._columns = cleaned.to_dict() | own
        self._people = people.height
        self._groupings: dict[tuple[str, ...], Grouping] = {}

    def require(self, names: list[str]) -> None:
        for name in names:
            if name not in self._columns:
                hint = did_you_mean(name, self._columns) or f" Use: {', '.join(self._columns)}."
                raise InputError(f"org.yaml: channel_segments: no column is called {name!r}.{hint}")

    def groupings(self, rule: Rule) -> list[Grouping]:
        """Each of the rule's columns alone, then all together. The published rule has the last."""
        alone = [] if rule.published else [(name,) for name in rule.segments]
        together = [tuple(rule.segments)] if rule.segments else []
        return [self._group_by(names) for names in dict.fromkeys(alone + together)]

    def _group_by(self, names: tuple[str, ...]) -> Grouping:
        if names not in self._groupings:
            # A lead that is scored as it is entered may lack a column.
            blank = pl.repeat(None, self._people, eager=True)
            texts = [self._columns.get(name, blank).cast(pl.String).fill_null("") for name in names]
            labels = pl.select(pl.concat_str(texts, separator=_JOINER)).to_series()
            segments = labels.unique().sort()
            positions = labels.cast(pl.Enum(segments)).to_physical().to_numpy().astype(np.intp)
            self._groupings[names] = Grouping(_JOINER.join(names), segments, positions)
        return self._groupings[names]


def _power_of_ten(size: str) -> pl.Expr:
    floor = 10 ** pl.col(size).clip(1).log10().floor()
    return pl.format("{}+", floor.cast(pl.Int64, strict=False)).alias(size)
