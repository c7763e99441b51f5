"""Limits on input, far above real exports, so that a wrong file is refused before it hurts."""

from lead_assets.errors import InputError

GIGABYTE = 1024**3
# A file is held in memory. Salesforce splits its backups at half a gigabyte.
MAX_FILE_BYTES = 2 * GIGABYTE
MAX_UNPACKED_BYTES = 4 * GIGABYTE
# Salesforce allows 900 custom fields on an object, and HubSpot about 1,000 properties.
MAX_COLUMNS = 5_000


def refuse_large(name: str, size: int, *, unpacked: bool = False) -> None:
    limit = MAX_UNPACKED_BYTES if unpacked else MAX_FILE_BYTES
    if size > limit:
        verb = "unpacks to" if unpacked else "holds"
        raise InputError(
            f"{name} {verb} more than {limit / GIGABYTE:g} GB, the limit for one file. "
            "Split it by date into several files."
        )


def refuse_wide(name: str, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(
            f"{name} has {columns:,} columns, and the limit is {MAX_COLUMNS:,}. "
            "Export it again with fewer."
        )
