import re
from dataclasses import replace

import dagster as dg
import polars as pl
import pytest

from lead_assets.defs.instance import open_instance
from lead_assets.demo import simulate
from lead_assets.storage import ledger
from lead_assets.storage.home import Home
from lead_assets.storage.values import read_value
from lead_assets_tests.browser import browser  # noqa: F401
from lead_assets_tests.report.test_page import report_path
from lead_assets_tests.running import cli, drop, exported, summary

EXPERIMENT = "experiments: [{name: <i>, treatment: score, metric: conversion, start: 2025-06-01}]"
HOSTILE = (
    '</td></svg></script><script>document.title="run"</script><img src=x>'
    "=HYPERLINK(1) $x^2$ {{ 7*7 }} ![a](b)"
)


def hostile_org():
    """Users' text is hostile wherever it can reach the page. One such column decides the scores."""
    org = simulate(leads=1200)
    converts = pl.col("converted_at").is_not_null().cast(pl.Int64)
    leads = org.leads.with_columns(
        (converts * 6 + pl.int_range(pl.len()) % 10).alias(f"<b>{HOSTILE}"),
        company=pl.col("company") + " " + HOSTILE,
        source=HOSTILE + pl.col("source"),
    )
    return replace(
        org,
        leads=leads,
        accounts=org.accounts.with_columns(name=pl.col("name") + " " + HOSTILE),
        activities=org.activities.with_columns(pl.col("type", "asset") + HOSTILE),
        messages=org.messages.with_columns(channel=HOSTILE + pl.col("channel")),
    )


@pytest.fixture(scope="module")
def org(tmp_path_factory):
    """Scored once, with a control group and a lead from Salesforce."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LEAD_ASSETS_HOME", str(tmp_path_factory.mktemp("hostile")))
        patch.delenv("DAGSTER_HOME", raising=False)
        home = Home.from_environment()
        hostile_org().write(home.drops / "a&b")
        drop(home, "a&b", "sf.csv", "Id,Company,IsConverted\n00Q00000000000a,Acme,0")
        drop(home, "a&b", "org.yaml", EXPERIMENT)
        cli("run", "--org", "a&b")
    return home.org("a&b")


def test_the_report_works_offline_and_shows_hostile_text_as_text(org, browser):  # noqa: F811
    page, problems, requests = browser.new_page(), [], []
    page.on("console", lambda message: problems.append(message.text))
    page.on("pageerror", lambda error: problems.append(error))
    page.on("request", lambda request: requests.append(request.url))
    page.goto(report_path(org).as_uri())

    rows = page.locator("#leads tbody tr:visible")
    first_rows = rows.count()
    page.locator("#leads button").click()
    assert rows.count() > first_rows > 0
    scored = exported(org).filter(status="scored").unique("person_id", maintain_order=True)
    wanted = scored[100:].drop_nulls("company").row(0, named=True)
    page.fill("#search", f"{wanted['lead_id'].lower()} hyperlink")
    assert rows.locator(".who b").all_text_contents() == [wanted["company"].removeprefix("'")]
    page.fill("#search", "(no such lead")
    assert rows.count() == 0
    assert "Nothing here matches" in page.inner_text("#leads output")

    for place in ("#leads", "#accounts", "#attributes", "#channels"):
        assert "<script>document.title" in page.text_content(place), place
    assert "</svg></script>" in page.text_content("#drivers svg")
    assert page.locator("img, script").count() == 1
    assert page.title() == "a&b: lead scores for June 2025"
    assert not problems
    assert requests == [page.url]


def test_no_user_text_reaches_dagsters_markdown(org):
    with open_instance(org.home) as instance:
        events = instance.get_latest_materialization_events(instance.all_asset_keys())
    said = [each for e in events.values() for each in e.asset_materialization.metadata.values()]
    markdown = [each.value for each in said if isinstance(each, dg.MarkdownMetadataValue)]
    assert markdown
    assert "HYPERLINK" not in "".join(markdown)


def test_a_control_group_shows_neither_in_the_report_nor_in_the_ledger(org):
    hidden = set(exported(org).filter(status="control")["lead_id"])
    entry = read_value(ledger.LedgerEntry, *ledger.entry_folders(org.ledger))
    shown = set(re.findall(r"L\d{7}", report_path(org).read_text(encoding="utf-8")))
    assert hidden and shown
    assert hidden.isdisjoint({*shown, *entry.leads["lead_id"]})
    assert summary(org)["experiments"][0]["verdict"] == "running"


def test_write_back_files_are_published_with_the_rest(org):
    assert exported(org, "write_back/salesforce_lead.csv")["Id"].to_list() == ["00Q00000000000aEAA"]
