"""Every benchmark, or the named ones: `uv run python -m lead_assets_tests.benchmarks [NAME ...]`.

Each is a module here, which takes further options when it is run by itself. One that needs data
or a peer that was not given is passed over, and says so.
"""

import argparse
import subprocess
import sys
from pathlib import Path

# Each benchmark's commands. `{…}` stands for an option.
BENCHMARKS = {
    "small": ["runs --leads 1000 --daemon", "api --leads 4000"],
    "large": ["runs --daemon --backfill", "api --leads 125000", "report"],
    "peer": ["runs --peer {peer}"],
    "huge": ["runs --leads 1250000", "extremes"],
    "reading": ["reading", "formats"],
    "names": [
        "name_accuracy {data}/names",
        "name_speed {data}/name_list.csv.gz",
        "name_speed {data}/name_list.csv.gz --scaling",
    ],
    "accounts": ["account_groups --seeds 3", "account_scores --leads 4000", "account_scores"],
    "features": ["windows"],
    "funnels": ["funnels {data}/funnels"],
    "tournament": ["tournament {data}/tables --peer {autogluon}"],
    "advice": ["reasons", "channels --seeds 10", "experiments"],
    "sensor": ["sensor"],
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(BENCHMARKS))
    parser.add_argument(
        "--data", type=Path, help="holds funnels/, tables/, names/ and name_list.csv.gz"
    )
    parser.add_argument("--peer", help="the end-to-end peer's command; see runs.py")
    parser.add_argument("--autogluon", help="the Python of AutoGluon's environment")
    args = parser.parse_args()
    if unknown := set(args.names) - BENCHMARKS.keys():
        parser.error(f"no benchmark is called {', '.join(unknown)}")
    given = {name: value for name, value in vars(args).items() if value}

    failed = False
    for name in args.names or BENCHMARKS:
        for command in BENCHMARKS[name]:
            print(f"\n== {command}", flush=True)
            try:
                module, *options = (word.format(**given) for word in command.split())
            except KeyError as missing:
                print(f"Passed over: it needs --{missing.args[0]}.")
                continue
            run = subprocess.run([sys.executable, "-m", f"{__package__}.{module}", *options])
            failed |= run.returncode != 0
    sys.exit(failed)


main()
