"""What a tournament leaves behind. Reading it imports no model library."""

from datetime import datetime

import polars as pl

from lead_assets.features.plan import FeaturePlan
from lead_assets.models.calibration import Calibration, ScoreScale
from lead_assets.records import Record
from lead_assets.schema import COUNT, FLAG, NUMBER, TEXT, Schema

MEASURES = {
    "auc": "The chance that a converter outranks a non-converter",
    "average_precision": "Precision, averaged over the converters",
    "brier": "Mean squared error of the probabilities; lower is better",
    "top_decile_lift": "The top tenth's conversion rate over everyone's",
    "lift_index": "Converters' shares by decile, weighted 1.0, 0.9, … 0.1",
}

LEADERBOARD = Schema(
    {
        "entrant": (TEXT, "Its name, as `model:` takes it"),
        "champion": (FLAG, "It supplies the scores"),
        "status": (
            TEXT,
            "`ranked`, `untested`, `unfit`, `failed` or `comparison`",
        ),
        "reason": (TEXT, "Why it has no figures, or why it is the champion"),
        **{
            name + suffix: (NUMBER, text)
            for name, meaning in MEASURES.items()
            for suffix, text in {
                "": meaning,
                "_low": "The lower end of its 95% interval",
                "_high": "The upper end of its 95% interval",
            }.items()
        },
    },
    key=("entrant",),
)

CUTOFFS = Schema(
    {
        "entrant": (TEXT, "Whose ranking is cut"),
        "share_contacted": (NUMBER, "The share of subjects contacted, best first"),
        "precision": (NUMBER, "The share of those who convert"),
        "precision_low": (NUMBER, "The lower end of its 95% interval"),
        "precision_high": (NUMBER, "The upper end of its 95% interval"),
        "recall": (NUMBER, "The share of all converters reached: the cumulative gain"),
        "recall_low": (NUMBER, "The lower end of its 95% interval"),
        "recall_high": (NUMBER, "The upper end of its 95% interval"),
        "lift": (NUMBER, "Precision over the overall conversion rate"),
    },
    key=("entrant", "share_contacted"),
)

CALIBRATION_CURVE = Schema(
    {
        "predicted": (NUMBER, "The champion's mean probability in a tenth of the held-out rows"),
        "actual": (NUMBER, "The share of them who converted"),
        "rows": (COUNT, "How many rows were judged"),
    }
)

POINTS_TABLE = Schema(
    {
        "feature": (TEXT, "The feature's name"),
        "label": (TEXT, "The feature, in plain words"),
        "bin": (TEXT, "The values that earn these points"),
        "points": (COUNT, "Add one row of each feature to get the total"),
        "woe": (NUMBER, "The bin's weight of evidence"),
        "information_value": (NUMBER, "How much the whole feature tells"),
    }
)


class Part(Record):
    """One fitted model. A champion's output is the weighted mean of its parts' outputs."""

    entrant: str
    state: str
    """The fitted model, as JSON."""
    weight: float = 1.0
    fold: int | None = None
    """In a flat table, the fold that this part never saw."""


class Tournament(Record):
    champion: str
    cold_start: bool
    useful: bool = False
    """The champion ranks held-out rows better than chance, beyond reasonable doubt."""
    plan: FeaturePlan
    horizon_days: int | None
    as_of: datetime
    validation: str
    """Which splits were used, in words."""
    notes: list[str]

    parts: list[Part]
    calibration: Calibration | None
    """None in a cold start."""
    scale: ScoreScale

    leaderboard: pl.DataFrame
    cutoffs: pl.DataFrame = CUTOFFS.empty()
    calibration_curve: pl.DataFrame = CALIBRATION_CURVE.empty()
    points_table: pl.DataFrame = POINTS_TABLE.empty()
