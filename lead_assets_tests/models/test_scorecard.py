import re

import numpy as np
import polars as pl
import pytest

from lead_assets.models.entrants.scorecard import FACTOR, OFFSET, Scorecard
from lead_assets.models.lessons import Lesson
from lead_assets.models.model import Unfit
from lead_assets_tests.models.simulated import FEATURES, snapshots


def card_of(rows):
    return Scorecard.fit(Lesson.prepare(rows, FEATURES), {})


def applies(text, value):
    """Reads a bin as an admin would."""
    if value is None or text == "blank":
        return value is None and text == "blank"
    if isinstance(value, str):
        return text in (f"is {value}", "anything else")
    if value == 0 or text == "exactly 0":
        return value == 0 and text == "exactly 0"
    ends = {word: float(end) for word, end in re.findall(r"(above|up to) ([-\d.]+)", text)}
    return ends.get("above", -np.inf) < value <= ends.get("up to", np.inf)


def test_every_lead_s_points_equal_the_printed_card():
    # Values of one decimal fall exactly on the cuts, and zeros sit beside blanks.
    rows = snapshots().with_columns(pl.col("size", "age", "clicks").cast(float).round(1))
    card = card_of(rows)
    table = card.points_table().partition_by("feature")
    present = rows.head(300).with_columns(pl.col("source").replace("list", "never seen"))
    typed_in = [
        sum(
            next(points for name, text, points in bins if applies(text, row[name]))
            for bins in (line.select("feature", "bin", "points").rows() for line in table)
        )
        for row in present.iter_rows(named=True)
    ]
    assert len(table) >= 3
    assert card.predict(present).tolist() == typed_in


def test_600_points_are_odds_of_two_to_one_at_the_true_rate():
    assert (round(FACTOR, 2), round(OFFSET)) == (28.85, 580)
    rows = snapshots().with_columns(weight=pl.when("label").then(1.0).otherwise(10.0))
    chance = 1 / (1 + np.exp((OFFSET - card_of(rows).predict(rows)) / FACTOR))
    assert chance @ rows["weight"].to_numpy() == pytest.approx(rows["label"].sum(), rel=0.15)


def test_a_bin_with_one_outcome_has_a_finite_weight_and_a_strong_feature_stays():
    sure = (
        pl.when(pl.col("label") & (pl.col("visits") > 0)).then(pl.lit("sure")).otherwise("source")
    )
    table = card_of(snapshots().with_columns(source=sure)).points_table()
    line = table.row(by_predicate=pl.col("bin") == "is sure", named=True)
    assert 2 < line["woe"] < 8
    assert line["information_value"] > 0.5


def test_a_card_has_no_more_features_than_its_rows_support():
    assert len(card_of(snapshots(210, level=-1)).lines) == 2
    with pytest.raises(Unfit, match="100 rows"):
        card_of(snapshots(140, level=-1))
