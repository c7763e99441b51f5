"""Several fitted models as one: a blend, a bag of fold models, or both."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from lead_assets.models.folds import folds_of
from lead_assets.models.model import Model

# Past the values that they were taught on, trees repeat their last answer while a linear model
# follows the trend. It then takes this weight, where a blend's usual weights add up to 1.
EXTRAPOLATING_WEIGHT = 8.0


class Member(NamedTuple):
    entrant: str
    model: Model
    weight: float = 1.0
    fold: int | None = None


@dataclass(frozen=True)
class Ensemble:
    members: list[Member]

    def predict(self, rows: pl.DataFrame) -> np.ndarray:
        output = np.zeros(rows.height)
        for model, used, share in self._shares(rows):
            output[used] += share * model.predict(rows if used.all() else rows.filter(used))
        return output

    def terms(self, rows: pl.DataFrame, features: list[str]) -> tuple[np.ndarray, np.ndarray]:
        """Each row's base, and a row of contributions for each feature."""
        place = {name: index for index, name in enumerate(features)}
        base = np.zeros(rows.height)
        values = np.zeros((len(features), rows.height), np.float32)
        for model, used, share in self._shares(rows):
            terms = model.terms(rows if used.all() else rows.filter(used))
            where = slice(None) if used.all() else np.flatnonzero(used)
            base[where] += share * terms.base
            for source, column in zip(terms.sources, terms.values.T, strict=True):
                values[place[source], where] += share * column
        return base, values

    def _shares(self, rows: pl.DataFrame) -> Iterator[tuple[Model, np.ndarray, np.ndarray]]:
        """Each model, a mask of the rows it judges, and its share in those rows' outputs."""
        weights = self._may_judge(rows) * [
            np.where(member.model.extrapolates(rows), EXTRAPOLATING_WEIGHT, member.weight)
            for member in self.members
        ]
        for member, share in zip(self.members, weights / weights.sum(axis=0), strict=True):
            if (used := share > 0).any():
                yield member.model, used, share[used]

    def _may_judge(self, rows: pl.DataFrame) -> np.ndarray:
        """A row that taught goes to its own fold's models, which never saw it.

        Any other goes to the models of all the rows or, failing those, to every fold's.
        """
        folds = np.array([[-1 if m.fold is None else m.fold] for m in self.members])
        whole = folds == -1
        for_new_rows = whole | ~whole.any()
        if whole.all() or "taught" not in rows.columns or not rows["taught"].any():
            return for_new_rows
        taught = rows["taught"].fill_null(False).to_numpy()
        return np.where(taught, folds == folds_of(rows), for_new_rows)
