"""Rows whose outcomes are known, with what fitting and judging need of them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl


@dataclass(frozen=True)
class Outcomes:
    rows: pl.DataFrame

    @cached_property
    def label(self) -> np.ndarray:
        return self.rows["label"].to_numpy()

    @cached_property
    def true_weight(self) -> np.ndarray:
        """Undoes the sampling, so that these rows have the true conversion rate."""
        return self.rows["weight"].to_numpy()

    @cached_property
    def evidence(self) -> int:
        """How many subjects had the rarer outcome. Their repeated snapshots add little."""
        subjects, label = self.rows["subject_id"], self.rows["label"]
        return min(subjects.filter(label).n_unique(), subjects.filter(~label).n_unique())

    @cached_property
    def repeats(self) -> float:
        """How many rows each subject of `evidence` has: 1 in a flat table, several in a funnel."""
        return max(1, min(self.label.sum(), (~self.label).sum()) / max(self.evidence, 1))

    def surprise(self, probability: np.ndarray) -> float:
        """The negative log-likelihood, on a scale where each subject of `evidence` counts once."""
        losses = -np.log(np.where(self.label, probability, 1 - probability))
        rarer = min(self.true_weight[self.label].sum(), self.true_weight[~self.label].sum())
        return float(losses @ self.true_weight * self.evidence / rarer)
