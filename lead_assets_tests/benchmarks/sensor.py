"""How long an idle tick of the `new_drops` sensor takes with many orgs.

uv run python -m lead_assets_tests.benchmarks.sensor [--orgs 500] [--files 5]
"""

import argparse
import os
import statistics
import tempfile
import time

import dagster as dg

from lead_assets.definitions import defs
from lead_assets.defs.instance import open_instance
from lead_assets.defs.sensors import new_drops
from lead_assets.storage.home import Home
from lead_assets_tests.running import drop

TICKS = 5


def tick(instance, cursor):
    with dg.build_sensor_context(
        instance_ref=instance.get_ref(), cursor=cursor, definitions=defs
    ) as context:
        result = new_drops.evaluate_tick(context)
    for request in result.dynamic_partitions_requests:
        instance.add_dynamic_partitions(request.partitions_def_name, request.partition_keys)
    return result


def measure(home, orgs, files):
    for org in range(orgs):
        for file in range(files):
            drop(home, f"org{org}", f"leads{file}.csv", f"lead_id,created_at\n{file},2024-03-05\n")
    with open_instance(home) as instance:
        cursor, requested, began = None, 0, time.perf_counter()
        while requested < orgs:
            result = tick(instance, cursor)
            cursor, requested = result.cursor, requested + len(result.run_requests)
        print(f"{orgs} new orgs were read and requested in {time.perf_counter() - began:.0f} s.")

        walls, cpus = [], []
        for _ in range(TICKS):
            wall, cpu = time.perf_counter(), time.process_time()
            result = tick(instance, cursor)
            walls.append(time.perf_counter() - wall)
            cpus.append(time.process_time() - cpu)
            assert not result.run_requests
    print(
        f"An idle tick, with {files} files an org: median {statistics.median(walls):.2f} s, "
        f"worst {max(walls):.2f} s, CPU {statistics.median(cpus):.2f} s."
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--orgs", type=int, default=500)
    parser.add_argument("--files", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["LEAD_ASSETS_HOME"] = folder
        os.environ.pop("DAGSTER_HOME", None)
        measure(Home.from_environment(), options.orgs, options.files)
