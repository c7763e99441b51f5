"""An entry, merged with what the drop already says of the person."""

from typing import Any

from lead_assets.crm.staging import OPT_OUTS
from lead_assets.serve.entry import Entry

# Stands for the id of a lead that has none. No file can hold it, as cells are trimmed.
_NO_ID = " entered"


def merge(
    entry: Entry, by_id: dict[str, Any] | None, by_address: dict[str, Any] | None
) -> dict[str, Any]:
    """The person's row, as a run would make it from the drop and this entry."""
    if by_id:  # a newer version of their record
        row = by_id | entry.values
    elif by_address:  # a second record, which fills blanks and reopens them if disqualified
        row = by_address | {k: v for k, v in entry.values.items() if by_address[k] is None}
        if row["status"] == "disqualified":
            row |= {"status": "scored", "disqualified_at": None}
    else:
        lead_id = entry.lead_id or _NO_ID
        row = entry.values | {"person_id": lead_id, "lead_ids": [lead_id], "status": "scored"}
    # Where they disagree on consent, the strictest wins.
    records = [record for record in (entry.values, by_id, by_address) if record]
    return row | {name: True for name in OPT_OUTS if any(each.get(name) for each in records)}
