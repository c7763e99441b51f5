"""Small simulated orgs, taken through the stage as the graph takes them."""

from datetime import datetime, timedelta

import numpy as np
import polars as pl

from lead_assets.crm import tables
from lead_assets.features.build import features_at
from lead_assets.features.in_one_go import training_set_from
from lead_assets.features.timelines import build_timelines
from lead_assets.identity import tables as identity
from lead_assets.schema import Schema
from lead_assets.settings import Settings

START = datetime(2023, 1, 1)


def day(number):
    return None if number is None else START + timedelta(days=float(number))


def timelines_of(leads, as_of, settings=None, until=None, **given):
    """`leads` has a `lead_id`, and may name its account in `company` and `final_company`."""
    leads = pl.DataFrame(leads)
    final = leads.get_column("final_company", default=None)
    leads = Schema(tables.PERSON_COLUMNS).conform(leads.drop("final_company", strict=False))
    converted = pl.col("converted_at").is_not_null() | pl.col("converted")
    people = identity.PEOPLE.conform(
        leads.with_columns(
            person_id="lead_id",
            lead_ids=pl.concat_list("lead_id"),
            converted=converted,
            status=pl.when(converted)
            .then(pl.lit("converted"))
            .when(pl.col("disqualified_at").is_not_null())
            .then(pl.lit("disqualified"))
            .otherwise(pl.lit("scored")),
        ).drop("lead_id")
    )
    frames = {
        name: tables.SCHEMAS[name].conform(pl.DataFrame(given[name]))
        if name in given
        else tables.SCHEMAS[name].empty()
        for name in ("accounts", "activities", "messages", "opportunities")
    }
    key = pl.coalesce("company", "person_id")
    groups = pl.concat(
        [
            people.select(
                "person_id", history_key=key, account_key=key if final is None else final
            ),
            frames["accounts"].select("account_id", history_key="name", account_key="name"),
        ],
        how="diagonal",
    )
    profiles = people.select("person_id", "country", "employees", "revenue")
    firmographics = identity.Firmographics(
        accounts=identity.ACCOUNT_PROFILES.empty(),
        people=identity.PERSON_PROFILES.conform(profiles),
    )
    summary = tables.DropSummary(
        files=tables.FILES.empty(),
        as_of=as_of,
        row_counts={},
        rejected_rows=0,
        withheld_columns={},
        notes=[],
        **{"outcomes_until": as_of, "activities_until": as_of} | (until or {}),
    )
    return build_timelines(
        people,
        identity.ACCOUNT_GROUPS.conform(groups),
        firmographics,
        summary=summary,
        settings=settings or Settings(),
        **frames,
    )


def training_set_of(timelines, grain="lead", **settings):
    return training_set_from(timelines, grain, Settings(**settings))


def days(numbers):
    """Times from an array of days, in which NaN is a blank."""
    offsets = pl.Series(np.asarray(numbers, float) * 86_400e6, nan_to_null=True)
    return offsets.cast(pl.Int64).cast(pl.Duration("us")) + START


def snapshot(timelines, plan, subject, at):
    """One subject's features at a moment, by their labels."""
    group = dict(timelines.people.select("person_id", "history_key").rows()).get(subject, subject)
    rows = pl.DataFrame({"subject_id": [subject], "group_id": [group], "snapshot_at": [at]})
    row = features_at(timelines, plan, rows).row(0, named=True)
    return {feature.label: row[feature.name] for feature in plan.features}


class Funnel:
    """Two years of leads who convert by a given chance, some weeks after they arrive."""

    DAYS = 730

    def __init__(self, chance, seed=0, mean_delay=45):
        self.dice = np.random.default_rng(seed)
        self.size = len(chance)
        self.created = self.dice.uniform(0, self.DAYS, self.size)
        self.will_convert = self.dice.random(self.size) < chance
        self.due = self.created + self.dice.exponential(mean_delay, self.size)
        self.converted = self.will_convert & (self.due < self.DAYS)

    def some(self, share):
        return self.dice.random(self.size) < share

    def leads(self, flat=False, **columns):
        dated = {
            "created_at": days(self.created),
            "converted_at": days(np.where(self.converted, self.due, np.nan)),
        }
        outcomes = {"converted": self.converted} if flat else dated
        ids = {"lead_id": np.arange(self.size).astype(str)}
        return pl.DataFrame(ids | outcomes | columns, nan_to_null=True)

    def timelines(self, flat=False, tables=None, **columns):
        return timelines_of(self.leads(flat, **columns), day(self.DAYS), **tables or {})
