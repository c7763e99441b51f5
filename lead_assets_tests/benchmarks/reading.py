"""How long a million-row CSV takes to read and validate, beside a bare `polars.read_csv`.

python -m lead_assets_tests.benchmarks.reading
"""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from lead_assets.crm.drop import read_drop
from lead_assets.demo import simulate
from lead_assets.settings import Settings

ROWS = 1_000_000
REPEATS = 5


def grown(frame, copies):
    """Copies of a simulated table, each with its own people."""
    return pl.concat(
        frame.with_columns(pl.col("lead_id") + f"-{copy}") for copy in range(copies)
    ).head(ROWS)


def seconds(work):
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    return time.perf_counter() - wall, time.process_time() - cpu


def compare(title, tables):
    with TemporaryDirectory() as tmp:
        files = [Path(tmp, f"{name}.csv") for name in tables]
        for path, table in zip(files, tables.values(), strict=True):
            table.write_csv(path, datetime_format="%Y-%m-%dT%H:%M:%SZ")
        runs = [
            (
                *seconds(lambda: [pl.read_csv(path, try_parse_dates=True) for path in files]),
                *seconds(lambda: read_drop(Path(tmp), files, Settings())),
            )
            for _ in range(REPEATS)
        ]
    bare_wall, bare_cpu, wall, cpu = map(min, zip(*runs, strict=True))
    print(
        f"{title}: {wall:.2f} s against {bare_wall:.2f} s, {wall / bare_wall:.1f} times; "
        f"CPU {cpu:.2f} s against {bare_cpu:.2f} s, {cpu / bare_cpu:.1f} times"
    )


def main():
    org = simulate(leads=20_000)
    compare("A million leads", {"leads": grown(org.leads, ROWS // org.leads.height)})
    leads = grown(org.leads.select("lead_id", "created_at"), ROWS // org.leads.height)
    row = pl.int_range(pl.len())
    further = {f"measure_{n}": (row.hash(n) % 100_000) / 100 for n in range(6)}
    further |= {f"kind_{n}": pl.format("kind {}", row.hash(n) % 9) for n in range(4)}
    further["trial_at"] = pl.col("created_at") + pl.duration(seconds=row)
    compare("A million leads with 11 further columns", {"leads": leads.with_columns(**further)})
    copies = ROWS // org.activities.height + 1
    people = grown(org.leads.select("lead_id", "created_at"), copies)
    compare("A million activities", {"leads": people, "activities": grown(org.activities, copies)})


if __name__ == "__main__":
    main()
