"""Reasons for 100,000 simulated leads, against shap on a default CatBoost model of the same data.

uv run python -m lead_assets_tests.benchmarks.reasons [LEADS TO SCORE]

Also times next actions, and checks how often lookalikes give the advice that trying would.
"""

import sys
import tempfile
import time
from pathlib import Path

import catboost
import polars as pl
import shap

from lead_assets.advice.account_status import account_statuses
from lead_assets.advice.consent import person_consent
from lead_assets.advice.next_actions import ROUTES, choose_next_actions, gains
from lead_assets.advice.reasons import give_reasons
from lead_assets.crm.cutoff import cut_at
from lead_assets.crm.drop import read_drop
from lead_assets.demo import LAST_MONTH, simulate
from lead_assets.features.build import present_features
from lead_assets.features.timelines import build_timelines
from lead_assets.identity.accounts import group_accounts
from lead_assets.identity.firmographics import describe_firms
from lead_assets.identity.names import canonical_names
from lead_assets.identity.people import resolve_people
from lead_assets.models.tournament import run_tournament
from lead_assets.settings import Settings
from lead_assets_tests.features.orgs import training_set_of

# Records to simulate for each person who is still open.
RECORDS_PER_OPEN_LEAD = 1.45
SETTINGS = Settings()


def simulated_org(size):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        simulate(int(size * RECORDS_PER_OPEN_LEAD), 24, 0).write(folder)
        drop = read_drop(folder, list(folder.glob("*.csv")), SETTINGS)
        tables, summary = cut_at(drop, LAST_MONTH)
        accounts, deals = tables.accounts, tables.opportunities
        people = resolve_people(tables.leads, accounts, deals, SETTINGS)
        names = canonical_names(people, accounts, SETTINGS)
        groups = group_accounts(people, accounts, names, SETTINGS)
        firms = describe_firms(people, accounts, groups, tables.company_reference, SETTINGS, folder)
    logs = (tables.activities, tables.messages, deals)
    timelines = build_timelines(people, groups, firms, accounts, *logs, summary, SETTINGS)
    return timelines, account_statuses(people, groups, deals)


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
    timelines, statuses = simulated_org(size)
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

    def advise():
        consent = person_consent(timelines.people)
        return choose_next_actions(tournament, present, timelines, consent, statuses)["next_action"]

    quick, _, _ = timed("next actions", advise)
    gains.BEST_TRIED = size
    exact, _, _ = timed("trying every lead", advise)
    agreement = (quick == exact).filter(~exact.is_in(list(ROUTES.values()))).mean()
    print(f"The same advice for {agreement:.1%} of the leads that are not routed to an owner")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
