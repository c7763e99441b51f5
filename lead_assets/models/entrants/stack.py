"""Many small learners taught on half of the accounts, and LightGBM on their views of the rest."""

from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import lightgbm
import numpy as np
import polars as pl
import skops.io
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from lead_assets.features.plan import Feature
from lead_assets.features.selection import LIGHTGBM_BASICS
from lead_assets.features.training_set import TRAINING_ROWS
from lead_assets.models.entrants import load_part, model_class
from lead_assets.models.entrants.lightgbm_trees import LightGBM
from lead_assets.models.entrants.random_forest import load_estimators
from lead_assets.models.folds import account_hashes
from lead_assets.models.lessons import Lesson, thin
from lead_assets.models.linear import LinearInputs
from lead_assets.models.model import Model, Params, Terms, Unfit, encode
from lead_assets.models.result import Part
from lead_assets.records import Record

LEARNERS = 100
SAMPLE_ROWS = 2000
# Each learner sees at most this share of its half, so that no two are alike.
SAMPLE_SHARE = 0.7
MIN_EVIDENCE = 20

_ESTIMATORS = [
    LogisticRegression(C=0.1, solver="newton-cholesky"),
    GaussianNB(var_smoothing=0.01),
    LinearSVC(C=0.05, dual=False),
    DecisionTreeClassifier(max_depth=4, min_samples_leaf=10, random_state=0),
    RandomForestClassifier(5, max_depth=6, min_samples_leaf=5, random_state=0),
]
_BOOSTERS = ["xgboost", "catboost", "lightgbm"]


class Learners(Record):
    inputs: LinearInputs
    estimators: bytes
    boosters: list[Part]

    @classmethod
    def fit(cls, lesson: Lesson) -> Self:
        inputs = LinearInputs.learn(lesson.rows, encode(lesson, lesson.selected))
        size = min(SAMPLE_ROWS, int(lesson.rows.height * SAMPLE_SHARE))
        kinds: list[Any] = [*_ESTIMATORS, *_BOOSTERS]
        estimators, boosters = [], []
        for seed, pick in enumerate(np.random.default_rng(0).integers(len(kinds), size=LEARNERS)):
            sample, kind = replace(lesson, rows=thin(lesson.rows, size, seed)), kinds[pick]
            if kind in _BOOSTERS:
                model = model_class(kind).fit(sample, {"trees": 30})
                boosters.append(Part(entrant=kind, state=model.model_dump_json()))
            else:
                estimators.append(clone(kind).fit(inputs.matrix(sample.rows), sample.label))
        return cls(inputs=inputs, estimators=skops.io.dumps(estimators), boosters=boosters)

    @cached_property
    def loaded(self) -> tuple[list[Any], list[Model]]:
        return load_estimators(self.estimators), [load_part(part) for part in self.boosters]

    def views(self, rows: pl.DataFrame) -> pl.DataFrame:
        """A column of outputs for each learner."""
        estimators, boosters = self.loaded
        matrix = self.inputs.matrix(rows).astype(float)
        views = [
            each.decision_function(matrix)
            if isinstance(each, LinearSVC)
            else each.predict_proba(matrix)[:, 1]
            for each in estimators
        ]
        return pl.DataFrame([*views, *(booster.predict(rows) for booster in boosters)])


class Stack(Model):
    explained_by = "SHAP values of a LightGBM stand-in for the stack, whose error is in the base"

    learners: Learners
    combiner: LightGBM
    stand_in: LightGBM

    @classmethod
    def fit(cls, lesson: Lesson, params: Params) -> Self:
        in_first = account_hashes(lesson.rows) % 2 == 0
        first, second = (replace(lesson, rows=lesson.rows.filter(m)) for m in (in_first, ~in_first))
        if min(first.evidence, second.evidence) < MIN_EVIDENCE:
            raise Unfit(f"It needs {MIN_EVIDENCE} of each outcome in each half of its rows.")
        learners = Learners.fit(first)

        views = learners.views(second.rows)
        features = [Feature(name=n, label=n, family="attribute", topic=n) for n in views.columns]
        outcomes = second.rows.select(*TRAINING_ROWS.columns)
        combining = Lesson(outcomes.hstack(views), features, features)
        combiner = LightGBM.fit(combining, {"trees": 80, "num_leaves": 4})

        encoding = learners.inputs.encoding
        target = lightgbm.Dataset(encoding.matrix(second.rows), combiner.predict(views))
        imitation = lightgbm.train(LIGHTGBM_BASICS | {"objective": "l2", "num_leaves": 12}, target)
        stand_in = LightGBM(encoding=encoding, saved=imitation.model_to_string().encode())
        return cls(learners=learners, combiner=combiner, stand_in=stand_in)

    def predict(self, rows: pl.DataFrame) -> np.ndarray:
        return self.combiner.predict(self.learners.views(rows))

    def terms(self, rows: pl.DataFrame) -> Terms:
        terms = self.stand_in.terms(rows)
        missed = self.predict(rows) - self.stand_in.predict(rows)
        return terms._replace(base=terms.base + missed)
