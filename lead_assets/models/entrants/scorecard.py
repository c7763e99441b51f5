"""A weight-of-evidence scorecard: whole points for each bin, which a CRM's rules can add up."""

import math
from typing import NamedTuple, Self

import numpy as np
import polars as pl

from lead_assets.features.plan import Feature
from lead_assets.models.binning import CategoryBins, NumberBins, learn_bins
from lead_assets.models.calibration import Calibration
from lead_assets.models.lessons import Lesson
from lead_assets.models.linear import fit_logistic
from lead_assets.models.model import Model, Params, Terms, Unfit
from lead_assets.models.result import POINTS_TABLE
from lead_assets.records import Record

# 600 points stand for odds of 2 to 1, and every 20 more double the odds.
FACTOR = 20 / math.log(2)
OFFSET = 600 - FACTOR * math.log(2)

# There is no upper limit: whether a strong feature leaks is for the leak guard to say.
MIN_INFORMATION_VALUE = 0.02
BASE_ROWS, ROWS_PER_FEATURE = 100, 50
# Someone has to type the card in.
MAX_FEATURES = 12
MAX_CANDIDATES = 40
# Each bin gets this many made-up rows of the rarer outcome, and the other in proportion.
SMOOTHING = 2.0
RIDGE = 3.0


class Line(Record):
    """One feature of the card, with a value for each of its bins."""

    feature: str
    label: str
    bins: NumberBins | CategoryBins
    woe: list[float]
    points: list[int]
    information_value: float
    mean_points: float


class Scorecard(Model):
    explained_by = "scorecard points above or below the average"
    uncalibrated = Calibration(output_unit=FACTOR)

    lines: list[Line]

    @classmethod
    def fit(cls, lesson: Lesson, params: Params) -> Self:
        most = min(MAX_FEATURES, (lesson.rows.height - BASE_ROWS) // ROWS_PER_FEATURE)
        if most < 1:
            raise Unfit(f"It needs {BASE_ROWS} rows, and {ROWS_PER_FEATURE} for each feature.")
        numeric = [f for f in lesson.selected if not f.categorical][:MAX_CANDIDATES]
        weighed = [_weigh(f, lesson) for f in lesson.selected if f.categorical or f in numeric]
        kept = [each for each in weighed if each.information_value >= MIN_INFORMATION_VALUE]
        while True:
            if not kept:
                raise Unfit(f"No feature has an information value of {MIN_INFORMATION_VALUE}.")
            matrix = np.column_stack([each.woe[each.places] for each in kept])
            betas, alpha = fit_logistic(matrix, lesson, RIDGE)
            # A negative coefficient would give a feature's best bin its fewest points.
            strongest = np.argsort(-betas * matrix.std(axis=0), kind="stable")[:most]
            if len(kept) <= most and (betas > 0).all():
                break
            kept = [kept[place] for place in strongest if betas[place] > 0]

        # The lesson's weights hide the true odds, which the points must state.
        true_weight = lesson.true_weight
        alpha += math.log(true_weight[lesson.label].mean() / true_weight[~lesson.label].mean())
        lines = []
        for each, beta in zip(kept, betas, strict=True):
            points = np.rint(beta * each.woe * FACTOR + (alpha * FACTOR + OFFSET) / len(kept))
            line = Line(
                feature=each.feature.name,
                label=each.feature.label,
                bins=each.bins,
                woe=each.woe.tolist(),
                points=points.tolist(),
                information_value=each.information_value,
                mean_points=np.average(points[each.places], weights=true_weight),
            )
            lines.append(line)
        return cls(lines=lines)

    def predict(self, rows: pl.DataFrame) -> np.ndarray:
        return self._points(rows).sum(axis=1, dtype=float)

    def terms(self, rows: pl.DataFrame) -> Terms:
        means = np.array([line.mean_points for line in self.lines])
        return Terms(means.sum(), self._points(rows) - means, [line.feature for line in self.lines])

    def points_table(self) -> pl.DataFrame:
        tables = [
            pl.DataFrame(
                line.model_dump(exclude={"bins", "mean_points"}) | {"bin": line.bins.names()}
            )
            for line in self.lines
        ]
        return POINTS_TABLE.conform(pl.concat(tables))

    def _points(self, rows: pl.DataFrame) -> np.ndarray:
        return np.column_stack(
            [np.take(line.points, line.bins.places(rows[line.feature])) for line in self.lines]
        )


class _Weighed(NamedTuple):
    feature: Feature
    bins: NumberBins | CategoryBins
    places: np.ndarray
    woe: np.ndarray
    information_value: float


def _weigh(feature: Feature, lesson: Lesson) -> _Weighed:
    bins = learn_bins(feature, lesson)
    places = bins.places(lesson.rows[feature.name])
    label = lesson.label
    won, lost = (
        np.bincount(places, lesson.weight * side, len(bins.names())) / side.sum()
        for side in (label, ~label)
    )
    made_up = SMOOTHING / lesson.evidence
    woe = np.log((won + made_up) / (lost + made_up))
    return _Weighed(feature, bins, places, woe, float((won - lost) @ woe))
