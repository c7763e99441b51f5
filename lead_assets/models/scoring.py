"""Using a champion: scores, raw outputs and explanations."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from lead_assets.models.entrants import model_class
from lead_assets.models.folds import folds_of
from lead_assets.models.model import Model
from lead_assets.models.parallel import side_by_side
from lead_assets.models.result import Tournament
from lead_assets.schema import NUMBER, TEXT, Schema

SCORES = Schema(
    {
        "subject_id": (TEXT, "A person's id or an account's key"),
        "probability": (NUMBER, "The chance to convert within the horizon; blank in a cold start"),
        "score": (NUMBER, "0 to 100: the share of recent open subjects that it outranks"),
        "model": (TEXT, "The champion's name"),
    },
    key=("subject_id",),
)

# Rows are handled this many at a time, which bounds the memory.
BATCH_ROWS = 10_000
# The libraries add up in single precision.
ADDITIVITY_TOLERANCE = 1e-3


@dataclass(frozen=True)
class Explanation:
    """For each row, `base` plus its contributions is its `output`."""

    base: np.ndarray
    contributions: pl.DataFrame
    """A Float32 column for each feature of the plan, in its order."""
    output: np.ndarray
    method: str
    """What the contributions are, in words."""
    percentiles: pl.DataFrame | None
    """For the decayed score: the share of these rows, 0 to 100, with a smaller term."""


class Champion:
    """A tournament's winner, loaded once and used many times.

    Rows hold the plan's features. Those marked `taught` also need `subject_id` and `group_id`.
    """

    def __init__(self, tournament: Tournament) -> None:
        self.tournament = tournament
        self._models = [
            model_class(part.entrant).model_validate_json(part.state) for part in tournament.parts
        ]

    def score(self, present: pl.DataFrame) -> pl.DataFrame:
        output = self.predict(present)
        calibration = self.tournament.calibration
        columns = {
            "subject_id": present["subject_id"],
            "score": self.tournament.scale.score(output),
        }
        if calibration:
            columns["probability"] = calibration.probability(output)
        scores = pl.DataFrame(columns).with_columns(model=pl.lit(self.tournament.champion))
        return SCORES.conform(scores)

    def predict(self, rows: pl.DataFrame) -> np.ndarray:
        """The raw output, which rises with the probability."""
        return np.concatenate([[], *side_by_side(self._predict, rows.iter_slices(BATCH_ROWS))])

    def explain(self, rows: pl.DataFrame) -> Explanation:
        names = [feature.name for feature in self.tournament.plan.features]
        base = np.zeros(rows.height)
        values = np.zeros((len(names), rows.height), np.float32)
        place = {name: index for index, name in enumerate(names)}

        def explain_batch(start: int) -> None:
            batch = rows.slice(start, BATCH_ROWS)
            for model, used, share in self._shares(batch):
                terms = model.terms(batch[used])
                base[start + used] += share * terms.base
                for source, column in zip(terms.sources, terms.values.T, strict=True):
                    values[place[source], start + used] += share * column

        side_by_side(explain_batch, range(0, rows.height, BATCH_ROWS))
        output = self.predict(rows)
        total = base + values.sum(axis=0, dtype=float)
        if not np.allclose(total, output, rtol=ADDITIVITY_TOLERANCE, atol=ADDITIVITY_TOLERANCE):
            raise ArithmeticError(f"{self.tournament.champion}'s contributions do not add up.")
        contributions = pl.DataFrame(dict(zip(names, values, strict=True)))
        method = " and ".join(dict.fromkeys(model.explained_by for model in self._models))
        ranked = self.tournament.champion == "decayed_score"
        percentiles = (pl.all().rank("min") - 1) * 100 / pl.len()
        return Explanation(
            base,
            contributions,
            output,
            method,
            contributions.select(percentiles) if ranked else None,
        )

    def _predict(self, rows: pl.DataFrame) -> np.ndarray:
        output = np.zeros(rows.height)
        for model, used, share in self._shares(rows):
            output[used] += share * model.predict(rows[used])
        return output

    def _shares(self, rows: pl.DataFrame) -> Iterator[tuple[Model, np.ndarray, np.ndarray]]:
        """Each model, the rows it may judge (none that taught it), and its share in them."""
        fold = np.full(rows.height, -1)
        if "taught" in rows.columns and rows["taught"].any():
            fold = np.where(rows["taught"].fill_null(False).to_numpy(), folds_of(rows), -1)
        weights = np.array(
            [
                part.weight * ((part.fold is None) | (fold == -1) | (fold == part.fold))
                for part in self.tournament.parts
            ]
        )
        for model, share in zip(self._models, weights / weights.sum(axis=0), strict=True):
            if len(used := np.flatnonzero(share)):
                yield model, used, share[used]


def score(tournament: Tournament, present: pl.DataFrame) -> pl.DataFrame:
    return Champion(tournament).score(present)


def predict(tournament: Tournament, rows: pl.DataFrame) -> np.ndarray:
    return Champion(tournament).predict(rows)


def explain(tournament: Tournament, rows: pl.DataFrame) -> Explanation:
    return Champion(tournament).explain(rows)
