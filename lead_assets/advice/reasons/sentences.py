"""One topic, for the rows that it explains, as sentences with the real values."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np
import polars as pl

from lead_assets.advice.reasons.facts import QUIET_DAYS, Facts
from lead_assets.advice.reasons.words import (
    Deed,
    ago,
    amount,
    column_name,
    deed,
    shorten,
    span,
    times,
)
from lead_assets.features.families.activity import ENGAGEMENT, WINDOWS, type_topic
from lead_assets.features.families.colleagues import COLLEAGUES_ACTIVITY
from lead_assets.features.plan import Feature

# Words, since a leading + or - would read as a formula, and arrows do not survive every CRM import.
DIRECTIONS = {1: " (raises the score)", -1: " (lowers the score)", 0: ""}
# Only a rank above the middle is a reason.
MIN_PERCENTILE = 50
_UNKNOWN = -1


def sentences(
    facts: Facts, topic: str, rows: np.ndarray, percentiles: pl.DataFrame | None
) -> np.ndarray:
    signs = np.sign(facts.effects[topic][rows])
    if facts.is_counted(topic):
        numbers = [facts.days_since(topic), *(facts.count(topic, days) for days in (7, 30, 365))]
        whole = [np.nan_to_num(values[rows], nan=_UNKNOWN).astype(int) for values in numbers]
        texts = _each(_teller(facts, topic), signs, *whole)
    else:
        texts = _leading_feature(facts, topic, rows, signs)
    ranks = np.zeros(len(rows), int)
    if percentiles is not None:
        names = [feature.name for feature in facts.features[_ranked_by(facts, topic)]]
        ranks = percentiles[rows, names].to_numpy().max(axis=1).astype(int)
    return _each(_with_direction, texts, signs, ranks)


def _ranked_by(facts: Facts, topic: str) -> str:
    """The decayed score weighs types, so an asset's rank is its type's."""
    first = facts.features[topic][0]
    kind = facts.plan.vocabulary.assets[first.about] if first.family == "asset" else None
    return type_topic(kind) if kind else topic


def _each(say: Callable[..., str], *columns: np.ndarray) -> np.ndarray:
    """Few rows differ, so each sentence is written once."""
    return np.array(list(map(cache(say), *(column.tolist() for column in columns))), object)


def _with_direction(text: str, sign: int, percentile: int) -> str:
    if sign > 0 and percentile >= MIN_PERCENTILE:
        text += f", ahead of {percentile}% of those scored"
    return text + DIRECTIONS[sign]


def _teller(facts: Facts, topic: str) -> Callable[..., str]:
    first = facts.features[topic][0]
    if topic == ENGAGEMENT:
        return _overall_activity
    if topic == COLLEAGUES_ACTIVITY:
        return partial(_how_often, Deed("Colleagues were active", "activity from colleagues"))
    if first.family == "asset":
        kind, name = facts.plan.vocabulary.assets[first.about], shorten(first.about)
        verb = deed(kind or "").done_to
        return partial(_how_often, Deed(f"{verb} “{name}”", f"interest in “{name}”"))
    if first.family == "recency":  # a category, of a type too rare to have its own features
        return partial(_how_often, Deed(f"{first.about.capitalize()} logged", first.about))
    return partial(_how_often, deed(first.about))


def _overall_activity(sign: int, days_since: int, *counts: int) -> str:
    if days_since >= QUIET_DAYS:
        return f"No activity for {span(days_since)}"
    if days_since == _UNKNOWN:
        return "No activity on record"
    return _how_often(Deed("Active", "activity"), sign, days_since, *counts)


def _how_often(what: Deed, sign: int, days_since: int, week: int, month: int, year: int) -> str:
    """The shortest window that holds most of what happened lately.

    >>> _how_often(deed("order"), 1, 2, 3, 4, 9)
    'Ordered 3 times in the last 7 days'
    >>> _how_often(deed("order"), -1, 100, 0, 0, 2)
    'Ordered twice in the last year, the latest 3 months ago'
    """
    dated = days_since != _UNKNOWN
    if dated and max(month, year) <= 1:
        return f"{what.done} {ago(days_since)}"
    if week > 0 and 2 * week > month and (week > 1 or not dated):
        return f"{what.done} {times(week)} in the last {WINDOWS[7]}"
    if month > 1 or (month > 0 and not dated):
        return f"{what.done} {times(month)} in the last {WINDOWS[30]}"
    if year > 0 and (dated or sign > 0):
        latest = f", the latest {ago(days_since)}" if dated else ""
        return f"{what.done} {times(year)} in the last {WINDOWS[365]}{latest}"
    return f"No {what.noun} in the last {WINDOWS[365 if year == 0 else 30]}"


def _leading_feature(facts: Facts, topic: str, rows: np.ndarray, signs: np.ndarray) -> np.ndarray:
    """States the feature that pushes hardest in the topic's direction."""
    features, effect = facts.features[topic], facts.effects[topic]
    pushes = [
        np.where(
            facts.can_state(f, effect)[rows],
            facts.contributions[f.name].to_numpy()[rows] * signs,
            -np.inf,
        )
        for f in features
    ]
    leaders, texts = np.argmax(pushes, axis=0), np.empty(len(rows), object)
    for index in np.unique(leaders):
        feature, led = features[index], leaders == index
        values = facts.present[feature.name].gather(rows[led])
        if feature.unit in ("days", "days_ago"):
            values = values.floor()
        texts[led] = list(map(cache(_stater(feature)), values.to_list()))
    return texts


_FORMATS: dict[str, Callable[[float], str]] = {
    "days": span,
    "days_ago": ago,
    "share": "{:.0%}".format,
}


def _stater(feature: Feature) -> Callable[[str | float | None], str]:
    name = column_name(feature.about) if feature.family == "attribute" else shorten(feature.label)
    write = _FORMATS.get(feature.unit, amount)

    def state(value: str | float | None) -> str:
        if value is None:
            return f"{name} is not given"
        if isinstance(value, str):
            flag = {"true": "yes", "false": "no"}.get(value.lower())
            return f"{name}: {flag or shorten(value)}"
        if feature.unit == "flag":
            return name if value else f"Not met: {name}"
        if not any(feature.says):
            return f"{name}: {write(value)}"
        special = feature.says[int(value)] if value in (0, 1) else ""
        return special or feature.says[2].format(write(value))

    return state
