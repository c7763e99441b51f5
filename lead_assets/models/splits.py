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


@dataclass(frozen=True, eq=False)
class Split:
    """Masks over the training rows."""

    train: np.ndarray
    test: np.ndarray
    fold: int | None = None


@dataclass(frozen=True)
class Design:
    choosing: Split
    """Picks the parameters and the champion."""
    reporting: list[Split]
    """Measure the entrants, on rows that chose nothing."""
    final: list[Split]
    """The fits that score."""
    description: str
    warning: str | None = None


def design_splits(training: TrainingSet) -> Design | None:
    """The strictest design that the history allows; None if its outcomes allow none."""
    rows = _Rows(training.rows)
    everything = [Split(rows.all, ~rows.all)]
    if training.horizon_days is None:
        folds = rows.folds()
        text = f"{FOLDS} folds grouped by account, as a flat table has no dates. {_FOLD_ROLES}"
        return Design(folds[0], folds[1:], folds, text) if folds else None

    gap = f"a gap of {training.horizon_days} days"
    later = rows.forward(rows.all, training.horizon_days)
    earlier = later and rows.forward(later.train, training.horizon_days)
    if later and earlier:
        text = (
            f"Three splits in time order, with {gap}: snapshots {rows.span(earlier)} chose, those"
            f" {rows.span(later)} gave the reported figures, and the final fit used all."
        )
        return Design(earlier, [later], everything, text)

    if later and (halves := rows.halves(later)):
        text = (
            f"One forward split, with {gap}. Of the accounts in snapshots {rows.span(later)}, half"
            " chose and half gave the reported figures."
        )
        warning = "The history is too short for three splits in time, so one was used."
        return Design(halves[0], halves[1:], everything, text, warning)

    folds = rows.folds()
    text = f"{FOLDS} folds grouped by account. {_FOLD_ROLES}"
    warning = (
        "The history is too short to validate forward in time. The figures come from folds"
        " grouped by account, and may flatter the models."
    )
    return Design(folds[0], folds[1:], everything, text, warning) if folds else None


_FOLD_ROLES = "One chose, and the others gave the reported figures."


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

    def forward(self, within: np.ndarray, horizon_days: int) -> Split | None:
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
                return Split(train, test)
        return None

    def halves(self, split: Split) -> list[Split]:
        tests = [split.test & (self.hash % 2 == half) for half in (0, 1)]
        valid = all(self.enough(test, MIN_TO_JUDGE // 2) for test in tests)
        return [Split(split.train, test) for test in tests] if valid else []

    def folds(self) -> list[Split]:
        """Empty if the outcomes sit in so few accounts that some fold could not be taught."""
        tests = [self.hash % FOLDS == fold for fold in range(FOLDS)]
        folds = [Split(~test, test, fold) for fold, test in enumerate(tests)]
        return folds if all(self.enough(fold.train, 2) for fold in folds) else []

    def span(self, split: Split) -> str:
        days = self.time[split.test].astype("datetime64[D]")
        return f"from {days.min()} to {days.max()}"
