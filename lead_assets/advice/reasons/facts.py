"""Merging features' contributions, so that each fact about a subject is weighed once.

A feature belongs to a topic. Topics that state the same fact about one subject are merged for that
subject: someone whose only activity was two visits to the pricing page gets one reason, not three.
"""

from collections import defaultdict
from functools import partial, reduce
from itertools import permutations

import numpy as np
import polars as pl

from lead_assets.advice.reasons.words import deed
from lead_assets.features.activity_types import BUYER_CATEGORIES
from lead_assets.features.attributes import DERIVED_FROM
from lead_assets.features.families.activity import (
    ENGAGEMENT,
    asset_topic,
    category_topic,
    type_topic,
)
from lead_assets.features.families.sequence import LAST_CAMPAIGN
from lead_assets.features.plan import Feature, FeaturePlan

# After this long without activity, each thing not done is the same fact: they have gone quiet.
QUIET_DAYS = 30
# An asset says more than its type, so it is named even with only this share of the type's effect.
ASSET_SHARE = 0.5


class Facts:
    def __init__(
        self, plan: FeaturePlan, present: pl.DataFrame, contributions: pl.DataFrame
    ) -> None:
        self.plan, self.present, self.contributions = plan, present, contributions
        self.size = len(present)
        self.features: dict[str, list[Feature]] = defaultdict(list)
        self.effects: dict[str, np.ndarray] = defaultdict(partial(np.zeros, self.size, np.float32))
        for feature in plan.features:
            self.features[feature.topic].append(feature)
            self.effects[feature.topic] += contributions[feature.name].to_numpy()
        if ENGAGEMENT in self.features:
            self._merge_into_types()
            self._merge_with_overall_activity()
            self._merge_assets_and_types()
        self.topics = list(self.features)

    def count(self, topic: str, days: int) -> np.ndarray:
        """NaN where the window was not counted."""
        own = self._values([f for f in self.features[topic] if f.window_days == days])
        return own + sum(np.nan_to_num(self.count(part, days)) for part in self._left_out_of(topic))

    def days_since(self, topic: str) -> np.ndarray:
        own = self._values([f for f in self.features[topic] if f.family == "recency"])
        return reduce(np.fmin, map(self.days_since, self._left_out_of(topic)), own)

    def is_absent(self, topic: str) -> np.ndarray:
        """Nothing of this kind has happened."""
        return np.isnan(self.days_since(topic)) & ~(self.count(topic, 365) > 0)

    def is_counted(self, topic: str) -> bool:
        return any(feature.unit == "times" for feature in self.features[topic])

    def strength(self, topic: str) -> np.ndarray:
        """How far a topic moves each score, or 0 where it would tell a salesperson nothing."""
        effect = self.effects[topic]
        if not effect.any():
            return effect
        if self.is_counted(topic):  # what never happened is no reason to call
            sayable = ~self.is_absent(topic) | (effect < 0)
        else:
            sayable = np.any([self.can_state(f, effect) for f in self.features[topic]], axis=0)
        return np.abs(effect) * sayable

    def can_state(self, feature: Feature, effect: np.ndarray) -> np.ndarray:
        if feature.family in ("attribute", "rule"):
            # A blank is no reason to call, and only a column of the drop can have been left blank.
            worth_noting = (effect < 0) & (feature.about not in DERIVED_FROM)
            return self.present[feature.name].is_not_null().to_numpy() | worth_noting
        if feature.family != "value" and not any(feature.says):
            return np.zeros(self.size, bool)
        values = self.present[feature.name].to_numpy()
        is_none = (values == 0) & (feature.unit in ("number", "share"))
        return np.where(is_none, bool(feature.says[0]) & (effect < 0), ~np.isnan(values))

    def _left_out_of(self, topic: str) -> list[str]:
        """The model's totals omit types with a short history. A true sentence cannot."""
        types = self.plan.vocabulary.types if topic == ENGAGEMENT else []
        return [type_topic(k.name) for k in types if k.kept_from and k.category in BUYER_CATEGORIES]

    def _values(self, features: list[Feature]) -> np.ndarray:
        if not features:
            return np.full(self.size, np.nan, np.float32)
        return self.present[features[0].name].to_numpy()

    def _move(self, source: str, target: str, where: np.ndarray) -> None:
        moved = self.effects[source] * where
        self.effects[source] -= moved
        self.effects[target] += moved

    def _merge_into_types(self) -> None:
        """The last campaign, and the latest of a category, are each some type's latest event."""
        vocabulary = self.plan.vocabulary
        since = {kind.name: self.days_since(type_topic(kind.name)) for kind in vocabulary.types}
        last = self.present[self.features[LAST_CAMPAIGN][0].name]
        positions = last.cast(pl.Enum(list(since)), strict=False).to_physical().to_numpy()
        latest = {name: self.days_since(category_topic(name)) for name in vocabulary.categories}
        alike = defaultdict(list)
        for position, kind in enumerate(vocabulary.types):
            topic = type_topic(kind.name)
            self._move(LAST_CAMPAIGN, topic, positions == position)
            self._move(
                category_topic(kind.category), topic, since[kind.name] == latest[kind.category]
            )
            alike[deed(kind.name)].append(kind.name)
        # Two systems may each log what reads as the same deed.
        for names in alike.values():
            for older, newer in permutations(names, 2):
                is_newer = np.nan_to_num(since[older], nan=np.inf) >= since[newer]
                self._move(type_topic(older), type_topic(newer), is_newer)

    def _merge_with_overall_activity(self) -> None:
        vocabulary = self.plan.vocabulary
        types = [type_topic(k.name) for k in vocabulary.types if k.category in BUYER_CATEGORIES]
        categories = [category_topic(c) for c in vocabulary.categories if c in BUYER_CATEGORIES]
        idle, monthly = self.days_since(ENGAGEMENT), self.count(ENGAGEMENT, 30)
        quiet = ~(idle < QUIET_DAYS)
        for topic in (*types, *categories, *map(asset_topic, vocabulary.assets)):
            self._move(
                topic, ENGAGEMENT, quiet & ((self.effects[topic] < 0) | self.is_absent(topic))
            )
        # Name the type that is most of the recent activity, or that earns a quiet subject credit.
        for topic in types:
            credited = (self.effects[ENGAGEMENT] > 0) & (self.days_since(topic) == idle)
            self._move(
                ENGAGEMENT, topic, np.where(quiet, credited, 2 * self.count(topic, 30) > monthly)
            )

    def _merge_assets_and_types(self) -> None:
        """A visit to the pricing page is also a visit. The asset is named if it is the point."""
        for name, kind in self.plan.vocabulary.assets.items():
            asset, whole = asset_topic(name), type_topic(kind or "")
            if whole not in self.features:
                continue
            touched = ~self.is_absent(asset)
            as_recent = (self.count(asset, 30) > 0) | (self.count(whole, 30) == 0)
            weighty = np.abs(self.effects[asset]) >= ASSET_SHARE * np.abs(self.effects[whole])
            is_all = self.count(asset, 365) == self.count(whole, 365)
            named = touched & (is_all | (as_recent & weighty))
            self._move(whole, asset, named)
            self._move(asset, whole, ~named & (touched | self.is_absent(whole)))
