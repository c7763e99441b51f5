"""Conversion by each attribute, and how strongly attributes go with it and with each other."""

from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np
import polars as pl

from lead_assets.features.attributes import DERIVED_FROM, label_of, read_attribute
from lead_assets.features.plan import FeaturePlan
from lead_assets.features.timelines import Timelines
from lead_assets.report import wording
from lead_assets.schema import TEXT

# A rate from fewer leads, or fewer conversions in all, is mostly luck.
MIN_GROUP_LEADS = 20
MIN_CONVERSIONS = 20
CATEGORIES_SHOWN = 8
NUMBER_GROUPS = 5
# Pairs grow with the square, so only the attributes closest to the outcome are paired.
ATTRIBUTES_PAIRED = 12
PAIRS_SHOWN = 8
MIN_PAIR_ASSOCIATION = 0.2

_OTHER, _BLANK = "All others", "Not known"


class Group(NamedTuple):
    label: str
    leads: int
    rate: float


@dataclass(frozen=True)
class Profile:
    column: str
    label: str
    association: float
    groups: list[Group]
    codes: np.ndarray
    """Each lead's group, as a number."""


class Pair(NamedTuple):
    first: str
    second: str
    association: float


@dataclass(frozen=True)
class Attributes:
    leads: int
    rate: float
    profiles: list[Profile]
    """The one closest to the outcome first."""
    pairs: list[Pair]


def profile_attributes(timelines: Timelines, plan: FeaturePlan) -> Attributes | None:
    """Only the plan's columns are shown: the others are leaks, ids or personal."""
    converted = timelines.people["converted"] | timelines.people["converted_at"].is_not_null()
    known = timelines.is_lead & (converted.is_not_null() | (timelines.kind == "funnel"))
    outcome = converted.filter(known).fill_null(False).to_numpy().astype(int)
    if outcome.sum() < MIN_CONVERSIONS:
        return None
    profiles = [
        _profile(each.column, read_attribute(timelines.attributes, each).filter(known), outcome)
        for each in plan.vocabulary.attributes
    ]
    # Of the columns that restate one another, such as country and region, the most telling stays.
    telling: dict[str, Profile] = {}
    for profile in sorted(profiles, key=lambda profile: -profile.association):
        if len(profile.groups) > 1:
            telling.setdefault(DERIVED_FROM.get(profile.column, profile.column), profile)
    profiles = list(telling.values())
    if not profiles:
        return None
    return Attributes(len(outcome), float(outcome.mean()), profiles, _closest_pairs(profiles))


def cramers_v(first: np.ndarray, second: np.ndarray) -> float:
    """From 0 for unrelated codes to 1, with Bergsma's correction for what luck would show.

    >>> halves, turns = np.repeat([0, 1], 50), np.tile([0, 1], 50)
    >>> round(cramers_v(halves, 1 - halves), 3), cramers_v(halves, turns)
    (1.0, 0.0)
    """
    width, total = second.max() + 1, len(first)
    table = np.bincount(first * width + second, minlength=(first.max() + 1) * width)
    table = table.reshape(-1, width)
    table = table[table.any(axis=1)][:, table.any(axis=0)]
    rows, columns = (size - 1 for size in table.shape)
    phi_squared = (table**2 / np.outer(table.sum(axis=1), table.sum(axis=0))).sum() - 1
    freedom = min(size - size**2 / (total - 1) for size in (rows, columns))
    corrected = max(phi_squared - rows * columns / (total - 1), 0)
    return float(np.sqrt(corrected / freedom)) if freedom else 0.0


def _profile(column: str, values: pl.Series, outcome: np.ndarray) -> Profile:
    labels, codes = _by_category(values) if values.dtype == TEXT else _by_range(values)
    codes = np.where(values.is_null(), len(labels), codes)
    leads = np.bincount(codes, minlength=len(labels) + 1)
    rates = np.bincount(codes, outcome, len(leads)) / np.maximum(leads, 1)
    groups = [
        Group(*group)
        for group in zip([*labels, _BLANK], leads.tolist(), rates.tolist(), strict=True)
        if group[1] >= MIN_GROUP_LEADS
    ]
    if values.dtype == TEXT:
        groups.sort(key=lambda group: (group.label == _BLANK, group.label == _OTHER, -group.rate))
    return Profile(column, label_of(column), cramers_v(codes, outcome), groups, codes)


def _by_category(values: pl.Series) -> tuple[list[str], np.ndarray]:
    counts = values.drop_nulls().alias("value").value_counts()
    counts = counts.filter(pl.col("count") >= MIN_GROUP_LEADS)
    common = counts.sort("count", "value", descending=True)["value"][:CATEGORIES_SHOWN].to_list()
    codes = values.cast(pl.Enum(common), strict=False).to_physical().cast(pl.Int64)
    return [*common, _OTHER], codes.fill_null(len(common)).to_numpy()


def _by_range(values: pl.Series) -> tuple[list[str], np.ndarray]:
    """About equal groups, each named by its smallest and largest value."""
    known = values.drop_nulls().sort()
    if known.is_empty():
        return [], np.zeros(len(values), int)
    last_places = [(len(known) * part - 1) // NUMBER_GROUPS for part in range(1, NUMBER_GROUPS + 1)]
    ends = known.gather(last_places).unique(maintain_order=True)
    starts = known.gather([0, *known.search_sorted(ends[:-1], side="right")])
    say = wording.exact if values.dtype.is_numeric() else wording.day
    labels = [" to ".join(dict.fromkeys(map(say, span))) for span in zip(starts, ends, strict=True)]
    return labels, ends.search_sorted(values).to_numpy().astype(int)


def _closest_pairs(profiles: list[Profile]) -> list[Pair]:
    pairs = [
        Pair(one.label, other.label, cramers_v(one.codes, other.codes))
        for one, other in combinations(profiles[:ATTRIBUTES_PAIRED], 2)
    ]
    close = (pair for pair in pairs if pair.association >= MIN_PAIR_ASSOCIATION)
    return sorted(close, key=lambda pair: -pair.association)[:PAIRS_SHOWN]
