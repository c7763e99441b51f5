"""`lead-assets names`: company-name resolution on its own."""

import gzip
import re
import zlib
from pathlib import Path

import polars as pl

from lead_assets.commands.console import say
from lead_assets.crm.files.delimited import to_utf8
from lead_assets.crm.files.limits import MAX_FILE_BYTES, refuse_large
from lead_assets.crm.files.sheet import MARGIN_ROWS
from lead_assets.crm.headers import header_key
from lead_assets.crm.spreadsheet import write_csv
from lead_assets.errors import InputError
from lead_assets.identity.names import resolve_names
from lead_assets.settings.identity import IdentitySettings

_ADDED = ["company_id", "canonical_name"]

# The header `name`, and the delimiter on either side of it.
_NAME_HEADER = re.compile(rb'(?i)(?:^|([,;\t|]))[ "]*name[ "]*(?:([,;\t|])|$)')
# In a file of one column, a comma is part of a name.
_NO_DELIMITER = b"\x1f"


def names(source: Path, out: Path) -> None:
    rows = _read_every_row(source)
    if taken := [column for column in _ADDED if column in rows.columns]:
        raise InputError(f"{source} already has a column `{taken[0]}`. Rename or remove it.")
    typed = next(column for column in rows if header_key(column.name) == "name")
    typed = typed.str.strip_chars().rename("name")
    companies = resolve_names(typed, IdentitySettings())
    found = typed.to_frame().join(companies, on="name", how="left", maintain_order="left")
    write_csv(rows.hstack(found[_ADDED]), out)
    count = companies["company_id"].drop_nulls().n_unique()
    say(f"Rows: {rows.height:,}. Companies: {count:,}. Wrote {out}")


def _read_every_row(source: Path) -> pl.DataFrame:
    """Unlike a drop's reader, keeps blank rows and a last row called `Total`: rows must line up."""
    try:
        with (gzip.open if source.suffix == ".gz" else open)(source, "rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise InputError(f"{source} is damaged. Copy or export it again.") from None
    refuse_large(str(source), len(data))
    lines = to_utf8(str(source), data, None).splitlines()
    for number, line in enumerate(lines[:MARGIN_ROWS]):
        if header := _NAME_HEADER.search(line):
            delimiter = (header[1] or header[2] or _NO_DELIMITER).decode()
            text = b"\n".join([*lines[number:], b""])
            try:
                return pl.read_csv(text, separator=delimiter, infer_schema=False)
            except pl.exceptions.PolarsError:
                raise InputError(
                    f"{source} has a row with too many cells, or a stray quotation mark. "
                    "Open it in a spreadsheet, check its columns, and save it as CSV."
                ) from None
    raise InputError(
        f"{source} is not a CSV file with a column `name`. Rename the column of names."
    )
