"""Hand-set rules from `org.yaml`. Each is 1 where it holds, and carries its points."""

import numpy as np
import polars as pl

from lead_assets.crm.headers import header_key
from lead_assets.features.attributes import label_of, read_attribute
from lead_assets.features.plan import Attribute, describe
from lead_assets.features.snapshots import Columns, Snapshots
from lead_assets.settings.features import PointsRule


def rule_features(snapshots: Snapshots) -> Columns:
    for number, rule in enumerate(snapshots.vocabulary.rules, start=1):
        if rule.column:
            holds = _column_holds(snapshots, rule, rule.column)
        else:
            holds = _activity_holds(snapshots, rule, rule.activity or "")
        yield (
            describe(
                "rule",
                f"rule:{number}",
                _label(rule),
                points=rule.points,
                unit="flag",
                about=rule.activity or "",
            ),
            holds,
        )


def _column_holds(snapshots: Snapshots, rule: PointsRule, column: str) -> np.ndarray:
    """An account meets a rule if any of its people does."""
    members = snapshots.members
    text, number = (
        pl.lit(
            read_attribute(snapshots.timelines.attributes, attribute).gather(members.rows["row"])
        )
        for attribute in (
            Attribute(column=column, kind="text"),
            Attribute(column=column, kind="number"),
        )
    )
    holds = text.is_not_null() & _text_matches(text, rule)
    if rule.at_least is not None:
        holds &= number >= rule.at_least
    if rule.at_most is not None:
        holds &= number <= rule.at_most
    return members.count(holds) > 0


def _activity_holds(snapshots: Snapshots, rule: PointsRule, activity: str) -> np.ndarray:
    events = snapshots.events
    types = [
        name for name in events.rows["type"].unique() if header_key(name) == header_key(activity)
    ]
    count = events.count(
        pl.col("type").is_in(types) & _text_matches(pl.col("asset"), rule), rule.within_days
    )
    if rule.at_most is None:
        return count >= (1 if rule.at_least is None else rule.at_least)
    return (count >= (rule.at_least or 0)) & (count <= rule.at_most)


def _text_matches(text: pl.Expr, rule: PointsRule) -> pl.Expr:
    matches, lowered = pl.lit(True), text.str.to_lowercase()
    if rule.one_of:
        matches &= lowered.is_in([value.lower() for value in rule.one_of])
    if rule.contains:
        matches &= lowered.str.contains(rule.contains.lower(), literal=True)
    return matches


def _label(rule: PointsRule) -> str:
    """
    >>> _label(PointsRule(column="employees", at_least=200, points=5))
    'Employees is at least 200'
    >>> _label(PointsRule(activity="visit", contains="pricing", at_least=2, points=5))
    'Visit (pricing) at least 2 times in the last 365 days'
    """
    limits = {"at least": rule.at_least, "at most": rule.at_most}
    bounds = [f"{words} {limit:,.10g}" for words, limit in limits.items() if limit is not None]
    if rule.column:
        tests = [f"is {bound}" for bound in bounds]
        tests += [f"is {' or '.join(rule.one_of)}"] if rule.one_of else []
        tests += [f"contains “{rule.contains}”"] if rule.contains else []
        return f"{label_of(rule.column)} {' and '.join(tests) or 'is given'}"
    assets = " or ".join(filter(None, [*rule.one_of, rule.contains]))
    what = label_of(rule.activity or "") + (f" ({assets})" if assets else "")
    times = f" {' and '.join(bounds)} times" if bounds else ""
    return f"{what}{times} in the last {rule.within_days} days"
