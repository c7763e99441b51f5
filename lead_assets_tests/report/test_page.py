import re
from base64 import b64decode
from xml.etree import ElementTree

import dagster as dg
import polars as pl
from markupsafe import escape

from lead_assets.advice.channels import ChannelRanks
from lead_assets.advice.experiments import Experiments
from lead_assets.crm.tables import DropSummary
from lead_assets.demo import LAST_MONTH
from lead_assets.features.horizon import Horizon
from lead_assets.features.plan import GRAINS
from lead_assets.features.timelines import Timelines
from lead_assets.models.result import CUTOFFS, Tournament
from lead_assets.report.monitoring import Monitoring
from lead_assets.report.page import write_report
from lead_assets.report.ranking import Ranking
from lead_assets_tests.running import exported, partition, summary


def report_path(org):
    return org.exports / str(LAST_MONTH) / "report.html"


def sections_of(html):
    return re.findall('<section id="(.*?)"', html)


def test_the_report_leads_with_the_calls_of_the_exported_list(acme):
    html = report_path(acme).read_text(encoding="utf-8")
    calls = exported(acme).filter(tier="call").unique("person_id")
    expected = calls["probability"].cast(pl.Float64).sum()
    assert f"<h1>Call {calls.height} leads first. About {expected:.0f} should convert" in html
    low, high = map(int, re.search(r"Likely between (\d+) and (\d+)", html).groups())
    assert low < expected < high
    tier = summary(acme)["tiers"][0]
    assert (tier["subjects"], round(tier["expected_conversions"])) == (len(calls), round(expected))
    assert sections_of(html) == [
        *("lists", "monitoring", "evidence", "drivers", "attributes", "channels", "data")
    ]
    assert "lead_status" in html
    assert escape(exported(acme)["reason_1"][0].rpartition(" (")[0]) in html
    assert "@" not in html.split("</style>")[1]
    assert exported(acme, "scorecard.csv")["points"].count()


def test_the_main_charts_show_in_dagster(acme, instance):
    event = instance.get_latest_materialization_event(dg.AssetKey("report"))
    for title in ("gains", "calibration", "time to convert"):
        picture = event.asset_materialization.metadata[title].value
        encoded = re.fullmatch(r"!\[Chart\]\(data:image/svg\+xml;base64,(\S+)\)", picture)[1]
        assert ElementTree.fromstring(b64decode(encoded)).find(".//{*}path") is not None


def report_with(org, change_list=lambda ranked: ranked, **tournament):
    """The report of the stored month, had its lists and champions been otherwise."""
    read = partition(org).store.read
    page = write_report(
        org.name,
        str(LAST_MONTH),
        *(
            Ranking(
                change_list(read(f"ranked_{grain}s", pl.DataFrame)),
                read(f"{grain}_model_tournament", Tournament).model_copy(update=tournament),
            )
            for grain in GRAINS
        ),
        {grain: read(f"{grain}_present_features", pl.DataFrame) for grain in GRAINS},
        read("timelines", Timelines),
        read("forecast_horizon", Horizon),
        read("channel_ranks", ChannelRanks),
        read("experiments", Experiments),
        read("monitoring", Monitoring),
        read("drop_summary", DropSummary),
    )
    return page.html


def test_a_cold_start_promises_nothing_and_says_what_it_lacks(acme):
    html = report_with(
        acme,
        lambda ranked: ranked.with_columns(probability=pl.lit(None, pl.Float64)),
        cold_start=True,
        useful=False,
        cutoffs=CUTOFFS.empty(),
        notes=["A model needs 20 conversions."],
    )
    assert "It is too early to say how many will convert.</h1>" in html
    assert html.index("A model needs 20") < html.index("<section")
    assert "Chance" not in html


def test_scores_that_beat_no_random_pick_are_not_recommended(acme):
    html = report_with(acme, useful=False)
    assert "<h1>Do not rely on these scores" in html
    assert "should convert" not in html


def test_a_flat_table_is_promised_no_date(acme):
    assert re.search(r"<h1>.*% of leads like them convert", report_with(acme, horizon_days=None))


def test_a_month_without_open_leads_says_so_and_lists_nobody(acme):
    html = report_with(acme, pl.DataFrame.clear)
    assert "<h1>There are no open leads to score" in html
    assert {"lists", "monitoring", "drivers"}.isdisjoint(sections_of(html))
