"""The demo org under other headers, and with its outcome elsewhere, is still the demo org."""

import random
import string

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from lead_assets.demo import simulate
from lead_assets_tests.crm.reading import read_folder, read_with_one_paste

TABLES = ("leads", "accounts", "activities", "opportunities", "messages")
STAGE_WORDS = [
    ("Closed Won", "Closed Lost", "Open"),
    ("Customer", "Junk", "Working"),
    ("Gewonnen", "Verloren", "Offen"),
    ("Wygrany", "Odrzucony", "Nowy"),  # words that the product does not know
]
CONVERTED, GAVE_UP = pl.col("converted_at").is_not_null(), pl.col("disqualified_at").is_not_null()


@pytest.fixture(scope="module")
def org():
    return simulate(leads=1200, months=14)


@pytest.fixture(scope="module")
def truth(org, tmp_path_factory):
    folder = tmp_path_factory.mktemp("plain")
    org.write(folder)
    return read_folder(folder).people()


def in_place(tables, dice):
    return tables


def in_a_stage_column(tables, dice):
    won, lost, going = map(pl.lit, dice.choice(STAGE_WORDS))
    leads = tables["leads"].with_columns(
        stage=pl.when(CONVERTED).then(won).when(GAVE_UP).then(lost).otherwise(going),
        stage_date=pl.coalesce("converted_at", "disqualified_at"),
    )
    return tables | {"leads": leads.drop("converted_at", "disqualified_at", "lead_status")}


def in_a_second_file(tables, dice):
    who = dice.choice(["lead_id", "lead_id", "email"])
    sales = tables["leads"].filter(CONVERTED).select(who, signed_on="converted_at")
    if dice.random() < 0.5:
        sales = sales.with_row_index("contract", offset=5000)
    return tables | {"leads": tables["leads"].drop("converted_at"), "contracts": sales}


def disguise(org, dice, folder):
    def nonsense():
        return "".join(dice.choices(string.ascii_lowercase, k=7))

    tables = {name: getattr(org, name) for name in TABLES}
    for name in TABLES[1:]:
        if dice.random() < 0.3:
            del tables[name]
    if dice.random() < 0.5 and "opportunities" in tables:
        # Not every conversion makes a deal, so the deals are no stand-in for the outcome.
        tables["opportunities"] = tables["opportunities"].sample(fraction=0.8, seed=0)
    if dice.random() < 0.3 and "activities" in tables:
        tables["leads"] = tables["leads"].with_columns(lead_status=pl.lit(None))
    tables = dice.choice([in_place, in_a_stage_column, in_a_second_file])(tables, dice)
    share, renames_files = dice.choice([0.2, 0.5, 1]), dice.random() < 0.5
    for name, table in tables.items():
        columns = dice.sample(table.columns, table.width) if dice.random() < 0.3 else table.columns
        headers = {column: nonsense() for column in columns if dice.random() < share}
        path = folder / f"{nonsense() if renames_files else name}.csv"
        table[columns].rename(headers).write_csv(path, datetime_format="%Y-%m-%d %H:%M:%S")


@pytest.mark.parametrize("seed", range(24))
def test_it_is_read_rightly_at_once_or_after_one_paste(org, truth, seed, tmp_path):
    disguise(org, random.Random(seed), tmp_path)
    reading, _ = read_with_one_paste(tmp_path)
    people = reading.people()
    facts = ["person_id", "lead_ids", "status", "created_at", "converted_at"]
    assert_frame_equal(people[facts], truth[facts])
