"""Which snapshots teach, and what happened after each."""

from datetime import datetime, timedelta

import numpy as np
import polars as pl

from lead_assets.features.horizon import Horizon
from lead_assets.features.log import Log, Viewpoints
from lead_assets.features.plan import Grain
from lead_assets.features.snapshots import SUBJECT_COLUMN
from lead_assets.features.timelines import Timelines
from lead_assets.features.training_set import TRAINING_ROWS
from lead_assets.features.windows import DAY, seconds

LABELS = TRAINING_ROWS

# About this many moments cover the history. More only repeat what their neighbours show.
MOMENTS = 60
# A converter is seen about this often in the horizon before converting, however long the history.
MOMENTS_IN_HORIZON = 4
# Past these sizes a model gains little, while the tournament's time keeps growing.
MAX_POSITIVES = 6_000
MAX_NEGATIVES = 18_000
MAX_FLAT_ROWS_OF_EACH_OUTCOME = 50_000
# What is learned follows the number of converters, so a small org needs fewer rows still.
POSITIVES_PER_CONVERTER = 6
NEGATIVES_PER_CONVERTER = 40
MIN_POSITIVES = 1_000
MIN_NEGATIVES = 5_000

# With fewer shared accounts than this share, the account grain would repeat the lead grain.
MIN_SHARED_ACCOUNTS = 0.02


def build_labels(timelines: Timelines, grain: Grain, horizon: Horizon) -> pl.DataFrame:
    if grain == "account" and accounts_mirror_leads(timelines):
        return LABELS.empty()
    subjects = _subjects(timelines, grain)
    if horizon.days is None:
        return LABELS.conform(_flat_labels(subjects, timelines.as_of))
    rows = _funnel_labels(subjects, horizon.days, timelines)
    if grain == "account":
        rows = rows.filter(_has_open_member(timelines.leads, rows))
    return LABELS.conform(rows)


def accounts_mirror_leads(timelines: Timelines) -> bool:
    sizes = timelines.people["history_key"].unique_counts()
    shared = (sizes > 1).sum() >= max(MIN_SHARED_ACCOUNTS * len(sizes), 1)
    return not (shared or timelines.events["person_id"].has_nulls())


def _subjects(timelines: Timelines, grain: Grain) -> pl.DataFrame:
    """Each subject's life. An account converts with its first member, and ends with its last."""
    converted, dated = pl.col("converted"), pl.col("converted_at").is_not_null()
    return timelines.leads.group_by(subject_id=SUBJECT_COLUMN[grain], maintain_order=True).agg(
        pl.col("converted_at").min(),
        pl.col("crm_score").max(),
        group_id=pl.col("history_key").first(),
        created_at=pl.col("created_at").min(),
        disqualified_at=pl.when(~pl.col("disqualified_at").has_nulls()).then(
            pl.col("disqualified_at").max()
        ),
        label=pl.when(dated).then(True).otherwise(converted).max(),
        # Known to have ended, but not when: no moment of theirs can be labelled.
        undated=(converted & ~dated).any(),
    )


def _flat_labels(subjects: pl.DataFrame, as_of: datetime) -> pl.DataFrame:
    known = subjects.drop_nulls("label").with_row_index()
    parts = []
    for outcome in known.partition_by("label") or [known]:
        picks, weight = _spread_sample(len(outcome), MAX_FLAT_ROWS_OF_EACH_OUTCOME)
        parts.append(outcome[picks].with_columns(weight=weight))
    return (
        pl.concat(parts)
        .sort("index")
        .select("subject_id", "group_id", "label", "weight", "crm_score", snapshot_at=as_of)
    )


def _funnel_labels(subjects: pl.DataFrame, horizon_days: int, timelines: Timelines) -> pl.DataFrame:
    subjects = subjects.filter(~pl.col("undated"))
    moments = _moments(timelines, horizon_days)
    grid = seconds(moments)

    def moments_up_to(column: str, days_before: int = 0) -> np.ndarray:
        times = subjects[column]
        found = np.searchsorted(grid, seconds(times) - days_before * DAY, side="right")
        return found if column == "created_at" else np.where(times.is_null(), len(grid), found)

    # A subject is open over one run of moments. Its end, if near a conversion, is positive.
    first = moments_up_to("created_at")
    end = np.maximum(first, np.minimum(*map(moments_up_to, ("converted_at", "disqualified_at"))))
    turn = np.clip(moments_up_to("converted_at", horizon_days), first, end)
    converters = int((end > turn).sum())
    negatives = min(max(NEGATIVES_PER_CONVERTER * converters, MIN_NEGATIVES), MAX_NEGATIVES)
    positives = min(max(POSITIVES_PER_CONVERTER * converters, MIN_POSITIVES), MAX_POSITIVES)

    parts = []
    for label, starts, stops, limit in (
        (False, first, turn, negatives),
        (True, turn, end, positives),
    ):
        ends = np.cumsum(stops - starts)
        picks, weight = _spread_sample(int((stops - starts).sum()), limit)
        owners = np.searchsorted(ends, picks, side="right")
        taken_at = moments.gather(stops[owners] - (ends[owners] - picks))
        parts.append(
            subjects[owners].with_columns(snapshot_at=taken_at, label=label, weight=weight)
        )
    wait = (pl.col("converted_at") - pl.col("snapshot_at")) / timedelta(days=1)
    return (
        pl.concat(parts)
        .with_columns(days_to_convert=pl.when("label").then(wait))
        .select(*LABELS.types)
        .sort("snapshot_at", "subject_id")
    )


def _moments(timelines: Timelines, horizon_days: int) -> pl.Series:
    """Evenly spaced midnights, back from the last one whose whole horizon was observed."""
    last = timelines.outcomes_until - timedelta(days=horizon_days)
    span = (last - timelines.starts_at).days
    step = max(1, min(round(span / MOMENTS), horizon_days // MOMENTS_IN_HORIZON))
    moments = [last - timedelta(days=back) for back in range(0, span + 1, step)]
    return pl.Series(moments[::-1], dtype=LABELS.types["snapshot_at"])


def _spread_sample(total: int, limit: int) -> tuple[np.ndarray, float]:
    """One random position from each of `limit` equal stretches, and how many each stands for."""
    if total <= limit:
        return np.arange(total), 1.0
    edges = np.arange(limit + 1) * total // limit
    return np.random.default_rng(0).integers(edges[:-1], edges[1:]), total / limit


def _has_open_member(people: pl.DataFrame, rows: pl.DataFrame) -> np.ndarray:
    """False between the disqualification of all of an account's people and a newcomer's arrival."""

    viewpoints = Viewpoints.of(rows["subject_id"], rows["snapshot_at"])
    arrived = Log.of(people, "history_key", "created_at", viewpoints)
    lost = Log.of(
        people.drop_nulls("disqualified_at"), "history_key", "disqualified_at", viewpoints
    )
    return arrived.count() > lost.count()
