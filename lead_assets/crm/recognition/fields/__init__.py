"""Which of a sheet's columns hold the fields that its headers did not give away."""

from collections.abc import Callable
from functools import partial

from lead_assets.crm.mapping import Positions
from lead_assets.crm.recognition.fields.deals import find_deal_facts
from lead_assets.crm.recognition.fields.descriptions import find_account_name, find_descriptions
from lead_assets.crm.recognition.fields.finder import Finder
from lead_assets.crm.recognition.fields.keys import find_address, find_key, find_links
from lead_assets.crm.recognition.fields.lead_times import find_lead_times
from lead_assets.crm.recognition.fields.logs import (
    find_conversion,
    find_counts,
    find_event,
    find_permission,
)
from lead_assets.crm.recognition.fields.statuses import find_mapped_status, find_status
from lead_assets.crm.recognition.reading import Findings, Reading
from lead_assets.settings import Settings

Steps = dict[str, list[Callable[[Finder], None]]]

# The order matters, since a column that one step takes is not offered to the next.
_NATIVE_STEPS: Steps = {
    "leads": [find_key, find_address, find_links, find_status, find_lead_times],
    "accounts": [find_key, find_account_name],
    "opportunities": [find_links, find_key, find_status, find_deal_facts],
    "activities": [find_links, partial(find_event, time="occurred_at", kind="type")],
    "messages": [find_links, partial(find_event, time="sent_at", kind="channel"), find_counts],
    "conversions": [find_links, find_conversion],
    "opt_outs": [find_links, find_address, find_permission],
}
_CRM_STEPS: Steps = {"leads": [find_mapped_status], "opportunities": [find_mapped_status]}


def find_fields(
    reading: Reading, table: str, positions: Positions, drop: list[Reading], settings: Settings
) -> Findings:
    """What the sheet's other columns hold, if it is this table and has these fields already."""
    finder = Finder(reading, table, positions, drop, settings)
    steps = _CRM_STEPS if reading.layout and not reading.is_native else _NATIVE_STEPS
    for step in steps.get(table, ()):
        step(finder)
    if not reading.is_by_headers:
        find_descriptions(finder)
    return finder.found
