"""Whole runs on a simulated org that is lopsided in one way, beside the same org as it is."""

import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from lead_assets.demo import simulate
from lead_assets_tests.benchmarks.measure import measure

ROW = pl.int_range(pl.len())


def one_account_of_50000_contacts(org):
    theirs = pl.Series(np.random.default_rng(0).permutation(org.leads.height) < 50_000)
    shared = {
        "company": pl.lit("Colossus Group"),
        "email": pl.col("lead_id") + "@colossus.example",
        "country": pl.lit("US"),
        "city": pl.lit("Chicago"),
        "account_id": pl.lit(None),
    }
    moved = (pl.when(theirs).then(new).otherwise(name).alias(name) for name, new in shared.items())
    return replace(org, leads=org.leads.with_columns(moved))


def one_lead_with_a_million_events(org):
    first = org.leads.filter(pl.col("converted_at").is_null()).sort("created_at")["lead_id"][0]
    burst = org.activities.sample(1_000_000, with_replacement=True, seed=0).with_columns(
        lead_id=pl.lit(first), occurred_at=pl.col("occurred_at") - pl.duration(seconds=ROW % 9973)
    )
    events = pl.concat([org.activities, burst]).drop("activity_id", strict=False)
    return replace(org, activities=events)


def with_5000_types_and_assets(org):
    varied = org.activities.with_columns(
        type=pl.format("type {}", ROW % 5000), asset=pl.format("asset {}", ROW * 7 % 5000)
    )
    return replace(org, activities=varied)


def as_it_is(org):
    return org


def main():
    org = simulate(60_000, seed=41)
    for change in (
        as_it_is,
        one_account_of_50000_contacts,
        one_lead_with_a_million_events,
        with_5000_types_and_assets,
    ):
        with tempfile.TemporaryDirectory() as home:
            change(org).write(Path(home, "drops", "org"))
            cost = measure("lead-assets", "run", "--org", "org", home=home)
        print(f"{change.__name__.replace('_', ' '):32} {cost}", flush=True)


if __name__ == "__main__":
    main()
