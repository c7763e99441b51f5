"""How much a subject did and how lately: counts, recency, decay, trend, rates and values."""

import re

import numpy as np
import polars as pl

from lead_assets.crm.headers import words_of
from lead_assets.features.activity_types import BUYER_CATEGORIES, CATEGORY_LABELS
from lead_assets.features.log import FIRST_ROW
from lead_assets.features.plan import ActivityType, Feature, describe
from lead_assets.features.snapshots import Columns, Snapshots, ratio

WINDOWS = {1: "day", 7: "7 days", 30: "30 days", 365: "year"}
# Rarer types are too sparse for short windows to say more than their recency does.
TYPES_WITH_SHORT_WINDOWS = 8
LONG_WINDOWS = (30, 365)
# A click today is worth five from nine months ago.
SLOW_HALF_LIFE_DAYS = 116
FAST_HALF_LIFE_DAYS = 14
VALUE_HALF_LIFE_DAYS = 30

ENGAGEMENT = "engagement"


def type_topic(name: str) -> str:
    return f"type:{name}"


def category_topic(name: str) -> str:
    return f"category:{name}"


def asset_topic(name: str) -> str:
    return f"asset:{name}"


def count_of(topic: str, about: str, days: int) -> Feature:
    label = f"{about} in the last {WINDOWS[days]}"
    return describe("count", topic, label, unit="times", about=about, window_days=days)


def recency_of(topic: str, about: str) -> Feature:
    return describe("recency", topic, f"Days since last {about}", unit="days_ago", about=about)


def type_features(snapshots: Snapshots) -> Columns:
    types, events = snapshots.vocabulary.types, snapshots.events
    if not types:
        return
    names = [kind.name for kind in types]
    streams, size = events.streams(pl.col("type"), names), len(types)
    for days in WINDOWS:
        counted = size if days in LONG_WINDOWS else min(size, TYPES_WITH_SHORT_WINDOWS)
        counts = events.windows.count(np.where(streams < counted, streams, -1), counted, days)
        for kind, values in zip(types, counts, strict=False):
            feature = count_of(type_topic(kind.name), kind.name, days)
            yield feature, snapshots.if_logged(values, kind.kept_from, days)
    recency = events.windows.days_since(streams, size)
    decayed = events.windows.total(streams, size, half_life_days=SLOW_HALF_LIFE_DAYS)
    for kind, since, faded in zip(types, recency, decayed, strict=True):
        topic, label = type_topic(kind.name), f"{kind.name}, weighted to recent months"
        yield recency_of(topic, kind.name), since
        feature = describe("decay", topic, label, points=kind.points, about=kind.name)
        yield feature, snapshots.if_logged(faded, kind.kept_from)
    unlisted = events.total(
        pl.when(~pl.col("type").is_in(names)).then("points"), SLOW_HALF_LIFE_DAYS
    )
    label = "Points for rarer activities, weighted to recent months"
    yield describe("decay", ENGAGEMENT, label, points=1), snapshots.if_logged(unlisted)


def engagement_features(snapshots: Snapshots) -> Columns:
    """All of the buyer's own actions together, and each category. Our touches stay apart."""
    vocabulary = snapshots.vocabulary
    if not vocabulary.types:
        return
    events, actions = snapshots.events, snapshots.actions
    counts = {days: snapshots.if_logged(actions.count(days=days)) for days in WINDOWS}
    for days, values in counts.items():
        yield count_of(ENGAGEMENT, "activity", days), values
    yield recency_of(ENGAGEMENT, "activity"), actions.days_since()

    points = pl.col("points")
    fast, slow = (
        actions.total(points, days) for days in (FAST_HALF_LIFE_DAYS, SLOW_HALF_LIFE_DAYS)
    )
    for period, values in (("weeks", fast), ("months", slow)):
        label = f"Activity points, weighted to recent {period}"
        yield describe("decay", ENGAGEMENT, label), snapshots.if_logged(values)
    yield (
        describe("trend", ENGAGEMENT, "Recent weeks' share of activity", unit="share"),
        ratio(fast, slow),
    )
    change = 2 * counts[30] - actions.count(days=60)
    yield describe("trend", ENGAGEMENT, "Change in activity on the 30 days before"), change

    day = pl.col("occurred_at").dt.date()
    active_days = actions.count(FIRST_ROW | (day != day.shift()))
    yield describe("count", ENGAGEMENT, "Days with activity"), snapshots.if_logged(active_days)
    pace = ratio(actions.days_since(FIRST_ROW), active_days)
    yield describe("rate", ENGAGEMENT, "Days for each day with activity", unit="days"), pace

    categories = vocabulary.categories
    streams = events.streams(pl.when("pooled").then("category"), categories)
    recency = events.windows.days_since(streams, len(categories))
    monthly = events.windows.count(streams, len(categories), 30)
    for category, since, count in zip(categories, recency, monthly, strict=True):
        topic, about = category_topic(category), CATEGORY_LABELS[category]
        yield recency_of(topic, about), since
        yield count_of(topic, about, 30), snapshots.if_logged(count)


def rate_features(snapshots: Snapshots) -> Columns:
    """Responses for each message sent, over the last year."""
    types = [kind for kind in snapshots.vocabulary.types if not kind.kept_from]

    def yearly(kinds: list[ActivityType]) -> np.ndarray:
        return snapshots.events.count(pl.col("type").is_in([kind.name for kind in kinds]), 365)

    def named(pattern: str) -> list[ActivityType]:
        return [kind for kind in types if re.search(pattern, words_of(kind.name))]

    sends = named(r"\bsen[dt]\b") or named(r"\bdeliver")
    for verb in ("Open", "Click"):
        if sends and (responses := named(rf"\b{verb.lower()}")):
            says = tuple(
                f"{verb}ed {share} of our messages in the last year"
                for share in ("none", "all", "{}")
            )
            label = f"{verb}s for each message sent"
            feature = describe("rate", "response rate", label, unit="share", says=says)
            yield feature, np.minimum(ratio(yearly(responses), yearly(sends)), 1)


def value_features(snapshots: Snapshots) -> Columns:
    """Sums of the amounts that go with activities."""
    for kind in snapshots.vocabulary.types:
        if not kind.has_values:
            continue
        events, topic = snapshots.events, f"value:{kind.name}"
        amount = pl.when(pl.col("type") == kind.name).then("value")
        total = events.total(amount)
        mean = ratio(total, events.count(amount.is_not_null()))
        faded = events.total(amount, VALUE_HALF_LIFE_DAYS)
        for feature, values in (
            (describe("value", topic, f"Total value of {kind.name}"), total),
            (describe("value", topic, f"Average value of {kind.name}"), mean),
            (describe("decay", topic, f"Value of {kind.name}, weighted to recent weeks"), faded),
        ):
            yield feature, snapshots.if_logged(values, kind.kept_from)


def asset_features(snapshots: Snapshots) -> Columns:
    """The buyer's own actions on each of the commonest campaigns, pages and forms."""
    assets = list(snapshots.vocabulary.assets)
    if not assets:
        return
    events = snapshots.events
    streams = events.streams(
        pl.when(pl.col("category").is_in(BUYER_CATEGORIES)).then("asset"), assets
    )
    starts = {kind.name: kind.kept_from for kind in snapshots.vocabulary.types}
    for days in LONG_WINDOWS:
        for asset, values in zip(
            assets, events.windows.count(streams, len(assets), days), strict=True
        ):
            label = f"Activity on {asset} in the last {WINDOWS[days]}"
            feature = describe(
                "asset", asset_topic(asset), label, unit="times", about=asset, window_days=days
            )
            kept_from = starts.get(snapshots.vocabulary.assets[asset] or "")
            yield feature, snapshots.if_logged(values, kept_from, days)
