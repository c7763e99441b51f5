import shutil

from lead_assets.demo import LAST_MONTH
from lead_assets.features.timelines import Timelines
from lead_assets_tests.running import add_activity, drop, partition
from lead_assets_tests.serve.conftest import client_of, score

LEAD = {"fields": {"title": "CEO"}}


def test_half_a_run_is_never_served(acme, published):
    client, lead_id = client_of(acme.home), published["lead_id"][0]
    before = score(client, lead_id=lead_id)
    add_activity(acme, lead_id)
    assert score(client_of(acme.home), lead_id=lead_id) == before

    store = partition(acme).store
    timelines = store.read("timelines", Timelines)
    emptied = timelines.model_copy(update={"events": timelines.events.clear()})
    store.write("timelines", emptied, ["drops"])
    assert score(client, lead_id=lead_id) == before
    latecomer = client_of(acme.home).post("/api/orgs/acme/score", json=LEAD)
    assert (latecomer.status_code, latecomer.headers["Retry-After"]) == (503, "30")


def test_the_newest_published_month_is_served_until_it_is_erased(acme):
    client, month, later = client_of(acme.home), str(LAST_MONTH), str(LAST_MONTH.plus(1))
    assert client.get("/api/orgs/acme").json()["month"] == month
    shutil.copytree(acme.assets / month, acme.assets / later, ignore=lambda *_: ["exports"])
    assert client.get("/api/orgs/acme").json()["month"] == month
    shutil.copytree(acme.assets / month / "exports", acme.assets / later / "exports")
    assert client.get("/api/orgs/acme").json()["month"] == later

    shutil.rmtree(acme.assets)
    assert client.get("/api/orgs").json() == []
    assert client.post("/api/orgs/acme/score", json=LEAD).status_code == 404


def test_damaged_assets_and_broken_settings_are_explained(acme):
    settings = drop(acme.home, "acme", "org.yaml", "exclude_domain: [a.example]")
    broken = client_of(acme.home).get("/api/orgs/acme")
    assert (broken.status_code, "exclude_domains" in broken.text) == (503, True)
    settings.unlink()
    (acme.assets / str(LAST_MONTH) / "people" / "table.parquet").write_bytes(b"PAR1")
    damaged = client_of(acme.home).get("/api/orgs/acme")
    assert (damaged.status_code, "damaged" in damaged.text) == (503, True)
