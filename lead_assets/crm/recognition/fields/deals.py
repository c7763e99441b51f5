"""A deal's dates, whether it was won, and its amount."""

from lead_assets.crm.recognition import hints
from lead_assets.crm.recognition.columns import coincide, precedes
from lead_assets.crm.recognition.fields.finder import BY_HEADER, Finder


def find_deal_facts(finder: Finder) -> None:
    finder.take("won_at", finder.times("won|win|gewonnen"), BY_HEADER)
    finder.take("lost_at", finder.times("lost|loss|verloren"), BY_HEADER)
    finder.take("closed_at", finder.times(hints.CLOSED)[:1], BY_HEADER)
    finder.take("created_at", finder.times(hints.CREATED)[:1], BY_HEADER)
    times = sorted(finder.times(), key=lambda each: -each.fill)
    opened = finder.held.get("created_at") or sorted(
        times, key=lambda one: -sum(precedes(one, other) for other in times)
    )
    finder.take("created_at", opened[:1], "it is the first date", len(times) <= 2)
    later = [each for each in finder.times() if precedes(opened[0], each)]
    if not finder.held.keys() & {"stage", "won_at"}:
        flags = [each for each in finder.free() if each.is_flag]
        closings = [*finder.held.get("closed_at", ()), *later]
        sure = [each for each in flags if each.says("won|win|success")] or [
            each
            for each in flags
            for date in closings
            if each.fill < 1 and coincide(each.sample.is_not_null(), date.sample.is_not_null())
        ]
        finder.take("won", sure[:1], "it says yes or no once a deal has closed")
        flags = [each for each in flags if len(each.values) > 1]
        finder.take("won", flags[:1] if closings else [], "it says yes or no", is_clear=False)
    if not finder.held.keys() & {"closed_at", "won_at"}:
        has_outcome = bool(finder.held.keys() & {"stage", "won"})
        is_clear = has_outcome and len(later) == 1 and later[0].fill < 1
        finder.take("closed_at", later[:1], "it follows the opening", is_clear)
    numbers = [c for c in finder.free() if c.kind == "number" and c.says(hints.AMOUNT)]
    own = [each for each in numbers if each.position not in finder.reading.lent]
    finder.take("amount", own[:1], BY_HEADER)
