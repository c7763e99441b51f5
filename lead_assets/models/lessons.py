"""Turning a split's training rows into a lesson."""

import numpy as np
import polars as pl

from lead_assets.features.plan import FeaturePlan
from lead_assets.models.model import Lesson


def prepare_lesson(rows: pl.DataFrame, plan: FeaturePlan, thorough: bool) -> Lesson:
    label = rows["label"].to_numpy()
    weight = rows["weight"].to_numpy().copy()
    # Sampled negatives keep their relative weights only. Calibration restores the true rate.
    for side in (label, ~label):
        weight[side] /= np.mean(weight[side])
    varied = [f for f in plan.features if rows[f.name].n_unique() > 1]
    return Lesson(rows, label, weight, plan.features, varied)
