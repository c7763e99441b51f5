"""Scoring before there are enough outcomes to learn from."""

from typing import cast

import polars as pl

from lead_assets.features.training_set import TrainingSet
from lead_assets.models.entrants import BLEND, UNTRAINED, model_class
from lead_assets.models.entrants.points import PointsModel
from lead_assets.models.lessons import Lesson
from lead_assets.models.model import Unfit
from lead_assets.models.result import LEADERBOARD, Part, Tournament

# Of converters, and of non-converters. With fewer, a learned ranking is mostly noise.
MIN_OUTCOMES = 20


def what_is_lacking(training: TrainingSet) -> str | None:
    """Why no model can be trained, if none can."""
    subjects, label = training.rows["subject_id"], training.rows["label"]
    counts = {
        "converted": subjects.filter(label).n_unique(),
        "did not convert": subjects.filter(~label).n_unique(),
    }
    within = f" within {training.horizon_days} days" if training.horizon_days else ""
    for outcome, count in counts.items():
        if count < MIN_OUTCOMES:
            return (
                f"A model needs {MIN_OUTCOMES} {training.plan.grain}s that {outcome}{within},"
                f" and the data has {count}."
            )
    if not any(training.rows[f.name].n_unique() > 1 for f in training.plan.features):
        return "A model needs a column or an activity that tells one record from another."
    return None


def cold_start(
    training: TrainingSet, names: list[str], pinned: str | None, lack: str
) -> Tournament:
    features = training.plan.features
    lesson = Lesson(training.rows, features, features)
    reasons = dict.fromkeys([*names, BLEND], lack)
    models = {}
    for name in UNTRAINED:
        try:
            models[name] = cast(PointsModel, model_class(name).fit(lesson, {}))
            reasons[name] = "It needs no training, but there is too little to measure it on."
        except Unfit as unfit:
            reasons[name] = str(unfit)
    champion = pinned if pinned in models else next(iter(models))

    notes = [f"Cold start: scores come from {champion}, and have no probability. {lack}"]
    if champion == "freshness":
        notes.append(
            "Newer and more completely filled records come first. For a better order, export"
            " what buyers did, or set points in org.yaml."
        )
    if pinned not in (None, champion):
        notes.append(f"`model: {pinned}` cannot be used yet. {reasons[pinned]}")
    entries = [
        {
            "entrant": name,
            "champion": name == champion,
            "status": "untested" if name in models else "unfit",
            "reason": reason,
        }
        for name, reason in reasons.items()
    ]
    leaderboard = pl.DataFrame(entries).sort("champion", descending=True, maintain_order=True)
    return Tournament(
        champion=champion,
        cold_start=True,
        plan=training.plan,
        horizon_days=training.horizon_days,
        as_of=training.as_of,
        validation="None: there is too little to validate on.",
        notes=[*training.notes, *notes],
        parts=[Part(entrant=champion, state=models[champion].model_dump_json())],
        calibration=None,
        scale=models[champion].scale(),
        leaderboard=LEADERBOARD.conform(leaderboard),
    )
