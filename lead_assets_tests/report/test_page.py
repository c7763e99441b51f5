import re
from base64 import b64decode
from dataclasses import replace
from xml.etree import ElementTree

import dagster as dg
import polars as pl

from lead_assets.demo import LAST_MONTH, simulate, simulate_cold_start
from lead_assets.months import Month
from lead_assets.storage import ledger
from lead_assets.storage.values import read_value
from lead_assets_tests.browser import browser  # noqa: F401
from lead_assets_tests.running import cli, drop, exported, summary

HOSTILE = (
    '</td></svg></script><script>document.title="run"</script><img src=x>'
    "=HYPERLINK(1) $x^2$ {{ 7*7 }} ![a](b)"
)


def report_path(org, month=LAST_MONTH):
    return org.exports / str(month) / "report.html"


def read_report(org, month=LAST_MONTH):
    html = report_path(org, month).read_text(encoding="utf-8")
    return html, re.findall('<section id="(.*?)"', html)


def test_the_report_leads_with_the_calls_of_the_exported_list(acme):
    html, sections = read_report(acme)
    calls = exported(acme).filter(tier="call").unique("person_id")
    expected = calls["probability"].cast(pl.Float64).sum()
    assert f"<h1>Call {calls.height} leads first. About {expected:.0f} should convert" in html
    low, high = map(int, re.search(r"Likely between (\d+) and (\d+)", html).groups())
    assert low < expected < high
    tier = summary(acme)["tiers"][0]
    assert (tier["subjects"], round(tier["expected_conversions"])) == (len(calls), round(expected))
    assert sections == [
        *("lists", "monitoring", "evidence", "drivers", "attributes", "channels", "data")
    ]
    assert "lead_status" in html
    assert "@" not in html.split("</style>")[1]


def test_the_main_charts_show_in_dagster(acme, instance):
    event = instance.get_latest_materialization_event(dg.AssetKey("report"))
    for title in ("gains", "calibration", "time to convert"):
        picture = event.asset_materialization.metadata[title].value
        encoded = re.fullmatch(r"!\[Chart\]\(data:image/svg\+xml;base64,(\S+)\)", picture)[1]
        assert ElementTree.fromstring(b64decode(encoded)).find(".//{*}path") is not None


def test_a_control_group_shows_neither_in_the_report_nor_in_the_ledger(acme):
    (acme.drops / "org.yaml").write_text(
        "experiments: [{name: scores, treatment: score, metric: conversion, start: 2025-06-01}]"
    )
    cli("run", "--org", "acme", "--rescore")
    html, sections = read_report(acme)
    hidden = set(exported(acme).filter(status="control")["lead_id"])
    entry = read_value(ledger.LedgerEntry, ledger.entry_folders(acme.ledger)[-1])
    shown = set(re.findall(r"L\d{7}", html))
    assert hidden and shown
    assert hidden.isdisjoint({*shown, *entry.leads["lead_id"]})
    assert "experiments" in sections
    assert summary(acme)["experiments"][0]["verdict"] == "running"


def test_a_cold_start_promises_nothing_and_an_empty_month_says_so(home):
    simulate_cold_start().write(home.drops / "young")
    for month in (LAST_MONTH, Month(2020, 1)):
        cli("run", "--org", "young", "--month", month)
    html, sections = read_report(home.org("young"))
    assert "It is too early to say how many will convert." in html
    assert "A model needs" in html
    assert "Chance" not in html
    assert {"attributes", "channels"}.isdisjoint(sections)
    html, sections = read_report(home.org("young"), Month(2020, 1))
    assert "There are no open leads to score" in html
    assert sections == ["data"]


def test_scores_that_beat_no_random_pick_are_not_recommended(home):
    rows = [f"{number},web,{number % 4 == 0}" for number in range(400)]
    drop(home, "flat", "leads.csv", "\n".join(["lead_id,source,converted", *rows]))
    cli("run", "--org", "flat")
    html, _ = read_report(home.org("flat"), Month.current())
    assert re.search("<h1>(Do not rely on these scores|.*too early to say)", html)
    assert "should convert" not in html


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


def test_the_report_works_offline_and_shows_hostile_text_as_text(home, instance, browser):  # noqa: F811
    hostile_org().write(home.drops / "a&b")
    cli("run", "--org", "a&b")
    org = home.org("a&b")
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

    # Dagster reads Markdown in these, and never in a table's cells.
    for key in instance.all_asset_keys():
        said = instance.get_latest_materialization_event(key).asset_materialization.metadata
        markdown = [each.value for each in said.values() if type(each) is dg.MarkdownMetadataValue]
        assert "HYPERLINK" not in "".join(markdown), key
