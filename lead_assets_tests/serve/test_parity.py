"""The API and the batch give one answer for one lead."""

from datetime import datetime, timedelta

import numpy as np
import polars as pl
import pytest

from lead_assets.demo import LAST_MONTH, simulate_cold_start
from lead_assets.months import Month, utc_now
from lead_assets.serve.profiles import Profiler
from lead_assets.serve.publication import Publication, published_store
from lead_assets_tests.running import cli, contents, drop, exported
from lead_assets_tests.serve.conftest import client_of, score


def assert_agree(answer, row):
    assert answer["status"] == row["status"]
    if row["status"] == "scored":
        assert answer["probability"] == pytest.approx(float(row["probability"]), abs=1e-6)
        assert answer["score"] == int(row["score"])
        assert answer["reasons"] == [row[f"reason_{n}"] for n in (1, 2, 3) if row[f"reason_{n}"]]


def test_a_known_lead_gets_its_published_score_reasons_and_channel(api, published):
    rows = published.gather_every(published.height // 25)
    assert {"scored", "converted"} <= set(rows["status"])
    for row in rows.iter_rows(named=True):
        answer = score(api, lead_id=row["lead_id"])
        assert_agree(answer, row)
        assert answer["best_channel"] == row["best_channel"]
        assert answer["account"]["account_key"] == row["account_key"]


def test_an_entered_lead_scores_as_it_will_once_it_is_in_the_drop(acme):
    """Also that a rescore is picked up without a restart, and that serving writes nothing."""
    before = exported(acme)
    crm = pl.read_csv(acme.drops / "leads.csv", infer_schema=False).join(before, on="lead_id")
    busiest = crm.filter(pl.col("account_key") == pl.col("account_key").mode().min())
    colleague = busiest.drop_nulls(["company", "country", "city"]).row(0, named=True)
    common = {"created_at": f"{LAST_MONTH}-10T09:00:00Z", "source": "Webinar"}
    leads = {
        "alone": common | {"email": "a@zyx.example", "company": "Zyxwv", "country": "Deutschland"},
        "joins": common | {name: colleague[name] for name in ("company", "country", "city")},
    }
    leads["alone"] |= {"title": "VP Sales", "employees": "51-200", "revenue": "$5M"}
    activities = [
        {"type": "page_view", "asset": "Pricing", "occurred_at": f"{LAST_MONTH}-27 10:00"},
        {"type": "form_submit", "asset": None, "occurred_at": f"{LAST_MONTH}-12 16:30"},
    ]
    client, files = client_of(acme.home), contents(acme.home.root)
    answers = {
        name: score(client, fields=fields, activities=activities) for name, fields in leads.items()
    }
    assert contents(acme.home.root) == files
    assert answers["alone"]["account"] is None
    assert answers["joins"]["account"]["colleagues"] > 3
    assert client.post("/api/orgs/acme/score", json={"lead_id": "alone"}).status_code == 404

    records = pl.DataFrame([fields | {"lead_id": name} for name, fields in leads.items()])
    events = pl.DataFrame([each | {"lead_id": name} for name in leads for each in activities])
    drop(acme.home, "acme", "more_leads.csv", records.write_csv())
    drop(acme.home, "acme", "more_activities.csv", events.write_csv())
    cli("run", "--org", "acme", "--rescore")
    for name, answer in answers.items():
        row = exported(acme).row(by_predicate=pl.col("lead_id") == name, named=True)
        assert_agree(answer, row)
        assert answer["best_channel"] == row["best_channel"]
        assert_agree(score(client, lead_id=name), row)
        # What the drop now holds counts once.
        assert_agree(score(client, lead_id=name, activities=activities), row)


def test_a_flat_table_agrees_whatever_its_columns_are_called(home):
    dice = np.random.default_rng(0)
    visits, plans = dice.integers(0, 2000, 400), dice.choice(["Free", "Team", "<b>2</b>"], 400)
    bought = dice.random(400) < 0.05 + visits / 4000 + 0.3 * (plans == "Team")
    table = pl.DataFrame(
        {
            "lead_id": [f"L{row}" for row in range(400)],
            "^.*$": visits,
            "region": plans,
            "Trial?": dice.choice(["TRUE", "FALSE"], 400),
            "Job": dice.choice(["CEO", "Analyst"], 400),
            "converted": [None] * 3 + bought[3:].astype(int).tolist(),
        }
    )
    drop(home, "flat", "leads.csv", table.write_csv())
    drop(home, "flat", "org.yaml", "model: logistic_regression\ncolumns: {title: Job}")
    cli("run", "--org", "flat")
    client, rows = client_of(home), exported(home.org("flat"), month=Month.current())
    inputs = {each["name"]: each for each in client.get("/api/orgs/flat").json()["inputs"]}
    assert set(inputs) == {"^.*$", "region", "Trial?", "title"}
    assert inputs["region"]["choices"] == ["<b>2</b>", "Free", "Team"]

    for record in table.head(10).iter_rows(named=True):
        lead_id, outcome = record.pop("lead_id"), record.pop("converted")
        row = rows.row(by_predicate=pl.col("lead_id") == lead_id, named=True)
        assert_agree(score(client, "flat", lead_id=lead_id), row)
        if outcome is None:  # A row that taught is scored by the model that never saw it.
            assert_agree(score(client, "flat", fields=record), row)
            as_typed = record | {"^.*$": f"{record['^.*$']:,}"}
            assert_agree(score(client, "flat", fields=as_typed), row)


def test_a_cold_start_gives_a_score_and_no_probability(home):
    (home.drops / "young").mkdir(parents=True)
    simulate_cold_start().write(home.drops / "young")
    cli("run", "--org", "young")
    client, best = client_of(home), exported(home.org("young")).row(0, named=True)
    known = score(client, "young", lead_id=best["lead_id"])
    assert (known["probability"], known["score"]) == (None, int(best["score"]))
    idle = score(client, "young", fields={"title": "CEO"})
    active = score(client, "young", activities=[{"type": "form_submit"}])
    assert active["probability"] is None
    assert active["score"] > idle["score"]
    assert "title" not in [each["name"] for each in client.get("/api/orgs/young").json()["inputs"]]


def test_what_is_newer_than_the_drop_keeps_its_true_age(api):
    def lead(today):
        def days_ago(days):
            return f"{today - timedelta(days=days):%Y-%m-%d}"

        visit = {"type": "page_view", "asset": "Pricing", "occurred_at": days_ago(3)}
        return {"fields": {"title": "CEO", "created_at": days_ago(40)}, "activities": [visit]}

    last_day = LAST_MONTH.cutoff - timedelta(days=1)
    assert datetime.fromisoformat(score(api, **lead(last_day))["as_of"][:-1]) == LAST_MONTH.cutoff
    assert score(api, **lead(utc_now())) == score(api, **lead(last_day))
    assert score(api, **lead(last_day - timedelta(days=60))) != score(api, **lead(last_day))


def test_a_person_is_profiled_as_in_the_batch(_served_home):
    month = Publication.read(published_store(_served_home.org("acme"), str(LAST_MONTH)))
    profiler = Profiler(month.company_reference)
    profiles = pl.concat(map(profiler.profile, month.people.head(60).iter_slices(1)))
    assert profiles.equals(month.firmographics.people.head(60))


def test_the_company_reference_fills_an_entered_leads_blanks():
    from lead_assets.crm.tables import COMPANY_REFERENCE
    from lead_assets.identity.tables import PEOPLE

    listed = {"name": ["Globex Corporation", "Initech"], "website": [None, "initech.io"]}
    reference = COMPANY_REFERENCE.conform(pl.DataFrame(listed | {"employees": [500, 40]}))

    def employees(**typed):
        person = PEOPLE.conform(pl.DataFrame([{"person_id": "1", **typed}]))
        return Profiler(reference).profile(person)["employees"].item()

    assert employees(company="GLOBEX Corp.") == 500
    assert employees(email="jo@initech.io") == 40
    assert employees(company="Globex", employees=7) == 7
    assert employees(company="Hooli") is None
