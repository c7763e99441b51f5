"""When each lead was created, and when it ended."""

from datetime import timedelta

import polars as pl

from lead_assets.crm.recognition import hints
from lead_assets.crm.recognition.columns import FEW_ROWS, MOSTLY, Column, coincide, precedes
from lead_assets.crm.recognition.fields.finder import BY_HEADER, Finder
from lead_assets.crm.recognition.links import best_link
from lead_assets.crm.recognition.reading import of_table
from lead_assets.crm.recognition.status_columns import stages_in

# A date that is usually longer before everything else is a birthday or a founding.
_LONGEST_WAIT = timedelta(days=3 * 365)


def find_lead_times(finder: Finder) -> None:
    ended = [each for each in finder.times(hints.GAVE_UP) if each.fill < MOSTLY]
    finder.take("disqualified_at", ended[:1], BY_HEADER)
    if not finder.held.keys() & {"converted", "status"}:
        ended = [each for each in finder.times(hints.CONVERTED) if each.fill < MOSTLY]
        finder.take("converted_at", ended[:1], BY_HEADER)
    if finder.lacks("status_at") and (statuses := finder.held.get("status")):
        _date_statuses(finder, stages_in(statuses[0], finder.settings))
    if finder.lacks("created_at") and not _is_supplement(finder):
        _date_creation(finder)


def _date_statuses(finder: Finder, stages: pl.Series) -> None:
    """A date that is filled for just those with one status is the date of that status."""
    won, lost = stages.eq_missing("won"), stages.eq_missing("lost")
    for reason in finder.held.get("lost_reason", ()):
        lost |= reason.sample.is_not_null()
    if (won | lost).all() and won.all() == won.any():  # One ending for all, as on a tab.
        dates = finder.times(f"{hints.CLOSED}|{hints.GAVE_UP}|won|lost")
        finder.take("status_at", dates[:1], BY_HEADER)
        return
    wanted = [won & ("converted_at" not in finder.held), lost, won | lost]
    if "disqualified_at" in finder.held:
        wanted[1] = wanted[0]
    dates = [
        each
        for rows in wanted
        for each in finder.times()
        if coincide(each.sample.is_not_null(), rows)
        and (rows.sum() >= FEW_ROWS or each.says(f"{hints.CLOSED}|{hints.SUCCESS}"))
    ]
    dates = list(dict.fromkeys(dates))
    finder.take("status_at", dates, "it is filled for just those who have ended")
    finder.take("status_at", finder.times(hints.STATUS_CHANGED, avoid=False)[:1], BY_HEADER)
    if won.any() and "converted_at" not in finder.held:
        # The date of a status may be filled for everyone, but so may many another.
        full = [each for each in finder.times() if each.fill > MOSTLY]
        starts = finder.held.get("created_at") or full
        later = [c for c in full if any(precedes(s, c) and not precedes(c, s) for s in starts)]
        finder.take("status_at", later[:1], "it follows the creation", is_clear=False)


def _date_creation(finder: Finder) -> None:
    ends = [c for name in ("converted_at", "status_at") for c in finder.held.get(name, ())]
    if "converted" in finder.held and not ends:  # A flat table needs no dates.
        return
    ends = [end for end in ends if end.fill]

    def is_start(column: Column) -> bool:
        waits = [(end.times - column.times).median() for end in ends]
        is_near = all(isinstance(wait, timedelta) and wait < _LONGEST_WAIT for wait in waits)
        return is_near and all(precedes(column, end) for end in ends)

    full = [each for each in finder.times() if each.fill > MOSTLY and is_start(each)]
    full = [each for each in full if not finder.is_withheld(each)]
    full.sort(key=lambda one: -sum(precedes(one, other) for other in full))
    named = [each for each in finder.times(hints.CREATED) if each.fill > MOSTLY]
    finder.take("created_at", named[:1], BY_HEADER)
    finder.take("created_at", full[:1], "it is the first date that everyone has")


def _is_supplement(finder: Finder) -> bool:
    """It has no addresses, and a wider file has the same people."""
    key, width = finder.held.get("lead_id"), len(finder.reading.columns)
    wider = [each for each in of_table(finder.others, "leads") if len(each.columns) > width]
    return bool(key and "email" not in finder.held and best_link(key, wider))
