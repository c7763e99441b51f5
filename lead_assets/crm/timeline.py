"""When things happened, and when a source stopped saying so."""

from collections.abc import Iterable
from datetime import datetime, time, timedelta

import polars as pl

from lead_assets.crm.staging import HAPPENINGS
from lead_assets.crm.tables import Tables

# A source has stopped if it has been silent for this many times its longest recent gap...
_SILENCE_FACTOR = 3
_RECENT_GAPS = 200
# ...and for longer than a holiday.
_MIN_SILENCE = timedelta(days=14)
# With fewer active days than this, there are no usual gaps to compare with.
_MIN_ACTIVE_DAYS = 10


def happenings(tables: Tables, among: Iterable[str] = HAPPENINGS) -> pl.Series:
    """The time of everything that happened."""
    return pl.concat(getattr(tables, table)[name] for table in among for name in HAPPENINGS[table])


def latest_before(limit: datetime, columns: Iterable[pl.Series]) -> datetime | None:
    latest = (times.filter(times < limit).max() for times in columns)
    return max((moment for moment in latest if isinstance(moment, datetime)), default=None)


def midnight_after(moment: datetime) -> datetime:
    return datetime.combine(moment.date() + timedelta(days=1), time())


def observed_until(times: pl.Series, as_of: datetime) -> datetime:
    """`as_of`, or the end of the source's last day if it has clearly stopped."""
    days = times.drop_nulls().dt.truncate("1d").unique().sort()
    if len(days) < _MIN_ACTIVE_DAYS:
        return as_of
    end = midnight_after(days[-1])
    longest_gap = max(days.diff().drop_nulls().tail(_RECENT_GAPS))
    return end if as_of - end > max(_SILENCE_FACTOR * longest_gap, _MIN_SILENCE) else as_of
