"""Small simulated training sets whose true chances are known."""

from datetime import datetime, timedelta

import numpy as np
import polars as pl

from lead_assets.features.plan import Feature, FeaturePlan
from lead_assets.features.training_set import TRAINING_ROWS, TrainingSet

START = datetime(2024, 1, 1)
HORIZON_DAYS = 30


def feature(name, family="attribute", **more):
    return Feature(name=name, label=name.capitalize(), family=family, topic=name, **more)


FEATURES = [
    feature("size"),
    feature("source", categorical=True),
    feature("age", "age"),
    feature("visits", "count"),
    feature("clicks", "decay", points=5),
    feature("webinar", "asset"),
    feature("director", "rule", points=10),
]


def snapshots(count=1500, months=12, level=-2.0, signal=1.0, seed=0):
    """Rows with the features above, and `chance`, from which `label` is drawn."""
    random = np.random.default_rng(seed)
    size = np.where(random.random(count) < 0.2, np.nan, random.normal(size=count))
    source = random.choice(["web", "fair", "list", ""], count)
    visits = random.poisson(1, count)
    effect = np.nan_to_num(size, nan=-1) + (source == "fair") + 0.6 * (visits - 1)
    chance = 1 / (1 + np.exp(-level - signal * effect))
    label = random.random(count) < chance
    rows = pl.DataFrame(
        {
            "subject_id": [f"lead {seed} {n}" for n in range(count)],
            "group_id": [f"account {n // 3}" for n in range(count)],
            "snapshot_at": [START + timedelta(30 * (n % months)) for n in range(count)],
            "label": label,
            "days_to_convert": np.where(label, (1 - chance) * HORIZON_DAYS, np.nan),
            "weight": 1.0,
            "chance": chance,
            "size": size,
            "source": [text or None for text in source.tolist()],
            "age": random.exponential(60, count),
            "visits": visits,
            "clicks": visits * random.random(count),
            "webinar": random.random(count) < 0.1,
            "director": random.random(count) < 0.3,
        },
        nan_to_null=True,
    )
    numeric = [f.name for f in FEATURES if not f.categorical]
    return TRAINING_ROWS.conform(rows.with_columns(pl.col(numeric).cast(pl.Float32)))


def training_set(rows, features=FEATURES, flat=False):
    return TrainingSet(
        rows=rows,
        plan=FeaturePlan(grain="lead", features=features, dropped_columns={}),
        kind="flat" if flat else "funnel",
        horizon_days=None if flat else HORIZON_DAYS,
        as_of=datetime(2025, 2, 1),
        notes=[],
    )
