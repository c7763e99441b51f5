"""Settings for labels and features."""

from typing import Literal, Self

from pydantic import Field, FiniteFloat, model_validator

from lead_assets.settings.section import Section

Category = Literal["digital", "in_person", "customer", "seller", "negative", "ignored"]


class PointsRule(Section):
    """Points for a column's value, or for having done something."""

    points: FiniteFloat
    """What a lead earns when the rule holds. May be negative."""

    column: str | None = None
    """The column to look at. With no condition, the rule holds when it is filled."""

    activity: str | None = None
    """The activity type to count. With no condition, the rule holds when there is one."""

    one_of: list[str] = []
    """The column, or the activity's asset, is one of these, in any letter case."""

    contains: str | None = None
    """The column, or the activity's asset, holds this text, in any letter case."""

    at_least: FiniteFloat | None = None
    """The least that the column, or the number of activities, may be."""

    at_most: FiniteFloat | None = None
    """The most that the column, or the number of activities, may be."""

    within_days: int = Field(default=365, ge=1, le=3650)
    """How far back activities count."""

    @model_validator(mode="after")
    def _look_at_one_thing(self) -> Self:
        if (self.column is None) == (self.activity is None):
            raise ValueError("a rule needs either `column` or `activity`")
        return self


class FeatureSettings(Section):
    horizon_days: int | None = Field(default=None, ge=1, le=3650)
    """A score is the chance to convert within this many days. By default, learned from the data."""

    ignore_columns: list[str] = []
    """Columns that are never features."""

    keep_columns: list[str] = []
    """Columns that stay features whatever the leak guard thinks of them."""

    activity_categories: dict[str, Category] = {}
    """The category of an activity type, where its name misleads, as in `Roadshow: in_person`.
    `customer` is a buyer reaching out, `seller` is your own touch, and `ignored` is never read."""

    points: list[PointsRule] = []
    """Hand-set scoring rules, as in `- {column: title, contains: director, points: 10}`."""
