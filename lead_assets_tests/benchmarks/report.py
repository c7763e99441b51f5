"""What monitoring and the report add to a run on a simulated org, in time and on disk."""

import argparse
import tempfile
from pathlib import Path

import dagster as dg

from lead_assets.storage.home import Home
from lead_assets.storage.ledger import entry_folders
from lead_assets_tests.benchmarks.measure import measure
from lead_assets_tests.benchmarks.runs import MONTH, ORG, simulate_history

# Far enough back for that list's horizon to have passed, so that monitoring has all its work.
EARLIER = MONTH.plus(-7)


def kilobytes(folder):
    return sum(path.stat().st_size for path in folder.iterdir()) / 1000


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--leads", type=int, default=125_000)
    parser.add_argument("--seed", type=int, default=41)
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        home = Home(Path(scratch))
        simulated = simulate_history(args.leads, args.seed)
        for month in (EARLIER, MONTH):
            simulated.through(month).write(home.drops / ORG)
            run = measure("lead-assets", "run", "--org", ORG, home=home.root)
        with dg.DagsterInstance.from_config(str(home.root / "dagster")) as instance:
            steps = instance.get_run_step_stats(instance.get_runs(limit=1)[0].run_id)
        seconds = {
            step.step_key.removeprefix("make_"): step.end_time - step.start_time for step in steps
        }
        without = run.seconds - seconds["monitoring"] - seconds["report"]
        print(f"whole run   {run}")
        for step in ("monitoring", "report"):
            print(f"{step:11} {seconds[step]:7.2f} s, adding {seconds[step] / without:.1%}")

        org = home.org(ORG)
        page = org.exports / str(MONTH) / "report.html"
        print(f"report.html {page.stat().st_size / 1000:,.0f} kB")
        print(
            f"ledger      {kilobytes(entry_folders(org.ledger)[-1]):,.0f} kB for each publication"
        )
        champion = max(map(kilobytes, (org.ledger / "champions").iterdir()))
        print(f"            {champion:,.0f} kB for each training")


if __name__ == "__main__":
    main()
