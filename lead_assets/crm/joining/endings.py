"""Conversions from other files, and dates for endings that have none."""

from datetime import datetime, timedelta

import polars as pl

from lead_assets.crm.linked_records import first_records
from lead_assets.crm.systems.common import EMAIL_SENT
from lead_assets.schema import TIME

# How long sales waits before giving up, in an org with no dated conversion to go by.
_USUAL_WAIT = timedelta(days=30)

# With this many deals for each status that says won, the deals are the fuller record. Where the
# statuses are enough to learn from, only won deals count against them.
_MORE_DEALS, _ENOUGH_WINS = 1.25, 20

_IS_UNDATED = pl.col("converted").fill_null(False) & pl.col("converted_at").is_null()


def with_conversions(leads: pl.DataFrame, conversions: pl.DataFrame) -> pl.DataFrame:
    """A person converts with the first row that names them, or that they name."""
    wins = conversions.filter(pl.col("converted").fill_null(True))
    converted, at = pl.col("converted"), pl.col("converted_at")
    for key in ("lead_id", "conversion_id"):
        firsts = wins.drop_nulls(key).group_by(key).agg(at.min())
        first = pl.col(key).replace_strict(firsts[key], firsts["converted_at"], default=None)
        leads = leads.with_columns(
            converted=converted.fill_null(False)
            | pl.col(key).is_in(firsts[key].implode()).fill_null(False),
            converted_at=pl.min_horizontal(at, first),
        )
    return leads


def wins_as_deals(leads: pl.DataFrame, deals: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """A few statuses that say Customer don't displace the many deals as the outcome. Whoever has
    such a status and no deal is given a won one."""
    winners = leads.filter("converted")
    counted = deals.remove("renewal") if deals.height else deals
    if winners.height >= _ENOUGH_WINS and counted.height and counted["won"].any():
        counted = counted.filter("won")
    if counted.height <= _MORE_DEALS * winners.height:
        return leads, deals
    lacking = winners.filter(~pl.col("lead_id").is_in(deals["lead_id"].implode()))
    theirs = lacking.select(
        "lead_id", created_at="converted_at", closed_at="converted_at", won=True, renewal=False
    )
    undecided = leads.with_columns(
        converted=pl.lit(None, pl.Boolean), converted_at=pl.lit(None, TIME)
    )
    return undecided, pl.concat([deals, theirs], how="diagonal")


def with_conversion_dates(leads: pl.DataFrame, deals: pl.DataFrame) -> pl.DataFrame:
    """A conversion with no date has that of the person's other record, or of their first deal,
    or of their account's."""
    undated = leads.select(_IS_UNDATED.sum()).item()
    has_dates = leads["converted_at"].count() > 0
    if not undated or not (has_dates or deals.height):
        return leads
    person = pl.lit(first_records(leads))
    dates = [pl.col("converted_at").min().over(person)]
    for key in ("lead_id", "account_id") if deals.height else ():
        firsts = (
            deals.remove("renewal").drop_nulls(key).group_by(key).agg(pl.col("created_at").min())
        )
        opened = pl.col(key).replace_strict(firsts[key], firsts["created_at"], default=None)
        dates.append(
            pl.when(opened >= pl.col("created_at").dt.truncate("1d").fill_null(opened))
            .then(opened)
            .min()
            .over(person)
        )
    date = pl.coalesce(dates)
    dated = leads.with_columns(
        converted_at=pl.when(_IS_UNDATED).then(date).otherwise("converted_at")
    )
    # A few dates would make a flat table neither one thing nor the other.
    return dated if has_dates or 2 * dated["converted_at"].count() > undated else leads


def with_disqualification_dates(
    leads: pl.DataFrame, activities: pl.DataFrame, newest_at: datetime | None
) -> pl.DataFrame:
    """A status has no date, and the record's last change is no guide: loading scores moves it.

    So sales is taken to have given up once the lead had been silent for as long as a conversion
    usually takes, and by that last change at the latest.
    """
    gave_up = pl.col("disqualified").fill_null(False) & ~pl.col("converted").fill_null(False)
    gave_up &= pl.col("disqualified_at").is_null()
    ids = leads.select(pl.col("lead_id").filter(gave_up)).to_series()
    if len(ids) and newest_at:
        touches = activities.filter(
            pl.col("lead_id").is_in(ids.implode()), pl.col("type") != EMAIL_SENT
        )
        last = touches.group_by("lead_id").agg(pl.col("occurred_at").max())
        touched = pl.col("lead_id").replace_strict(
            last["lead_id"], last["occurred_at"], default=None
        )
        wait = (leads["converted_at"] - leads["created_at"]).median()
        wait = max(wait, timedelta(days=1)) if isinstance(wait, timedelta) else _USUAL_WAIT
        at = pl.min_horizontal(
            pl.max_horizontal(touched, "created_at") + wait, "modified_at", pl.lit(newest_at)
        )
        leads = leads.with_columns(
            disqualified_at=pl.when(gave_up).then(at).otherwise("disqualified_at")
        )
    return leads.with_columns(disqualified=pl.when(gave_up).then(True))
