"""The tournament beside AutoGluon, on flat tables.

The folder holds CSV files with `lead_id`, `converted` and `holdout` (0 or 1) and any other columns.
Each side is timed from its table of features to its probabilities for the held-out rows, with its
libraries already imported. AutoGluon needs an older pandas, and so an environment of its own:

uv venv peer && uv pip install --python peer autogluon.tabular lightgbm catboost xgboost-cpu
uv run python -m lead_assets_tests.benchmarks.tournament FOLDER --peer peer/bin/python
"""

import argparse
import json
import subprocess
import tempfile
import time
from pathlib import Path

import polars as pl
from sklearn.metrics import roc_auc_score

from lead_assets.crm.cutoff import cut_at
from lead_assets.crm.drop import read_drop
from lead_assets.features.build import present_features
from lead_assets.features.in_one_go import timelines_from, training_set_from
from lead_assets.identity.people import resolve_people
from lead_assets.models.entrants import entrants, model_class
from lead_assets.models.scoring import score
from lead_assets.models.tournament import run_tournament
from lead_assets.months import Month
from lead_assets.settings import Settings


def timelines_of(folder, month, settings):
    drop = read_drop(folder, sorted(folder.glob("*.csv")), settings)
    tables, summary = cut_at(drop, month)
    people = resolve_people(tables.leads, tables.accounts, tables.opportunities, settings)
    return timelines_from(people, tables, summary, settings)


def training_and_present(timelines, grain, settings):
    training = training_set_from(timelines, grain, settings)
    return training, present_features(timelines, training.plan)


def ours(rows):
    # The peer has no leak guard, so both sides see every column.
    settings = Settings(keep_columns=rows.drop("lead_id", "converted", "holdout").columns)
    shown = rows.with_columns(pl.when(holdout="0").then("converted")).drop("holdout")
    with tempfile.TemporaryDirectory() as folder:
        shown.write_csv(Path(folder, "leads.csv"))
        timelines = timelines_of(Path(folder), Month.current(), settings)
    training, present = training_and_present(timelines, "lead", settings)
    held = rows.filter(holdout="1").select(subject_id="lead_id")
    present = held.join(present, "subject_id", maintain_order="left")

    started = time.perf_counter()
    chances = score(run_tournament(training, settings), present)["probability"]
    return {"chances": chances, "seconds": time.perf_counter() - started}


def theirs(python, table):
    command = [python, "-P", Path(__file__).with_name("autogluon_peer.py"), table]
    return json.loads(subprocess.check_output(command, text=True).splitlines()[-1])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--peer", help="the Python of AutoGluon's environment")
    given = parser.parse_args()
    for entrant in entrants(thorough=False, pinned=None):
        model_class(entrant)

    figures = []
    for table in sorted(given.folder.glob("*.csv*")):
        rows = pl.read_csv(table, infer_schema=False)
        truth = rows.filter(holdout="1")["converted"] == "1"
        runs = {"lead-assets": ours(rows)}
        if given.peer:
            runs["AutoGluon"] = theirs(given.peer, table)
        for side, run in runs.items():
            auc = roc_auc_score(truth, run["chances"])
            figures.append({"side": side, "auc": auc, "seconds": run["seconds"]})
            print(f"{table.name:28} {side:12} AUC {auc:.4f} {run['seconds']:6.1f} s", flush=True)
    sides = pl.DataFrame(figures).group_by("side", maintain_order=True)
    print(sides.agg(mean_auc=pl.mean("auc"), total_seconds=pl.sum("seconds")))


if __name__ == "__main__":
    main()
