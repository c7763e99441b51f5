"""The whole `lead-assets names` command against string_grouper, or at two sizes.

uv run --with string_grouper python -m lead_assets_tests.benchmarks.name_speed NAMES.csv
uv run python -m lead_assets_tests.benchmarks.name_speed NAMES.csv --scaling
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl

OURS = "from lead_assets.cli import main; main()"
PEER = """
import sys, pandas, string_grouper
names = pandas.read_csv(sys.argv[1], keep_default_na=False, dtype=str)
names.join(string_grouper.group_similar_strings(names["name"])).to_csv(sys.argv[2], index=False)
"""


def measure(title, program, *arguments):
    """Runs a Python program, prints what it cost, and returns its wall and CPU seconds."""
    started = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-c", program, *arguments])
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{title} failed")
    wall, cpu = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
    print(f"{title}: {wall:.1f} s, {cpu:.1f} s of CPU, {usage.ru_maxrss / 1024:.0f} MB")
    return np.array([wall, cpu])


def measure_ours(source, folder):
    seconds = measure("lead-assets", OURS, "names", source, "--out", folder / "out.csv")
    sizes = pl.read_csv(folder / "out.csv", infer_schema=False)["company_id"].drop_nulls()
    print(f"  largest cluster: {sizes.unique_counts().max()} rows")
    return seconds


def simulated_list(names, size):
    """Copies of the list, each with its letters swapped another way.

    Each copy thus has the list's duplicates and look-alikes, and words of its own. Only first
    words change, so that trades and legal forms stay common to all.
    """
    random, letters = np.random.default_rng(0), list("abcdefghijklmnopqrstuvwxyz")
    first, others = names.str.extract(r"^(\S*)"), names.str.replace(r"^\S*", "")
    copies = [
        first.str.to_lowercase().str.replace_many(letters, random.permutation(letters).tolist())
        + others
        for _ in range(size // len(names) + 1)
    ]
    return pl.concat(copies).head(size).to_frame("name")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", type=Path)
    parser.add_argument("--scaling", action="store_true")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder, seconds = Path(temporary), []
        if arguments.scaling:
            names = pl.read_csv(arguments.names, infer_schema=False)["name"]
            for size in (100_000, 1_000_000):
                simulated_list(names, size).write_csv(folder / "in.csv")
                seconds.append(measure_ours(folder / "in.csv", folder))
        else:
            seconds.append(measure_ours(arguments.names, folder))
            seconds.append(measure("string_grouper", PEER, arguments.names, folder / "peer.csv"))
    print("Second over first: {:.1f} in wall time, {:.1f} in CPU".format(*seconds[1] / seconds[0]))


if __name__ == "__main__":
    main()
