"""How often an experiment finds a difference in simulated orgs, where there is none.

uv run python -m lead_assets_tests.benchmarks.experiments --orgs 10 --splits 200
"""

import argparse

import polars as pl

from lead_assets.demo import LAST_MONTH, simulate
from lead_assets_tests.advice.orgs import inputs_of


def false_alarms(org, metric, splits):
    """For each split of the org's accounts, whether it came out significant."""
    start = LAST_MONTH.plus(-5).start.date()
    experiments = [
        {"name": f"A/A {number}", "treatment": "best_channel", "metric": metric, "start": start}
        for number in range(splits)
    ]
    verdicts = inputs_of(org).run_experiments(*experiments).results["verdict"]
    return verdicts.replace_strict({"better": True, "worse": True, "no clear difference": False})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--leads", type=int, default=4000)
    parser.add_argument("--orgs", type=int, default=10)
    parser.add_argument("--splits", type=int, default=200)
    given = parser.parse_args()
    orgs = [simulate(given.leads, seed=seed) for seed in range(given.orgs)]
    for metric in ("click_rate", "conversion"):
        alarms = pl.concat(false_alarms(org, metric, given.splits) for org in orgs)
        print(f"{metric}: {alarms.mean():.1%} of {len(alarms):,} A/A experiments were significant")
