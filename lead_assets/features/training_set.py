"""What the features stage hands to the models."""

from datetime import datetime
from typing import Literal

import polars as pl

from lead_assets.features.plan import FeaturePlan
from lead_assets.records import Record
from lead_assets.schema import FLAG, NUMBER, TEXT, TIME, Schema

_SNAPSHOT = {
    "subject_id": (TEXT, "A person's id or an account's key"),
    "group_id": (TEXT, "Their account, so that colleagues stay in one fold"),
    "snapshot_at": (TIME, "Features see only what happened before this"),
}

# A row's features follow these columns: Float32 (blank if unknown), or text if categorical.
TRAINING_ROWS = Schema(
    {
        **_SNAPSHOT,
        "label": (FLAG, "Converted within the horizon"),
        "days_to_convert": (NUMBER, "From the snapshot; blank unless the label is true"),
        "weight": (NUMBER, "How many snapshots this sampled one stands for"),
        "crm_score": (NUMBER, "The company's own score: a rival, never a feature"),
    },
    key=("subject_id", "snapshot_at"),
)

PRESENT_ROWS = Schema(
    {**_SNAPSHOT, "taught": (FLAG, "A flat table's row that trained the model")},
    key=("subject_id",),
)


class TrainingSet(Record):
    rows: pl.DataFrame
    plan: FeaturePlan
    kind: Literal["funnel", "flat"]
    """A flat table has one undated snapshot of each subject, in the order of its file."""
    horizon_days: int | None
    """None for a flat table."""
    as_of: datetime
    notes: list[str]
    mirrors_leads: bool = False
    """Accounts have nothing to teach beyond their leads, so there are no rows to train on.

    An account's score is then made from its members' scores.
    """
