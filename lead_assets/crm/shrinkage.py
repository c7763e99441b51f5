"""Stops a half-copied or wrongly filtered export from replacing good scores."""

from collections.abc import Mapping

from lead_assets.errors import InputError
from lead_assets.settings import Settings

# Clean-ups rarely remove more than this share of a table between two exports.
MAX_SHRINKAGE = 0.3
# A table with fewer rows than this can halve through everyday edits.
_MIN_ROWS = 20


def refuse_shrunken(
    row_counts: Mapping[str, int], published_row_counts: Mapping[str, int], settings: Settings
) -> None:
    """Raises if a table is much smaller than when scores were last published."""
    shrunken = {
        table: rows
        for table, before in published_row_counts.items()
        if (rows := row_counts.get(table, 0)) < (1 - MAX_SHRINKAGE) * before
        and (before >= _MIN_ROWS or (table == "leads" and not rows))
        and rows < settings.accept_row_counts.get(table, before)
    }
    if shrunken:
        falls = ", ".join(
            f"{table} from {published_row_counts[table]:,} rows to {rows:,}"
            for table, rows in shrunken.items()
        )
        accepted = ", ".join(f"{table}: {rows}" for table, rows in shrunken.items())
        raise InputError(
            f"The drop has shrunk since scores were last published: {falls}. Those scores stay. "
            "If an export is incomplete, drop it again. If the drop is right, add "
            f"`accept_row_counts: {{{accepted}}}` to org.yaml."
        )
