"""Putting each entrant through the splits."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import polars as pl

from lead_assets.features.training_set import TrainingSet
from lead_assets.models.calibration import Calibration
from lead_assets.models.choice import best_candidate, blend_weights
from lead_assets.models.ensemble import Ensemble, Member
from lead_assets.models.entrants import model_class
from lead_assets.models.lessons import Lesson, thin
from lead_assets.models.model import Model, Params, Unfit
from lead_assets.models.outcomes import Outcomes
from lead_assets.models.splits import Design, Split
from lead_assets.parallel import side_by_side

# Enough to compare the entrants. The fits that score use every row.
TRIAL_ROWS = 16_000


@dataclass(frozen=True)
class HeldOut:
    """An entrant's outputs for rows that it never saw."""

    choosing: np.ndarray
    reporting: np.ndarray
    calibration: Calibration
    """For the reporting rows, and learned without them."""


class Trials:
    """Fits each entrant once for each set of training rows. One that fails is withdrawn."""

    def __init__(self, training: TrainingSet, design: Design, thorough: bool) -> None:
        self.held_out: dict[str, HeldOut] = {}
        self.withdrawn: dict[str, tuple[str, str]] = {}
        """Each one's status and reason."""
        self.design = design
        self._training, self._thorough = training, thorough
        self._tests = [training.rows.filter(s.test) for s in (design.choosing, *design.reporting)]
        self.choosing = Outcomes(self._tests[0])
        self.reporting = Outcomes(pl.concat(self._tests[1:]))
        self._taught_share = design.choosing.train[training.rows["label"].to_numpy()].mean()
        self._lessons: dict[str, Lesson] = {}
        self._params: dict[str, Params] = {}
        self._models: dict[tuple[str, str], Model] = {}

    def run(self, entrants: list[str]) -> None:
        for entrant in entrants:  # Importing from several threads at once is not safe.
            with self._withdrawing_on_failure(entrant):
                model_class(entrant)
        design = self.design
        splits = {
            s.lesson: s for s in (design.whole, *design.folds, *design.reporting, design.choosing)
        }
        self._lessons = dict(zip(splits, side_by_side(self._prepare, splits.values()), strict=True))
        side_by_side(self._try, [name for name in entrants if name not in self.withdrawn])
        self.held_out = {name: self.held_out[name] for name in entrants if name in self.held_out}

    def try_blend(self) -> tuple[dict[str, float], HeldOut]:
        """Its weights, among the members that have not withdrawn, and its outputs."""
        outputs = {name: entry.choosing for name, entry in self.held_out.items()}
        weights = blend_weights(outputs, self.choosing, self._taught_share)
        return weights, self._hold_out(lambda split: self.ensemble(weights, [split]), Calibration())

    def fit(self, jobs: list[tuple[str, Split]]) -> None:
        def fit_one(job: tuple[str, Split]) -> None:
            with self._withdrawing_on_failure(job[0]):
                self.model(*job)

        side_by_side(fit_one, jobs)

    def model(self, entrant: str, split: Split) -> Model:
        key = entrant, split.lesson
        if key not in self._models:
            lesson = self._lessons[split.lesson]
            self._models[key] = model_class(entrant).fit(lesson, self._params[entrant])
        return self._models[key]

    def ensemble(self, weights: dict[str, float], splits: list[Split]) -> Ensemble:
        return Ensemble(
            [
                Member(entrant, self.model(entrant, split), weight, split.fold)
                for entrant, weight in weights.items()
                for split in splits
            ]
        )

    def _prepare(self, split: Split) -> Lesson:
        rows = self._training.rows.filter(split.train)
        if split not in (self.design.whole, *self.design.folds):
            rows = thin(rows, TRIAL_ROWS)
        features = self._training.plan.features
        if "lightgbm" in self.withdrawn:  # Selection needs it, and the others can do without.
            return Lesson(rows, features, features)
        return Lesson.prepare(rows, features)

    def _try(self, entrant: str) -> None:
        with self._withdrawing_on_failure(entrant):
            kind, lesson = model_class(entrant), self.design.choosing.lesson
            grid = kind.grid + (kind.wider_grid if self._thorough else [])
            candidates = list(kind.candidates(self._lessons[lesson], grid))
            best = best_candidate(
                [model for _, model in candidates], self.choosing, self._taught_share
            )
            self._params[entrant], self._models[entrant, lesson] = candidates[best]
            self.held_out[entrant] = self._hold_out(
                lambda split: self.model(entrant, split), kind.uncalibrated
            )

    def _hold_out(self, fitted: Callable[[Split], Model | Ensemble], raw: Calibration) -> HeldOut:
        models = [fitted(split) for split in (self.design.choosing, *self.design.reporting)]
        jobs = [*zip(models, self._tests, strict=True), (models[1], self.choosing.rows)]
        *outputs, for_level = side_by_side(lambda job: job[0].predict(job[1]), jobs)
        if not all(np.isfinite(output).all() for output in outputs):
            raise ArithmeticError("Some of its outputs are not numbers.")
        calibration = raw.sloped(outputs[0], self.choosing)
        calibration = calibration.levelled(for_level, self.choosing)
        return HeldOut(outputs[0], np.concatenate(outputs[1:]), calibration)

    @contextmanager
    def _withdrawing_on_failure(self, entrant: str) -> Iterator[None]:
        try:
            yield
        except Unfit as unfit:
            self.withdrawn[entrant] = "unfit", str(unfit)
        except Exception as error:  # One library's fault must not cost the org its scores.
            logging.getLogger(__name__).debug("%s failed", entrant, exc_info=True)
            self.withdrawn[entrant] = "failed", f"{type(error).__name__}: {error}"
        if entrant in self.withdrawn:
            self.held_out.pop(entrant, None)
