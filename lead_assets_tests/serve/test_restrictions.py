"""Who is not scored, and what is never advised."""

import polars as pl
import pytest

from lead_assets.advice.experiments.split import split
from lead_assets.demo import LAST_MONTH
from lead_assets.settings import load_settings
from lead_assets_tests.running import drop
from lead_assets_tests.serve.conftest import client_of, score

REFUSALS = {"email_opt_out": True, "sms_opt_out": "yes", "do_not_call": 1}


@pytest.fixture
def open_leads(acme, published):
    crm = pl.read_csv(acme.drops / "leads.csv", infer_schema=False)
    return published.filter(status="scored").join(crm.drop_nulls("email"), on="lead_id")


def test_a_refused_channel_is_never_advised(api, published):
    known = published.filter(status="scored", best_channel="SMS")["lead_id"][0]
    for lead in ({"lead_id": known}, {}):
        assert score(api, **lead, fields=REFUSALS)["best_channel"] not in ("SMS", "Email", "Call")


def test_a_refusal_on_record_outlasts_a_new_entry(api, open_leads):
    refuser = open_leads.filter(sms_opt_out="true").row(0, named=True)
    fields = REFUSALS | {"email": refuser["email"].upper(), "sms_opt_out": False}
    for lead in ({"lead_id": refuser["lead_id"]}, {"lead_id": "new"}, {}):
        answer = score(api, **lead, fields=fields)
        assert answer["known"]
        assert answer["best_channel"] != "SMS"


def test_suppression_and_excluded_domains_hold_from_the_next_request(acme, open_leads):
    client, lead = client_of(acme.home), open_leads.row(0, named=True)
    assert score(client, lead_id=lead["lead_id"])["status"] == "scored"
    drop(acme.home, "acme", "suppress.csv", f"{lead['lead_id']}\ngone@new.example")
    drop(acme.home, "acme", "org.yaml", "exclude_domains: [rival.example]")
    for request in (
        {"lead_id": lead["lead_id"]},
        {"fields": {"email": lead["email"]}},
        {"fields": {"email": "Gone@new.example"}},
    ):
        answer = score(client, **request)
        assert (answer["status"], answer["score"], answer["account"]) == ("suppressed", None, None)
    rival = score(client, fields={"email": "jo@eu.rival.example"})
    assert (rival["status"], rival["score"]) == ("excluded_domain", None)

    drop(acme.home, "acme", "half_copied.csv", "")
    assert score(client_of(acme.home), lead_id=lead["lead_id"])["status"] == "suppressed"


@pytest.mark.parametrize("treatment", ["score", "best_channel"])
def test_a_control_group_goes_without_its_treatment(acme, open_leads, treatment):
    experiment = f"{{name: t, treatment: {treatment}, metric: conversion, start: {LAST_MONTH}-01}}"
    drop(acme.home, "acme", "org.yaml", f"experiments: [{experiment}]")
    groups = pl.read_parquet(acme.assets / str(LAST_MONTH) / "account_groups" / "table.parquet")
    arms = split(load_settings(acme.drops).experiments[0], groups, LAST_MONTH.cutoff)
    leads, client = (
        open_leads.drop_nulls("best_channel").join(arms, on="person_id"),
        client_of(acme.home),
    )
    control, treated = (
        score(client, lead_id=leads.filter(control=arm)["lead_id"][0]) for arm in (True, False)
    )
    assert treated[treatment] is not None
    assert control[treatment] is control["best_channel"] is None
    stranger = client.post("/api/orgs/acme/score", json={"fields": {"title": "CEO"}}).json()
    if treatment == "score":
        assert (control["status"], control["probability"], control["reasons"]) == (
            "control",
            None,
            [],
        )
        assert stranger["problems"][0]["field"] == "lead_id"
        new = [score(client, lead_id=f"N{n}", fields={"title": "CEO"}) for n in range(8)]
        assert {each["status"] for each in new} == {"scored", "control"}
    else:
        assert stranger["best_channel"] is None
