"""Whole runs on a simulated org: from the command line, by the daemon, and beside a peer.

The peer is any command that takes `DROP_FOLDER YYYY-MM HORIZON_DAYS OUT.csv` and writes the
columns `lead_id` and `probability`.
"""

import argparse
import json
import shlex
import shutil
import socket
import subprocess
import tempfile
import time
from datetime import timedelta
from pathlib import Path
from statistics import fmean

import dagster as dg
import polars as pl
from sklearn.metrics import average_precision_score, roc_auc_score

from lead_assets.demo import LAST_MONTH, simulate
from lead_assets_tests.benchmarks.measure import environment, measure

# The drop ends this many months before the simulation does, which leaves outcomes to judge by.
LATER_MONTHS = 6
MONTH = LAST_MONTH.plus(-LATER_MONTHS)
ORG = "simulated"
RUNS_EACH_SIDE = 3


def simulate_history(leads, seed):
    """An org that has about `leads` leads after 24 months, and goes on."""
    pilot = simulate(5000, 24 + LATER_MONTHS, seed)
    share = pilot.through(MONTH).leads.height / pilot.leads.height
    return simulate(round(leads / share), 24 + LATER_MONTHS, seed)


def quality(org, scores_csv, horizon_days):
    """On the leads that were open at the cutoff. One that has no probability counts as 0."""
    still_open = pl.col("converted_at").is_null() & pl.col("disqualified_at").is_null()
    converted = pl.col("converted_at") < MONTH.cutoff + timedelta(days=horizon_days)
    scores = pl.read_csv(scores_csv, infer_schema=False)
    rows = (
        org.through(MONTH)
        .leads.filter(still_open)
        .select("lead_id")
        .join(org.leads.select("lead_id", y=converted.fill_null(False)), on="lead_id")
        .join(scores.select("lead_id", p=pl.col("probability").cast(float)), "lead_id", "left")
        .fill_null(0)
    )
    y, p = rows["y"], rows["p"]
    return (
        f"AUC {roc_auc_score(y, p):.3f}  average precision {average_precision_score(y, p):.3f}  "
        f"predicted/actual {p.sum() / y.sum():.2f}"
    )


def add_small_drop(drop, known):
    rows = known.activities.tail(100).with_columns(type=pl.lit("page_view"))
    rows.drop("activity_id", strict=False).write_csv(drop / "more.csv")


def by_daemon(home, drop):
    """Seconds from a finished copy to published scores with the UI up, and from the run's start."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = ["lead-assets", "ui", "--port", str(port)]
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, env=environment(home), stdout=quiet, stderr=quiet) as ui:
        try:
            time.sleep(20)
            shutil.copytree(drop, home / "drops" / ORG)
            start = time.perf_counter()
            while not (home / "exports" / ORG / str(MONTH)).exists():
                if time.perf_counter() - start > 1800:
                    raise SystemExit("The daemon published nothing.")
                time.sleep(0.2)
            waited, published_at = time.perf_counter() - start, time.time()
            with dg.DagsterInstance.from_config(str(home / "dagster")) as instance:
                return waited, published_at - instance.get_run_records(limit=1)[0].start_time
        finally:
            ui.terminate()


def fresh_run_seconds(drop):
    with tempfile.TemporaryDirectory() as home:
        shutil.copytree(drop, Path(home, "drops", ORG))
        return measure("lead-assets", "run", "--org", ORG, home=home).seconds


def beside_peer(command, org, drop, days, out):
    """The peer's minutes average out a shared host's swings. One short run of ours would not."""
    ours = [fresh_run_seconds(drop) for _ in range(RUNS_EACH_SIDE)]
    peer = measure(*shlex.split(command), drop, MONTH, days, out)
    ours += [fresh_run_seconds(drop) for _ in range(RUNS_EACH_SIDE)]
    print(f"peer      {peer}  {days} days  {quality(org, out, days)}")
    print(f"Full runs before and after it: {', '.join(f'{each:.1f}' for each in ours)} s.")
    print(f"On average they are {peer.seconds / fmean(ours):.1f} times as fast as the peer.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--leads", type=int, default=125_000)
    parser.add_argument("--seed", type=int, default=41)
    parser.add_argument("--peer", help="the peer's command")
    parser.add_argument("--backfill", action="store_true", help="also time twelve months")
    parser.add_argument("--daemon", action="store_true", help="also time a run by the sensor")
    args = parser.parse_args()

    org = simulate_history(args.leads, args.seed)
    known = org.through(MONTH)
    print(f"{known.leads.height:,} leads, {known.activities.height:,} activities", end=", ")
    print(f"{known.messages.height:,} messages")
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch, "home")
        drop, exports = home / "drops" / ORG, home / "exports" / ORG / str(MONTH)
        drop.mkdir(parents=True)
        known.write(drop)

        def run(*options):
            return measure("lead-assets", "run", "--org", ORG, *options, home=home)

        print(f"--help    {measure('lead-assets', '--help')}")
        full = run()
        days = json.loads((exports / "summary.json").read_bytes())["horizon_days"]
        print(f"full run  {full}  {days} days  {quality(org, exports / 'leads.csv', days)}")
        if args.peer:
            beside_peer(args.peer, org, drop, days, Path(scratch, "peer.csv"))
        if args.daemon:
            waited, ran = by_daemon(Path(scratch, "watched"), drop)
            print(
                f"by daemon {waited:7.2f} s from drop to scores, of which the run took {ran:.2f} s"
            )
        add_small_drop(drop, known)
        rescore = run("--rescore")
        print(f"rescore   {rescore}  {rescore.seconds / full.seconds:.0%} of the full run")
        if args.backfill:
            print(f"12 months {run('--month', f'{MONTH.plus(-11)}..{MONTH}')}")


if __name__ == "__main__":
    main()
