"""Driving the product as a user does."""

import json

import polars as pl
from click.testing import CliRunner

from lead_assets.cli import main
from lead_assets.demo import LAST_MONTH
from lead_assets.orgs.intake import Intake
from lead_assets.orgs.partition import Partition


def cli(*args, succeeds=True):
    result = CliRunner().invoke(main, [str(arg) for arg in args], catch_exceptions=False)
    assert (result.exit_code == 0) == succeeds, result.output
    return result.output


def drop(home, org, name, text):
    path = home.drops / org / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def partition(org, month=LAST_MONTH):
    return Partition(Intake(org), month)


def exported(org, file="leads.csv", month=LAST_MONTH):
    return pl.read_csv(org.exports / str(month) / file, infer_schema=False)


def summary(org, month=LAST_MONTH):
    return json.loads((org.exports / str(month) / "summary.json").read_bytes())


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def add_activity(org, lead_id, name="more.csv", times=1):
    """A small incremental drop, inside the last simulated month."""
    rows = [f"{lead_id},{LAST_MONTH}-28T10:{minute:02}:00Z,form_fill" for minute in range(times)]
    return drop(org.home, org.name, name, "\n".join(["lead_id,occurred_at,type", *rows]))
