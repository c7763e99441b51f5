"""The columns of a table whose rows are about people: events, conversions or refusals."""

from lead_assets.crm.cells.refusals import channels_in
from lead_assets.crm.recognition import hints
from lead_assets.crm.recognition.columns import MOSTLY
from lead_assets.crm.recognition.fields.finder import BY_HEADER, Finder
from lead_assets.crm.recognition.status_columns import is_named_status, is_status


def find_event(finder: Finder, time: str, kind: str) -> None:
    times = finder.times() or finder.times(hints.TIME)
    finder.pick(time, times, hints.TIME, "it is the only time")
    choices = [each for each in finder.free() if each.kind == "text" and each.fill > MOSTLY]
    choices = [c for c in choices if c.is_choice or c.says(hints.KIND)]
    choices = [
        c for c in choices if not c.says(f"{hints.SOMEONE_ELSE}|{hints.STATUS}|parent|related")
    ]
    choices.sort(key=lambda each: -each.values.str.contains(hints.TOUCHES).sum() / len(each.values))
    ways = [c for c in choices if c.values.str.contains("(?i)^(in|out)(bound|coming|going)$").all()]
    finder.take("direction", [] if finder.reading.is_by_headers else ways[:1], "it says in or out")
    choices = [each for each in choices if each not in ways]
    finder.pick(kind, choices, hints.KIND, "it is the only list of choices")


def find_counts(finder: Finder) -> None:
    counts = [each for each in finder.free() if each.is_whole_number or each.is_flag]
    counts.sort(key=lambda each: -each.sample.is_in(["0", "false"]).sum())
    finder.pick("clicks", counts, "click", "it is often 0")
    finder.pick("impressions", counts[1:], "impression", "it is the other count")


def find_permission(finder: Finder) -> None:
    """For a table with a row for each person and channel, or a list of phone numbers."""
    choices = [each for each in finder.free() if each.is_choice]
    channels = [
        c for c in choices if 2 * sum(bool(channels_in(v)) for v in c.values) >= len(c.values)
    ]
    finder.take(
        "channel", [c for c in channels if not c.says(hints.REMARK)][:1], "it names channels"
    )
    answers = [c for c in finder.free() if c.says(hints.PERMITTED) and (c.is_flag or c.is_choice)]
    finder.take("permitted", answers[:1] if "channel" in finder.held else [], BY_HEADER)
    phones = [
        c for c in finder.free() if c.kind == "phone" or (c.says(hints.PHONE) and not c.is_flag)
    ]
    finder.take("phone", phones[:1], "it holds phone numbers")


def find_conversion(finder: Finder) -> None:
    finder.pick("converted_at", finder.times(), hints.SUCCESS, "it is the only time")
    flags = [c for c in finder.free() if c.is_flag and c.says(hints.SUCCESS)]
    statuses = [c for c in finder.free() if is_named_status(c) and is_status(c, finder.settings)]
    finder.take("converted", statuses[:1], "its words tell which succeeded")
    lone = finder.free() if len(finder.reading.columns) == 2 else []
    finder.take("converted", (flags or [c for c in lone if c.is_flag])[:1], "it says yes or no")
