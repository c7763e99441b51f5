"""The order and pace of a subject's campaigns.

A campaign is an activity type with its asset, or with its day if it has none. It enters the
sequence once, when first touched, however many colleagues take part.
"""

import numpy as np
import polars as pl

from lead_assets.features.activity_types import CATEGORY_LABELS
from lead_assets.features.families.activity import category_topic
from lead_assets.features.log import Log
from lead_assets.features.plan import describe
from lead_assets.features.snapshots import Columns, Snapshots, ratio
from lead_assets.features.windows import DAY
from lead_assets.schema import TEXT

# Gaps and head counts for each type, beyond those for each category, only for the commonest.
TYPES_IN_DETAIL = 3
LAST_CAMPAIGNS = ("Last campaign", "Second-last campaign", "Third-last campaign")
LAST_CAMPAIGN, PACE = "last campaign", "pace"

_CAMPAIGN = (
    "subject",
    "type",
    "asset",
    pl.when(pl.col("asset").is_null()).then(pl.col("occurred_at").dt.date()).alias("day"),
)


def sequence_features(snapshots: Snapshots) -> Columns:
    if not snapshots.vocabulary.types:
        return
    events = snapshots.events
    steps = events.only(pl.col("pooled") & _first_of(*_CAMPAIGN))
    campaigns = steps.count()
    types = steps.count(_first_of("subject", "type"))
    says = ("", "Only one campaign or activity so far", "{} campaigns and activities so far")
    yield describe("sequence", "breadth", "Campaigns", says=says), snapshots.if_logged(campaigns)
    yield describe("sequence", "breadth", "Kinds of activity"), snapshots.if_logged(types)

    last = steps.latest()
    for back, label in enumerate(LAST_CAMPAIGNS):
        kinds = steps.rows.select(_earlier("type", back)).to_series()
        yield (
            describe("sequence", LAST_CAMPAIGN, label, categorical=True),
            kinds.gather(last).cast(TEXT),
        )

    yield from _gaps(snapshots, steps)
    yield from _ordered_pairs(snapshots, steps)
    if snapshots.grain == "account":
        yield from _head_counts(snapshots, steps, campaigns)


def _first_of(*columns: str | pl.Expr) -> pl.Expr:
    return pl.struct(columns).is_first_distinct()


def _earlier(column: str, back: int = 1) -> pl.Expr:
    same_subject = pl.col("subject").shift(back) == pl.col("subject")
    return pl.when(same_subject).then(pl.col(column).shift(back))


def _groupings(snapshots: Snapshots) -> list[tuple[str, dict[str, str]]]:
    """The columns to split campaigns by, each with its values and their labels."""
    vocabulary = snapshots.vocabulary
    return [
        ("category", {name: CATEGORY_LABELS[name] for name in vocabulary.categories}),
        ("type", {kind.name: f"“{kind.name}”" for kind in vocabulary.types[:TYPES_IN_DETAIL]}),
    ]


def _gaps(snapshots: Snapshots, steps: Log) -> Columns:
    gap = (pl.col("occurred_at") - _earlier("occurred_at")).dt.total_seconds() / DAY
    mean = ratio(steps.total(gap), steps.count(gap.is_not_null()))
    label, says = "Average days between campaigns", ("", "", "Touches are {} apart, on average")
    yield describe("sequence", PACE, label, unit="days", says=says), mean
    gaps = steps.array(gap)
    for column, labels in _groupings(snapshots):
        for side, of in (("before", pl.col(column)), ("after", _earlier(column))):
            streams = np.where(np.isnan(gaps), -1, steps.streams(of, list(labels)))
            totals = steps.windows.total(streams, len(labels), gaps)
            means = ratio(totals, steps.windows.count(streams, len(labels)))
            for label, values in zip(labels.values(), means, strict=True):
                yield (
                    describe("sequence", PACE, f"Average days {side} each {label}", unit="days"),
                    values,
                )


def _ordered_pairs(snapshots: Snapshots, steps: Log) -> Columns:
    """How often one category came before another, with anything allowed between them."""
    categories = [name for name in snapshots.vocabulary.categories if name != "negative"]
    streams = steps.streams(pl.col("category"), categories)
    subjects = steps.rows["subject"].to_numpy()
    first_step = np.searchsorted(subjects, subjects)
    for index, first in enumerate(categories):
        running = np.cumsum(streams == index) - (streams == index)
        pairs = steps.windows.total(streams, len(categories), running - running[first_step])
        for second, values in zip(categories, pairs, strict=True):
            if second != first:
                label = f"Times one {CATEGORY_LABELS[second]} followed one {CATEGORY_LABELS[first]}"
                yield (
                    describe("sequence", category_topic(second), label),
                    snapshots.if_logged(values),
                )


def _head_counts(snapshots: Snapshots, steps: Log, campaigns: np.ndarray) -> Columns:
    events = snapshots.events
    joins_in = pl.col("pooled") & _first_of(*_CAMPAIGN, "person_id")
    heads = events.only(joins_in)
    topic = "people per campaign"
    says = ("", "Each campaign reached only one person", "{} people per campaign, on average")
    yield (
        describe("sequence", topic, "People per campaign", says=says),
        ratio(heads.count(), campaigns),
    )
    for column, labels in _groupings(snapshots):
        people, held = (
            log.windows.count(log.streams(pl.col(column), list(labels)), len(labels))
            for log in (heads, steps)
        )
        for label, values in zip(labels.values(), ratio(people, held), strict=True):
            yield describe("sequence", topic, f"People per {label}"), values

    touches = events.count(pl.col("pooled"))
    people = snapshots.members.count()
    yield describe("rate", "breadth", "Touches per person"), ratio(touches, people)
    for attribute in snapshots.vocabulary.attributes:
        if (attribute.column, attribute.kind) == ("employees", "number"):
            employees = snapshots.attribute(attribute).to_numpy()
            yield describe("rate", "breadth", "Campaigns per employee"), ratio(campaigns, employees)
            yield describe("rate", "breadth", "Touches per employee"), ratio(touches, employees)
