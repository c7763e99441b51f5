"""Which rows teach, which choose the champion and which report on it."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from lead_assets.features.training_set import TrainingSet
from lead_assets.models.folds import FOLDS, account_hashes

# The newest share of conversions is held out.
HELD_OUT_SHARE = 0.25
# The fewest converters, and non-converters, in each side of a forward split.
MIN_TO_TEACH = 15
MIN_TO_JUDGE = 8
# A model taught on less of the history than this says little about the final one.
MIN_TAUGHT_SHARE = 0.15
# This many held-out converters fix an AUC within about 0.015, so further folds are not tried.
ENOUGH_TO_REPORT = 1000
# The recent rate is that of the last snapshots: at least this many days of them, to even out a
# month's rhythm, and this many of each outcome, to know the rate within about a tenth.
RECENT_DAYS = 30
RECENT_OUTCOMES = 100


@dataclass(frozen=True, eq=False)
class Split:
    """Masks over the training rows."""

    lesson: str
    """Splits with the same training rows have the same name here, and share their models."""
    train: np.ndarray
    test: np.ndarray
    fold: int | None = None


@dataclass(frozen=True)
class Design:
    choosing: Split
    """Picks the parameters and the champion."""
    reporting: list[Split]
    """Measure the entrants, on rows that chose nothing."""
    whole: Split
    """The final fit."""
    description: str
    warnings: tuple[str, ...] = ()
    folds: tuple[Split, ...] = ()
    """A flat table's final fits, since its rows are scored too."""


def design_splits(training: TrainingSet) -> Design | None:
    """The strictest design that the history allows; None if its outcomes allow none."""
    rows = _Rows(training.rows)
    whole = Split("whole", rows.all, ~rows.all)
    if training.horizon_days and (design := _in_time(rows, whole, training.horizon_days)):
        return design
    folds = rows.folds()
    choosing = next((fold for fold in folds if rows.enough(fold.test, 1)), None)
    if not choosing:
        return None
    reporting, reported = [], ~rows.all
    for fold in folds:
        if fold is not choosing and fold.test.any() and not rows.enough(reported, ENOUGH_TO_REPORT):
            reporting.append(fold)
            reported |= fold.test
    text = f"{FOLDS} folds grouped by account: 1 chose, and {len(reporting)} gave the figures."
    if training.kind == "flat":
        return Design(choosing, reporting, whole, text, folds=tuple(folds))
    warning = (
        "The history is too short to validate forward in time. The figures come from folds"
        " grouped by account, and may flatter the models."
    )
    return Design(choosing, reporting, whole, text, (warning,))


def recent_rows(training: TrainingSet) -> pl.DataFrame:
    """The rows whose conversion rate the probabilities must match. All of a flat table's."""
    rows = training.rows
    if training.horizon_days is None:
        return rows
    last_seen = rows.group_by("label", "subject_id").agg(pl.col("snapshot_at").max())
    since = last_seen.group_by("label").agg(pl.col("snapshot_at").top_k(RECENT_OUTCOMES).min())
    # Snapshots within half a horizon share most of their outcomes, so a shorter span adds noise.
    days = max(RECENT_DAYS, training.horizon_days // 2)
    newest = pl.col("snapshot_at").max() - pl.duration(days=days)
    return rows.filter(
        pl.col("snapshot_at") >= pl.min_horizontal(since["snapshot_at"].min(), newest)
    )


def _in_time(rows: "_Rows", whole: Split, horizon_days: int) -> Design | None:
    later = rows.forward("later", rows.all, horizon_days)
    if not later:
        return None
    gap = f"a gap of {horizon_days} days"
    if earlier := rows.forward("earlier", later.train, horizon_days):
        text = (
            f"Three splits in time order, with {gap}: snapshots {rows.span(earlier)} chose, those"
            f" {rows.span(later)} gave the reported figures, and the final fit used all."
        )
        return Design(earlier, [later], whole, text)
    if halves := rows.halves(later):
        text = (
            f"One forward split, with {gap}. Of the accounts in snapshots {rows.span(later)}, half"
            " chose and half gave the reported figures."
        )
        warning = "The history is too short for three splits in time, so one was used."
        return Design(halves[0], halves[1:], whole, text, (warning,))
    return None


class _Rows:
    def __init__(self, rows: pl.DataFrame) -> None:
        self.all = np.ones(rows.height, bool)
        self.label = rows["label"].to_numpy()
        self.time = rows["snapshot_at"].to_numpy()
        self.subject = rows["subject_id"].rank("dense").to_numpy()
        self.hash = account_hashes(rows)

    def enough(self, mask: np.ndarray, least: int) -> bool:
        """Counts subjects, since one conversion labels several snapshots."""
        sides = (self.subject[mask & self.label], self.subject[mask & ~self.label])
        return all(np.count_nonzero(np.bincount(side)) >= least for side in sides)

    def forward(self, name: str, within: np.ndarray, horizon_days: int) -> Split | None:
        """Holds out the newest snapshots, and teaches on those whose labels ended before them."""
        conversions = np.sort(self.time[within & self.label])
        wanted = conversions[int(len(conversions) * (1 - HELD_OUT_SHARE))]
        starts = np.unique(self.time[within])
        for start in starts[np.argsort(np.abs(starts - wanted), kind="stable")]:
            train = within & (self.time + np.timedelta64(horizon_days, "D") <= start)
            test = within & (self.time >= start)
            if (
                self.label[train].sum() >= MIN_TAUGHT_SHARE * self.label.sum()
                and self.enough(train, MIN_TO_TEACH)
                and self.enough(test, MIN_TO_JUDGE)
            ):
                return Split(name, train, test)
        return None

    def halves(self, split: Split) -> list[Split]:
        tests = [split.test & (self.hash % 2 == half) for half in (0, 1)]
        valid = all(self.enough(test, MIN_TO_JUDGE // 2) for test in tests)
        return [Split(split.lesson, split.train, test) for test in tests] if valid else []

    def folds(self) -> list[Split]:
        """Empty if the outcomes sit in so few accounts that some fold could not be taught."""
        tests = [self.hash % FOLDS == fold for fold in range(FOLDS)]
        folds = [Split(f"fold {fold}", ~test, test, fold) for fold, test in enumerate(tests)]
        teachable = all(self.enough(fold.train, MIN_TO_JUDGE) for fold in folds)
        return folds if teachable else []

    def span(self, split: Split) -> str:
        days = self.time[split.test].astype("datetime64[D]")
        return f"from {days.min()} to {days.max()}"
