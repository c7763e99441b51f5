"""The feature matrix: of past snapshots to learn from, and of the present one to score."""

from collections.abc import Callable, Sequence

import numpy as np
import polars as pl

from lead_assets.features.candidates import Candidates
from lead_assets.features.families import activity, colleagues, profile, rules, sequence
from lead_assets.features.horizon import Horizon
from lead_assets.features.plan import Feature, FeaturePlan, Grain, Vocabulary
from lead_assets.features.shards import Shards
from lead_assets.features.snapshots import SUBJECT_COLUMN, Columns, Snapshots
from lead_assets.features.timelines import Timelines
from lead_assets.features.training_set import PRESENT_ROWS, TrainingSet
from lead_assets.parallel import side_by_side

Families = Sequence[Callable[[Snapshots], Columns]]
FAMILIES: Families = (
    profile.attribute_features,
    profile.age_features,
    activity.type_features,
    activity.engagement_features,
    activity.rate_features,
    activity.value_features,
    activity.asset_features,
    sequence.sequence_features,
    colleagues.colleague_features,
    colleagues.deal_features,
    rules.rule_features,
)

_FROM_RECORDS = (profile.attribute_features, profile.age_features, colleagues.deal_features)
EVENT_FAMILIES: Families = [family for family in FAMILIES if family not in _FROM_RECORDS]
# Models square their inputs, and that must still fit in 32 bits.
_LARGEST = 1e18
# About this many events and people are worked on at a time, which bounds the memory.
SHARD_ROWS = 250_000


def build_training_set(
    timelines: Timelines,
    grain: Grain,
    labels: pl.DataFrame,
    horizon: Horizon,
    candidates: Candidates,
) -> TrainingSet:
    events, vocabulary = timelines.events, candidates.vocabulary
    # No snapshot sees the events after the last one, and a flat table's teach nothing.
    seen = 0
    if timelines.kind == "funnel" and labels.height:
        seen = events["occurred_at"].search_sorted(labels["snapshot_at"].sort()[-1])
    taught = timelines.model_copy(update={"events": events.head(seen)})
    features, columns = compute_features(taught, grain, vocabulary, labels)
    return TrainingSet(
        rows=labels.hstack(columns),
        plan=FeaturePlan(
            grain=grain,
            features=features,
            dropped_columns=dict(candidates.left_out.iter_rows()),
            vocabulary=vocabulary,
        ),
        kind=timelines.kind,
        horizon_days=horizon.days,
        as_of=timelines.as_of,
        notes=candidates.notes,
        mirrors_leads=grain == "account" and not vocabulary.has_colleagues,
    )


def present_features(timelines: Timelines, plan: FeaturePlan) -> pl.DataFrame:
    """One row for each subject that is open at the as-of time."""
    return features_at(timelines, plan, present_rows(timelines, plan.grain))


def present_rows(timelines: Timelines, grain: Grain) -> pl.DataFrame:
    people, is_open = timelines.people, pl.col("status") == "scored"
    taught = pl.col("converted").is_not_null() & (timelines.kind == "flat")
    if grain == "account":
        is_open &= ~(pl.col("status") == "converted").any().over("account_key")
        taught = taught.any().over("history_key")
    rows = (
        people.with_columns(taught=taught)
        .filter(is_open)
        .select("taught", subject_id=SUBJECT_COLUMN[grain], group_id="history_key")
    )
    rows = rows.unique("subject_id", maintain_order=True).with_columns(snapshot_at=timelines.as_of)
    return PRESENT_ROWS.conform(rows)


def features_at(
    timelines: Timelines, plan: FeaturePlan, rows: pl.DataFrame, families: Families = FAMILIES
) -> pl.DataFrame:
    """`rows`, each a subject at a moment, with the plan's features.

    Those outside `families` must be among its columns already, and stay as they are.
    """
    _, columns = compute_features(timelines, plan.grain, plan.vocabulary, rows, families)
    known = rows.to_dict() | {column.name: column for column in columns}
    names = dict.fromkeys([*rows.columns, *(feature.name for feature in plan.features)])
    return pl.DataFrame([known[name] for name in names])


def compute_features(
    timelines: Timelines,
    grain: Grain,
    vocabulary: Vocabulary,
    rows: pl.DataFrame,
    families: Families = FAMILIES,
) -> tuple[list[Feature], list[pl.Series]]:
    """No feature looks outside its account, so a large org is worked through in shards."""
    count = (len(timelines.events) + len(timelines.people)) // SHARD_ROWS + 1
    if count == 1:
        return _compute(Snapshots(timelines, grain, vocabulary, rows), families)
    shards = Shards(timelines, rows["group_id"], count)

    def compute_shard(number: int) -> tuple[list[Feature], list[pl.Series]]:
        theirs = rows[shards.places[number]]
        return _compute(Snapshots(shards.timelines(number), grain, vocabulary, theirs), families)

    results = side_by_side(compute_shard, range(count))
    order = pl.Series(np.argsort(np.concatenate(shards.places)))
    features, parts = results[0][0], [dict(enumerate(columns)) for _, columns in results]
    del results

    def whole_column(place: int) -> pl.Series:
        # Popped, so that each shard's column is freed as the whole one is made.
        return pl.concat([part.pop(place) for part in parts], rechunk=True).gather(order)

    return features, side_by_side(whole_column, range(len(features)))


def _compute(snapshots: Snapshots, families: Families) -> tuple[list[Feature], list[pl.Series]]:
    features, columns = [], []
    for family in families:
        for feature, values in family(snapshots):
            features.append(feature)
            if feature.categorical:
                columns.append(pl.Series(feature.name, values))
            else:
                numbers = np.clip(np.asarray(values), -_LARGEST, _LARGEST).astype(np.float32)
                columns.append(pl.Series(feature.name, numbers, nan_to_null=True))
    return features, columns
