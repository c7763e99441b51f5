"""Using a champion: scores, raw outputs and explanations."""

import math
from dataclasses import dataclass

import numpy as np
import polars as pl

from lead_assets.models.ensemble import Ensemble, Member
from lead_assets.models.entrants import load_part
from lead_assets.models.result import Tournament
from lead_assets.parallel import side_by_side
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

# Rows are handled at most this many at a time, which bounds the memory.
BATCH_ROWS = 32_000
# Of each batch, up to this many rows are also scored directly, to check that the parts add up.
CHECKED_ROWS = 1000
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
        self._ensemble = Ensemble(
            [Member(p.entrant, load_part(p), p.weight, p.fold) for p in tournament.parts]
        )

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
        return np.concatenate(side_by_side(self._ensemble.predict, _batches(rows)))

    def explain(self, rows: pl.DataFrame) -> Explanation:
        names = [feature.name for feature in self.tournament.plan.features]

        def explain_batch(batch: pl.DataFrame) -> tuple[np.ndarray, pl.DataFrame, np.ndarray]:
            base, values = self._ensemble.terms(batch, names)
            total = base + values.sum(axis=0, dtype=float)
            step = max(math.ceil(batch.height / CHECKED_ROWS), 1)
            checked = self._ensemble.predict(batch.gather_every(step))
            if not np.allclose(total[::step], checked, ADDITIVITY_TOLERANCE, ADDITIVITY_TOLERANCE):
                raise ArithmeticError(f"{self.tournament.champion}'s contributions do not add up.")
            contributions = pl.DataFrame(dict(zip(names, values, strict=True)))
            return base, contributions, checked if step == 1 else total

        bases, frames, outputs = zip(*side_by_side(explain_batch, _batches(rows)), strict=True)
        contributions = pl.concat(frames)
        percentiles = None
        if self.tournament.champion == "decayed_score":
            percentiles = contributions.select((pl.all().rank("min") - 1) * 100 / pl.len())
        methods = dict.fromkeys(member.model.explained_by for member in self._ensemble.members)
        return Explanation(
            base=np.concatenate(bases),
            contributions=contributions,
            output=np.concatenate(outputs),
            method=" and ".join(methods),
            percentiles=percentiles,
        )


def _batches(rows: pl.DataFrame) -> list[pl.DataFrame]:
    count = rows.height // BATCH_ROWS + 1
    return list(rows.iter_slices(rows.height // count + 1)) or [rows]


def score(tournament: Tournament, present: pl.DataFrame) -> pl.DataFrame:
    return Champion(tournament).score(present)


def explain(tournament: Tournament, rows: pl.DataFrame) -> Explanation:
    return Champion(tournament).explain(rows)
