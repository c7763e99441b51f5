"""Reasons for 100,000 simulated leads, against shap on a default CatBoost model of the same data.

uv run python -m lead_assets_tests.benchmarks.reasons [LEADS TO SCORE]

Also times next actions, and checks how often lookalikes give the advice that trying would.
"""

import sys
import tempfile
import time
from pathlib import Path

import catboost
import numpy as np
import polars as pl
import shap

from lead_assets.advice.next_actions import gains
from lead_assets.advice.next_actions.actions import possible_actions
from lead_assets.advice.reasons import give_reasons
from lead_assets.demo import LAST_MONTH, simulate
from lead_assets.features.build import present_features
from lead_assets.models.scoring import Champion
from lead_assets.models.tournament import run_tournament
from lead_assets.settings import Settings
from lead_assets_tests.benchmarks.tournament import timelines_of
from lead_assets_tests.features.orgs import training_set_of

# Records to simulate for each person who is still open.
RECORDS_PER_OPEN_LEAD = 1.45
SETTINGS = Settings()


def simulated_org(size):
    with tempfile.TemporaryDirectory() as folder:
        simulate(int(size * RECORDS_PER_OPEN_LEAD), 24, 0).write(Path(folder))
        return timelines_of(Path(folder), LAST_MONTH, SETTINGS)


def timed(name, work):
    wall, cpu = time.perf_counter(), time.process_time()
    result = work()
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    print(f"{name:20} {wall:6.2f} s, {cpu:6.2f} s of CPU", flush=True)
    return result, wall, cpu


def as_matrix(rows, training):
    """Categories as codes, which is quicker for CatBoost and shap than its own handling."""
    return (
        rows.select(
            pl.col(f.name)
            .cast(pl.Enum(training.rows[f.name].drop_nulls().unique().sort()), strict=False)
            .to_physical()
            if f.categorical
            else f.name
            for f in training.plan.features
        )
        .cast(pl.Float32)
        .to_numpy()
    )


def main(size=100_000):
    timelines = simulated_org(size)
    training = training_set_of(timelines)
    tournament = run_tournament(training, SETTINGS)
    present = present_features(timelines, tournament.plan).head(size)
    print(f"{len(present):,} leads; the champion is {tournament.champion}")

    rival = catboost.CatBoostClassifier(verbose=False, allow_writing_files=False)
    rival.fit(as_matrix(training.rows, training), training.rows["label"].to_numpy().astype(int))
    matrix = as_matrix(present, training)
    _, wall, cpu = timed("reasons", lambda: give_reasons(tournament, present))
    _, shap_wall, shap_cpu = timed(
        "shap.TreeExplainer", lambda: shap.TreeExplainer(rival).shap_values(matrix)
    )
    print(f"Reasons take {wall / shap_wall:.2f} of shap's time ({cpu / shap_cpu:.2f} by CPU)")

    actions, champion = possible_actions(tournament.plan), Champion(tournament)
    best_first = np.argsort(-champion.predict(present))
    quick, _, _ = timed(
        "next actions", lambda: gains.gains_of(actions, champion, present, best_first, timelines)
    )
    gains.BEST_TRIED = size
    exact, _, _ = timed(
        "trying every lead",
        lambda: gains.gains_of(actions, champion, present, best_first, timelines),
    )
    chosen = exact[np.arange(len(exact)), quick.argmax(axis=1)]
    print(
        f"Lookalikes get the best action for {(chosen == exact.max(axis=1)).mean():.1%} of leads,"
        f" and {chosen.sum() / exact.max(axis=1).sum():.1%} of the best actions' gain"
    )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
