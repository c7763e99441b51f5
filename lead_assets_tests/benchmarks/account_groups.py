"""Account groups against the true accounts of simulated orgs.

uv run python -m lead_assets_tests.benchmarks.account_groups --leads 4000 --seeds 5
"""

import argparse
import tempfile
import time
from pathlib import Path

from lead_assets.crm.cutoff import cut_at
from lead_assets.crm.drop import read_drop
from lead_assets.demo import simulate
from lead_assets.identity.accounts import group_accounts
from lead_assets.identity.firmographics import describe_firms
from lead_assets.identity.names import canonical_names
from lead_assets.identity.people import resolve_people
from lead_assets.settings import Settings
from lead_assets_tests.benchmarks.clusters import agreement, report

MONTHS = 24


def judge(org, folder):
    settings = Settings()
    org.write(folder)
    tables, _ = cut_at(read_drop(folder, sorted(folder.glob("*.csv")), settings), org.last_month)
    accounts = tables.accounts
    people = resolve_people(tables.leads, accounts, tables.opportunities, settings)

    started = time.process_time()
    names = canonical_names(people, accounts, settings)
    groups = group_accounts(people, accounts, names, settings)
    describe_firms(people, accounts, groups, tables.company_reference, settings, folder)
    seconds = time.process_time() - started

    leads = people.select("person_id", lead_id="lead_ids").explode("lead_id")
    rows = leads.join(groups, on="person_id").join(org.true_accounts, on="lead_id")
    return agreement(rows["account_key"], rows["true_account"]) | {"cpu_seconds": seconds}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--leads", type=int, default=4000)
    parser.add_argument("--seeds", type=int, default=5)
    arguments = parser.parse_args()
    figures = {}
    for seed in range(arguments.seeds):
        with tempfile.TemporaryDirectory() as folder:
            figures[f"seed {seed}"] = judge(simulate(arguments.leads, MONTHS, seed), Path(folder))
    report(f"{arguments.leads:,} simulated leads", figures)


if __name__ == "__main__":
    main()
