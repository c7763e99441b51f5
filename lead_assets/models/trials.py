"""Putting each entrant through the splits."""

import logging
from dataclasses import dataclass

import numpy as np
import polars as pl

from lead_assets.features.training_set import TrainingSet
from lead_assets.models.calibration import Calibration
from lead_assets.models.entrants import model_class
from lead_assets.models.lessons import prepare_lesson
from lead_assets.models.model import Model, Params, Unfit
from lead_assets.models.parallel import side_by_side
from lead_assets.models.splits import Design, Split


@dataclass(frozen=True)
class Trial:
    params: Params
    output: np.ndarray
    """For each held-out row, from a model that never saw it. NaN for the other rows."""
    models: dict[int, Model]
    """By lesson."""


@dataclass(frozen=True)
class Withdrawal:
    status: str
    reason: str


class Trials:
    def __init__(self, training: TrainingSet, design: Design, thorough: bool) -> None:
        self._rows, self._design, self._thorough = training.rows, design, thorough
        masks = {_key(s): s.train for s in (design.choosing, *design.reporting, *design.final)}
        lessons = side_by_side(
            lambda mask: prepare_lesson(self._rows.filter(mask), training.plan, thorough),
            masks.values(),
        )
        self._lessons = dict(zip(masks, lessons, strict=True))

    def run(self, entrant: str) -> Trial | Withdrawal:
        try:
            return self._run(model_class(entrant))
        except Unfit as unfit:
            return Withdrawal("unfit", str(unfit))
        except Exception as error:  # One library's fault must not cost the org its scores.
            logging.getLogger(__name__).debug("%s failed", entrant, exc_info=True)
            return Withdrawal("failed", f"{type(error).__name__}: {error}")

    def final_model(self, entrant: str, trial: Trial, split: Split) -> Model:
        fitted = trial.models.get(_key(split))
        return fitted or model_class(entrant).fit(self._lessons[_key(split)], trial.params)

    def _run(self, kind: type[Model]) -> Trial:
        choosing = self._design.choosing
        params, model = self._tune(kind, self._rows.filter(choosing.test))
        models = {_key(choosing): model}
        output = np.full(self._rows.height, np.nan)
        for split in (choosing, *self._design.reporting):
            if _key(split) not in models:
                models[_key(split)] = kind.fit(self._lessons[_key(split)], params)
            if split.test.any():
                output[split.test] = models[_key(split)].predict(self._rows.filter(split.test))
        return Trial(params, output, models)

    def _tune(self, kind: type[Model], held_out: pl.DataFrame) -> tuple[Params, Model]:
        lesson = self._lessons[_key(self._design.choosing)]
        grid = kind.grid + (kind.wider_grid if self._thorough else [])
        if len(grid) == 1 or not held_out["label"].any():
            return grid[0], kind.fit(lesson, grid[0])
        truth = held_out["label"].to_numpy(), held_out["weight"].to_numpy()

        def loss(candidate: tuple[Params, Model]) -> float:
            output = candidate[1].predict(held_out)
            return Calibration().sloped(output, *truth).log_loss(output, *truth)

        return min(kind.candidates(lesson, grid), key=loss)


def _key(split: Split) -> int:
    """Splits that share their training rows share a lesson and its models."""
    return id(split.train)
