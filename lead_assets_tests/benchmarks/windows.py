"""Window features against a plain polars loop over the months, on simulated events.

uv run python -m lead_assets_tests.benchmarks.windows
"""

import time
from datetime import timedelta

import numpy as np
import polars as pl

from lead_assets.features.log import Log, Viewpoints
from lead_assets.months import Month

LEADS, EVENTS = 100_000, 2_000_000
TYPES = [f"type {number}" for number in range(18)]
WINDOWS = (1, 7, 30, 365, None)
FIRST = Month(2023, 1)
MOMENTS = [FIRST.plus(number).cutoff for number in range(24)]


def simulate():
    dice = np.random.default_rng(0)
    leads = pl.Series("lead", [f"L{number:06}" for number in range(LEADS)])
    offsets = dice.integers(0, (MOMENTS[-1] - FIRST.start).total_seconds(), EVENTS)
    events = pl.DataFrame(
        {
            "lead": leads.gather(dice.integers(0, LEADS, EVENTS)),
            "at": pl.Series(offsets * 1_000_000).cast(pl.Duration("us")) + FIRST.start,
            "type": pl.Series(TYPES).gather(dice.integers(0, len(TYPES), EVENTS)),
        }
    )
    return leads, events.sort("at")


def ours(leads, events):
    """108 columns: five counts and the recency of each type. Rows are by lead, then month."""
    rows = leads.to_frame().join(
        pl.DataFrame({"at": MOMENTS}), how="cross", maintain_order="left_right"
    )
    log = Log.of(events, "lead", "at", Viewpoints.of(rows["lead"], rows["at"]))
    streams = log.streams(pl.col("type"), TYPES)
    blocks = {days: log.windows.count(streams, len(TYPES), days) for days in WINDOWS}
    blocks["recency"] = log.windows.days_since(streams, len(TYPES))
    return pl.DataFrame(
        {
            f"{measure}_{kind}": values
            for measure, block in blocks.items()
            for kind, values in zip(TYPES, block, strict=True)
        }
    )


def polars_loop(leads, events):
    """The same columns, by grouping each month on integer keys. Rows are by month, then lead.

    Joining each type on is quicker than a pivot.
    """
    code = pl.col("lead").cast(pl.Enum(leads)).to_physical()
    events = events.with_columns(code, pl.col("type").cast(pl.Enum(TYPES)))
    everyone, months = leads.to_frame().select(code), []
    for moment in MOMENTS:
        within = {
            str(days): pl.col("at") >= (moment - timedelta(days) if days else FIRST.start)
            for days in WINDOWS
        }
        recency = (moment - pl.col("at")).dt.total_seconds() / 86_400
        grouped = (
            events.lazy()
            .filter(pl.col("at") < moment)
            .with_columns(**{name: flag.cast(pl.Float32) for name, flag in within.items()})
            .group_by("lead", "type")
            .agg(pl.col(*within).sum(), pl.col("at").max())
            .with_columns(recency=recency.cast(pl.Float32))
            .collect()
        )
        blocks = [
            everyone.join(part, on="lead", how="left", maintain_order="left")
            .select(pl.col(*within).fill_null(0), "recency")
            .select(pl.all().name.suffix(f"_{kind}"))
            for (kind,), part in sorted(grouped.partition_by("type", as_dict=True).items())
        ]
        months.append(pl.concat(blocks, how="horizontal"))
    return pl.concat(months)


def main():
    data, best, samples = simulate(), {}, {}
    leads = np.arange(0, LEADS, 97)
    places = {
        ours: np.add.outer(leads * len(MOMENTS), range(len(MOMENTS))),
        polars_loop: np.add.outer(leads, np.arange(len(MOMENTS)) * LEADS),
    }
    for method in (ours, polars_loop) * 3:
        wall, cpu = time.perf_counter(), time.process_time()
        frame = method(*data)
        took = (time.perf_counter() - wall, time.process_time() - cpu)
        best[method] = min(best.get(method, took), took)
        samples[method] = frame[places[method].ravel(), sorted(frame.columns)].to_numpy()
        del frame
    np.testing.assert_allclose(samples[ours], samples[polars_loop], rtol=1e-5)
    for method, (wall, cpu) in best.items():
        print(f"{method.__name__:12} {wall:5.2f} s, {cpu:5.2f} s of CPU")
    wall, cpu = np.divide(best[polars_loop], best[ours])
    print(f"{wall:.1f} times as fast ({cpu:.1f} by CPU); the sampled rows are equal")


if __name__ == "__main__":
    main()
