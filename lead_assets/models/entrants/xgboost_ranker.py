"""XGBoost taught to put, within each month, those who convert sooner first."""

import numpy as np
import polars as pl

from lead_assets.features.plan import Feature
from lead_assets.models.entrants.xgboost_counts import XGBoostCounts
from lead_assets.models.lessons import Lesson
from lead_assets.models.model import Params, Unfit

# Converters are graded by how soon they converted, in this many equal groups.
GRADES = 4


class XGBoostRanker(XGBoostCounts):
    @classmethod
    def features(cls, lesson: Lesson) -> list[Feature]:
        if lesson.rows["days_to_convert"].is_null().all():
            raise Unfit("It needs the dates of the conversions.")
        return lesson.selected

    @classmethod
    def task(cls, matrix: np.ndarray, lesson: Lesson) -> tuple[Params, Params]:
        days = pl.col("days_to_convert")
        grade, month = lesson.rows.select(
            (days.rank(descending=True) * GRADES / days.count()).ceil().fill_null(0),
            pl.col("snapshot_at").dt.truncate("1mo").rank("dense"),
        )
        order = np.argsort(month.to_numpy(), kind="stable")
        objective = {
            "objective": "rank:pairwise",
            "lambdarank_pair_method": "mean",
            "lambdarank_num_pair_per_sample": 1,
            "lambdarank_normalization": False,
            "lambdarank_score_normalization": False,
        }
        data = {"data": matrix, "label": grade.to_numpy(), "qid": month.to_numpy()}
        return objective, {name: values[order] for name, values in data.items()}
