"""The short summary that ends a run."""

import json
from typing import Any

import polars as pl

from lead_assets.commands.console import say, show
from lead_assets.crm.tables import DropSummary
from lead_assets.orgs.partition import Partition

_TOP_LEADS = 5


def print_results(partition: Partition) -> None:
    summary = _summary(partition)
    say(f"\n{partition}, as of {summary['as_of'][:10]}", style="bold")
    for name, grain in (("leads", summary), ("accounts", summary["accounts"])):
        say(_headline(name, grain))
    if summary["horizon_days"] and not summary["cold_start"]:
        say(f"A probability is the chance to convert within {summary['horizon_days']} days.")
    if summary["dropped_columns"]:
        say(f"Columns left out (summary.json says why): {', '.join(summary['dropped_columns'])}")
    if summary["rejected_rows"]:
        say(f"Rows set aside: {summary['rejected_rows']:,}. `lead-assets check` says why.")
    for note in summary["notes"]:
        say(f"Note: {note}", style="yellow")
    _show_top_leads(partition)
    print_warnings(partition)
    say(f"Results are in {partition.exports}")


def print_warnings(partition: Partition) -> None:
    warnings = partition.store.read("drop_summary", DropSummary).warnings
    for warning in warnings:
        say(f"Warning: {warning}", style="bold yellow")
    if warnings:
        say(f"`lead-assets check --org {partition.org.name}` prints what to put in org.yaml.")


def print_one_line(partition: Partition) -> None:
    say(f"{partition}: {_headline('leads', _summary(partition))}")


def _summary(partition: Partition) -> dict[str, Any]:
    return json.loads((partition.exports / "summary.json").read_bytes())


def _headline(name: str, grain: dict[str, Any]) -> str:
    total = sum(grain["statuses"].values())
    if not total:
        return f"No {name} yet."
    rows = [row for row in grain["leaderboard"] if row["entrant"] == grain["champion"]]
    quality = f" (AUC {rows[0]['auc']:.2f})" if rows and rows[0]["auc"] is not None else ""
    scored = grain["statuses"].get("scored", 0)
    return f"Scored {scored:,} of {total:,} {name} with {grain['champion']}{quality}."


def _show_top_leads(partition: Partition) -> None:
    ranked = partition.store.read("ranked_leads", pl.DataFrame).filter(status="scored")
    chance = (pl.col("probability") * 100).round().cast(pl.Int64).cast(pl.String) + "%"
    top = ranked.head(_TOP_LEADS).select(
        pl.col("lead_id").alias("lead"), "company", "score", chance=chance, why="reason_1"
    )
    if top.height:
        say()
        show(top.select(column for column in top if column.count()))
        say()
