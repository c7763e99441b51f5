"""The definition of a model's features. A champion carries it, so later drops still score."""

import re
import zlib
from datetime import datetime
from functools import lru_cache
from typing import Any, Literal

from lead_assets.records import Record
from lead_assets.settings.features import Category, PointsRule

Grain = Literal["lead", "account"]
GRAINS: tuple[Grain, ...] = ("lead", "account")

Family = Literal[
    "attribute",  # columns of the drop, and firmographics
    "age",
    "count",  # activities in the last day, week, month and year
    "decay",  # activities, each fading with time
    "recency",
    "trend",
    "rate",
    "value",
    "asset",  # individual campaigns, pages and forms
    "sequence",  # gaps, last campaigns and ordered pairs
    "colleagues",
    "rule",  # hand-set rules from org.yaml
]

Unit = Literal["number", "times", "days", "days_ago", "share", "flag"]


class Feature(Record):
    name: str
    """Its column in a frame of snapshots."""
    label: str
    """What it is, in plain words."""
    family: Family
    topic: str
    """Features that state one fact share a topic."""
    categorical: bool = False
    points: float = 0.0
    """Its weight in the scores that need no training: the `decay` and `rule` families."""
    unit: Unit = "number"
    about: str = ""
    """What it counts or times, in plain words: an activity type, an asset, a group of them."""
    window_days: int | None = None
    """How far back a count looks; None for all time."""
    says: tuple[str, str, str] = ("", "", "")
    """The value as a sentence, when it is 0, 1 and anything else. `{}` stands for the value."""


@lru_cache(maxsize=4096)  # scoring one lead describes every feature again
def describe(family: Family, topic: str, label: str, **details: Any) -> Feature:
    """A feature, named so that no library trips over it and no two users' names collide.

    >>> describe("attribute", "column:^.*$", "Size ^.*$").name
    'attribute_size_4eab5513'
    """
    words = "_".join(re.findall("[a-z0-9]+", label.lower()))[:60]
    name = f"{family}_{words}_{zlib.crc32(f'{topic} {label}'.encode()):08x}"
    return Feature(name=name, label=label, family=family, topic=topic, **details)


class Attribute(Record):
    column: str
    kind: Literal["text", "number", "date"]


class ActivityType(Record):
    name: str
    category: Category
    points: float
    has_values: bool
    kept_from: datetime | None
    """Where its log starts, if that is long after the other types'. Earlier times are unknown."""


class Vocabulary(Record):
    """What the org's data held at training. With it, any later drop gives the same columns."""

    attributes: list[Attribute] = []
    dated: bool = False
    """Whether ages and earlier conversions can be told."""
    types: list[ActivityType] = []
    """Commonest first."""
    ignored_types: list[str] = []
    categories: list[Category] = []
    assets: dict[str, str | None] = {}
    """Each with its activity type, if it has only one."""
    log_starts_at: datetime | None = None
    has_colleagues: bool = False
    has_deals: bool = False
    rules: list[PointsRule] = []


class FeaturePlan(Record):
    grain: Grain
    features: list[Feature]
    dropped_columns: dict[str, str]
    """Columns that are not features, with the reason."""
    vocabulary: Vocabulary = Vocabulary()
