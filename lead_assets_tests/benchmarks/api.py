"""The API's latency, one request at a time, over HTTP on loopback.

uv run python -m lead_assets_tests.benchmarks.api --leads 4000

New leads are made from a simulated org's own people and their activities, each
under a new address, and none is sent twice.
"""

import argparse
import tempfile
import time
from pathlib import Path

import httpx
import numpy as np
import polars as pl
import psutil

from lead_assets.demo import simulate
from lead_assets.identity.tables import PEOPLE
from lead_assets.serve.entry import NATIVE
from lead_assets.serve.publication import Publication, newest_published_month, published_store
from lead_assets.storage.home import Home
from lead_assets_tests.benchmarks.measure import measure
from lead_assets_tests.serve.server import serving

RECENT_ACTIVITIES = 10


def requests_of(published, count):
    """By kind. Every one of them is scored."""
    people = published.people.filter(status="scored")
    people = people.sample(min(count, people.height), seed=0, shuffle=True)
    people = people.with_columns(email="new." + pl.col("email"))
    columns = [*NATIVE, *PEOPLE.extras(people)]
    kinds = {"known lead": [], "new lead": [], "new lead at a new company": []}
    for person in people.iter_rows(named=True):
        events = published.timelines.events.filter(person_id=person["person_id"])
        recent = events.tail(RECENT_ACTIVITIES)["type", "occurred_at", "asset"].cast(pl.String)
        fields = {name: str(person[name]) for name in columns if person[name] is not None}
        kinds["known lead"].append({"lead_id": person["person_id"]})
        kinds["new lead"].append({"fields": fields, "activities": recent.to_dicts()})
        firm = f"firm{len(kinds['new lead'])}"
        stranger = fields | {"email": f"jo@{firm}.example", "company": firm, "account_id": None}
        kinds["new lead at a new company"].append(
            {"fields": stranger, "activities": recent.to_dicts()}
        )
    return kinds


def milliseconds(client, org, lead):
    start = time.perf_counter()
    response = client.post(f"/api/orgs/{org}/score", json=lead)
    elapsed = time.perf_counter() - start
    assert response.json().get("status") == "scored", response.text
    return 1000 * elapsed


def time_requests(org, count):
    published = Publication.read(published_store(org, newest_published_month(org)))
    kinds = requests_of(published, count)
    champion = published.lead_model_tournament.champion
    print(f"{org.name}: {published.people.height:,} people, {champion}")
    with (
        serving(org.home.root) as (address, process),
        httpx.Client(base_url=address, timeout=None, trust_env=False) as client,
    ):
        server = psutil.Process(process.pid)
        print(f"first request: {milliseconds(client, org.name, kinds['known lead'][0]):,.0f} ms")
        for kind, leads in kinds.items():
            cpu_before = sum(server.cpu_times()[:2])
            times = [milliseconds(client, org.name, lead) for lead in leads]
            cpu = 1000 * (sum(server.cpu_times()[:2]) - cpu_before) / len(leads)
            p50, p95, p99 = np.percentile(times, [50, 95, 99])
            print(f"{kind}: p50 {p50:.0f} ms, p95 {p95:.0f}, p99 {p99:.0f}; mean CPU {cpu:.0f} ms")
        print(f"memory: {server.memory_info().rss / 1e9:.2f} GB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--leads", type=int, default=4000)
    parser.add_argument("--requests", type=int, default=200)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        home = Home(Path(scratch))
        simulate(given.leads, seed=41).write(home.drops / "simulated")
        measure("lead-assets", "run", "--org", "simulated", home=home.root)
        time_requests(home.org("simulated"), given.requests)
