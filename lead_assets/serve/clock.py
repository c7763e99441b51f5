"""Entered times, on the clock of a drop that may be weeks old.

Scores are computed at the drop's as-of time, since the weeks after it are unknown, not silent.
What is entered as newer keeps its true age: it is moved back by as much as the drop is old.
"""

from dataclasses import replace
from datetime import datetime, timedelta

from lead_assets.crm.drop import CLOCK_SLACK
from lead_assets.crm.timeline import midnight_after
from lead_assets.features.timelines import Timelines
from lead_assets.serve.entry import Entry
from lead_assets.serve.schemas import Refusal


def on_the_drops_clock(entry: Entry, timelines: Timelines, now: datetime, is_new: bool) -> Entry:
    def past(time: datetime | None, place: str) -> datetime:
        if time and time > now + CLOCK_SLACK:
            raise Refusal(place, "It is in the future.")
        return min(time or now, now)

    times = [
        past(activity["occurred_at"], f"activities.{at}.occurred_at")
        for at, activity in enumerate(entry.activities)
    ]
    values = dict(entry.values)
    if "created_at" in values:
        values["created_at"] = past(values["created_at"], entry.places["created_at"])
    elif is_new:
        values["created_at"] = min(times, default=now)

    # The activity log has a clock of its own, which may have stopped earlier.
    log_ends = min(timelines.as_of, timelines.activities_until)
    is_newer = values.get("created_at", datetime.min) >= timelines.as_of
    is_newer |= max(times, default=datetime.min) >= log_ends
    # A run that had this lead would score it at the next midnight.
    lag, log_lag = (
        max(midnight_after(now) - end, timedelta(0)) * is_newer
        for end in (timelines.as_of, log_ends)
    )
    return replace(
        entry,
        values={
            name: value - lag if isinstance(value, datetime) else value
            for name, value in values.items()
        },
        activities=[
            activity | {"occurred_at": time - log_lag}
            for activity, time in zip(entry.activities, times, strict=True)
        ],
    )
