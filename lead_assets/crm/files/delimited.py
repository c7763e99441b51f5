"""CSV, TSV and other delimited text."""

import csv
import io
from collections.abc import Collection
from itertools import islice

import polars as pl

from lead_assets.crm.files.limits import refuse_wide
from lead_assets.crm.files.sheet import MARGIN_ROWS, Sheet, find_header, make_sheet
from lead_assets.errors import InputError

# In order of trust: text that is valid in an earlier one is almost never meant as a later one.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]
_DELIMITERS = [",", ";", "\t", "|"]
# Holds the header of the widest file allowed.
_TOP_BYTES = 2**19
# Enough to tell the dialect, which takes time in proportion.
_DIALECT_CHARACTERS = 8_000


def to_utf8(name: str, data: bytes, encoding: str | None) -> bytes:
    if data.isascii() and not encoding:
        return data
    from charset_normalizer import from_bytes

    allowed = [encoding] if encoding else _ENCODINGS
    matches = from_bytes(data, cp_isolation=allowed, threshold=100, preemptive_behaviour=False)
    readings = {codec: match for match in matches for codec in match.could_be_from_charset}
    for codec in [*allowed, *readings]:
        if codec in readings:
            return str(readings[codec]).removeprefix("\ufeff").encode()
    raise InputError(f"{name} is not {encoding} text. Correct or remove `encoding` in org.yaml.")


def read_delimited(name: str, text: bytes, known: Collection[str]) -> Sheet:
    from clevercsv import Sniffer

    text = text.replace(b"\0", b"")
    if b"\n" not in text[:_TOP_BYTES]:
        text = text.replace(b"\r", b"\n")
    top = text[:_TOP_BYTES].decode(errors="ignore")
    sample = top[:_DIALECT_CHARACTERS].rsplit("\n", 1)[0].lstrip()
    dialect = Sniffer().sniff(sample, delimiters=_DELIMITERS)
    delimiter = (dialect and dialect.delimiter) or ","

    reader = csv.reader(io.StringIO(top, newline=""), delimiter=delimiter, skipinitialspace=True)
    top_rows = [(row, reader.line_num) for row in islice(reader, MARGIN_ROWS)]
    headers, header_line = top_rows[find_header([row for row, _ in top_rows], known)]
    refuse_wide(name, len(headers))
    rows = pl.read_csv(
        text,
        has_header=False,
        separator=delimiter,
        skip_lines=header_line,
        schema={str(position): pl.String for position in range(len(headers) + 1)},
        truncate_ragged_lines=True,
        missing_columns="insert",
        extra_columns="ignore",
        raise_if_empty=False,
    )
    line = pl.int_range(pl.len()) + header_line + 1
    if b'"' in text and text.count(b"\n") > header_line + rows.height:
        breaks = pl.sum_horizontal(pl.all().str.count_matches("\n", literal=True))
        line += breaks.cum_sum() - breaks
    # Spreadsheets use semicolons where the comma is the decimal mark, but so do other programs.
    mark = None if delimiter == ";" else "."
    return make_sheet(name, headers, rows.with_columns(line=line), mark)
