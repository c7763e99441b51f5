"""The definition of a model's features. A champion carries it, so later drops still score."""

from typing import Literal

from lead_assets.records import Record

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


class FeaturePlan(Record):
    grain: Grain
    features: list[Feature]
    dropped_columns: dict[str, str]
    """Columns that are not features, with the reason."""
