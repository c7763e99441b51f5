"""The columns whose words say how a lead or a deal has ended."""

from lead_assets.crm.cells.stages import given_meanings
from lead_assets.crm.recognition import hints
from lead_assets.crm.recognition.columns import MOSTLY, Column
from lead_assets.crm.recognition.fields.finder import Finder
from lead_assets.crm.recognition.reading import Finding
from lead_assets.crm.recognition.status_columns import agrees, is_named_status, is_status, stages_in


def find_mapped_status(finder: Finder) -> None:
    """A column whose values org.yaml calls won or lost is a status."""
    _add_status(
        finder, [each for each in finder.free() if _is_mapped(finder, each)], "org.yaml says so"
    )


def find_status(finder: Finder) -> None:
    find_mapped_status(finder)
    columns = [each for each in finder.free() if is_status(each, finder.settings)]
    named = [c for c in columns if is_named_status(c) or c.says(hints.TAGS)]
    if "status" in finder.held or "stage" in finder.held or any(map(is_named_status, named)):
        columns = named
    outcomes = [c for n in ("converted", "converted_at", "won") for c in finder.held.get(n, ())]
    columns = [c for c in columns if all(agrees(c, o, finder.settings) for o in outcomes if o.fill)]
    _add_status(finder, columns, "its words tell who has ended")
    # A CRM that keeps a lost lead at the stage that it had reached gives it a reason.
    statuses = finder.held.get("status", ())
    if not any("lost" in stages_in(each, finder.settings) for each in statuses):
        reasons = [
            c for c in finder.free() if c.says(hints.LOST_REASON) and c.kind and c.fill < MOSTLY
        ]
        # Beside a status that we know, it may be left over from before a lead was reopened.
        is_clear = not (statuses and finder.reading.is_by_headers)
        finder.take("lost_reason", reasons[:1], "only those who were lost have one", is_clear)


def _add_status(finder: Finder, columns: list[Column], why: str) -> None:
    name = "status" if finder.table == "leads" else "stage"
    if columns and name in finder.fields:
        finder.held[name] = [*finder.held.get(name, ()), *columns]
        finder.found[name] = Finding(finder.held[name], why)


def _is_mapped(finder: Finder, column: Column) -> bool:
    """Another file may have the same header over other values."""
    given = given_meanings(column.header, finder.settings)
    endings = [
        v for v, meaning in given.items() if meaning not in ("open", "opted_out", "yes", "no")
    ]
    return bool(endings) and column.cells.str.to_lowercase().is_in(endings).any()
