from datetime import timedelta

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lead_assets.models.splits import design_splits
from lead_assets_tests.models.simulated import snapshots, training_set


@pytest.mark.parametrize(
    ("months", "words"), [(12, "Three splits"), (2, "One forward split"), (1, "5 folds")]
)
def test_a_shorter_history_falls_back_and_says_so(months, words):
    design = design_splits(training_set(snapshots(months=months)))
    assert design.description.startswith(words)
    assert bool(design.warnings) == (months < 12)


@settings(max_examples=30)
@given(months=st.integers(1, 15), horizon=st.integers(1, 200), count=st.integers(200, 900))
def test_no_label_crosses_a_split_and_no_row_both_chooses_and_reports(months, horizon, count):
    rows = snapshots(count, months)
    design = design_splits(training_set(rows).model_copy(update={"horizon_days": horizon}))
    for split in (design.choosing, *design.reporting):
        train, test = rows.filter(split.train), rows.filter(split.test)
        if split.fold is None:
            assert train["snapshot_at"].max() + timedelta(horizon) <= test["snapshot_at"].min()
        else:
            assert set(train["group_id"]).isdisjoint(test["group_id"])
    assert not any((design.choosing.test & split.test).any() for split in design.reporting)


def test_an_account_keeps_its_fold_whatever_else_is_in_the_table():
    rows = snapshots()

    def first_fold(rows):
        return set(
            rows.filter(design_splits(training_set(rows, flat=True)).choosing.test)["group_id"]
        )

    assert first_fold(rows.filter(pl.col("visits") > 0).reverse()) <= first_fold(rows)
