"""Account scores beside the best of each account's lead scores, on simulated orgs.

Both are judged by the accounts that converted in the 90 days after the export.

uv run python -m lead_assets_tests.benchmarks.account_scores --leads 20000 --seeds 3
"""

import argparse
import tempfile
import time
from datetime import timedelta
from pathlib import Path

import polars as pl
from sklearn.metrics import average_precision_score, roc_auc_score

from lead_assets.demo import simulate
from lead_assets.features.plan import GRAINS
from lead_assets.models.scoring import score
from lead_assets.models.tournament import run_tournament
from lead_assets.settings import Settings
from lead_assets_tests.benchmarks.tournament import timelines_of, training_and_present

SETTINGS = Settings(horizon_days=90)
MONTHS_SHOWN, MONTHS_HIDDEN = 24, 3


def judge(org):
    month = org.last_month.plus(-MONTHS_HIDDEN)
    with tempfile.TemporaryDirectory() as folder:
        org.through(month).write(Path(folder))
        timelines = timelines_of(Path(folder), month, SETTINGS)
    scores, seconds = {}, 0
    for grain in GRAINS:
        training, present = training_and_present(timelines, grain, SETTINGS)
        started = time.perf_counter()
        tournament = run_tournament(training, SETTINGS)
        seconds += time.perf_counter() - started
        scores[grain] = score(tournament, present).select("subject_id", **{grain: "probability"})

    end = timelines.as_of + timedelta(SETTINGS.horizon_days)
    later = org.leads.select(person_id="lead_id", won=pl.col("converted_at") < end)
    accounts = (
        timelines.people.join(later, on="person_id", how="left")
        .join(scores["lead"], left_on="person_id", right_on="subject_id")
        .group_by(subject_id="history_key")
        .agg(pl.col("won").any(), best_lead=pl.max("lead"))
        .join(scores["account"], on="subject_id")
    )
    return {"tournament_seconds": seconds} | {
        f"{column}_{name}": measure(accounts["won"], accounts[column])
        for name, measure in (("auc", roc_auc_score), ("ap", average_precision_score))
        for column in ("account", "best_lead")
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--leads", type=int, default=20_000)
    parser.add_argument("--seeds", type=int, default=3)
    given = parser.parse_args()
    orgs = (simulate(given.leads, MONTHS_SHOWN + MONTHS_HIDDEN, s) for s in range(given.seeds))
    figures = pl.DataFrame([judge(org) for org in orgs])
    print(figures, "Means:", figures.mean(), sep="\n")
