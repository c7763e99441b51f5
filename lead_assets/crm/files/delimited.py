"""CSV, TSV and other delimited text."""

import csv
import io
import unicodedata
from collections.abc import Collection
from itertools import islice

import polars as pl

from lead_assets.crm.files.header_row import find_header
from lead_assets.crm.files.limits import refuse_wide
from lead_assets.crm.files.sheet import MARGIN_ROWS, Sheet, make_sheet, whole_sheet
from lead_assets.errors import InputError

# In order of trust: text that is valid in an earlier one is almost never meant as a later one.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]
_DELIMITERS = [",", ";", "\t", "|"]
# Holds the header of the widest file allowed.
_TOP_BYTES = 2**19
# Enough to tell the dialect, which takes time in proportion.
_DIALECT_CHARACTERS = 8_000
_WIDEST_LIST = 1_000


def to_utf8(name: str, data: bytes, encoding: str | None) -> bytes:
    if data.isascii() and not encoding:
        return data
    from charset_normalizer import from_bytes

    allowed = [encoding] if encoding else _ENCODINGS
    matches = from_bytes(data, cp_isolation=allowed, threshold=100, preemptive_behaviour=False)
    readings = {codec: match for match in matches for codec in match.could_be_from_charset}
    for codec in [*allowed, *readings]:
        if codec in readings:
            decoded = str(readings[codec])
            text = unicodedata.normalize("NFC", decoded.removeprefix("\ufeff"))
            is_as_given = codec == "utf_8" and text is decoded and not readings[codec].bom
            return data if is_as_given else text.encode()
    raise InputError(f"{name} is not {encoding} text. Correct or remove `encoding` in org.yaml.")


def read_lines(name: str, text: bytes) -> Sheet:
    """A list that someone may have typed, whose lines need not agree on anything."""
    lines = text.replace(b"\0", b"").decode().splitlines()
    delimiter = max(_DELIMITERS, key="".join(lines[:MARGIN_ROWS]).count)
    # A line at a time, so that a stray quotation mark swallows no others.
    rows = [next(csv.reader([line], delimiter=delimiter), []) for line in lines]
    # Very many cells on a line are a run of entries, and not a table.
    rows = [row if len(row) <= _WIDEST_LIST else [" ".join(row)] for row in rows]
    cells = pl.Series(rows, dtype=pl.List(pl.String))
    columns = (cells.list.get(at, null_on_oob=True) for at in range(max(map(len, rows))))
    return whole_sheet(name, pl.DataFrame({str(at): each for at, each in enumerate(columns)}))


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
    refuse_wide(name, max(len(row) for row, _ in top_rows))
    headers, data_row, note = find_header([row for row, _ in top_rows], known)
    header_line = top_rows[data_row - 1][1] if data_row else 0
    # Polars reads well-formed quoting only, which `5" pipe` and `a, "b"` are not.
    is_padded = f'{delimiter} "' in top and f'{delimiter}"' not in top
    try:
        rows = _cells(
            _requoted(name, text, delimiter) if is_padded else text,
            delimiter,
            header_line,
            len(headers),
        )
    except pl.exceptions.ComputeError:
        rows = _cells(_requoted(name, text, delimiter), delimiter, header_line, len(headers))
    line = pl.int_range(pl.len()) + header_line + 1
    if b'"' in text and text.count(b"\n") > header_line + rows.height:
        breaks = pl.sum_horizontal(pl.all().str.count_matches("\n", literal=True))
        line += breaks.cum_sum() - breaks
    # Spreadsheets use semicolons where the comma is the decimal mark, but so do other programs.
    mark = None if delimiter == ";" else "."
    sheet = make_sheet(name, headers, rows.with_columns(line=line), mark, note)
    _refuse_cut_off(sheet, text, delimiter)
    return sheet


def _cells(text: bytes, delimiter: str, header_line: int, width: int) -> pl.DataFrame:
    return pl.read_csv(
        text,
        has_header=False,
        separator=delimiter,
        skip_lines=header_line,
        schema={str(position): pl.String for position in range(width + 1)},
        truncate_ragged_lines=True,
        missing_columns="insert",
        extra_columns="ignore",
        raise_if_empty=False,
    )


def _requoted(name: str, text: bytes, delimiter: str) -> bytes:
    lines, tidy = io.StringIO(text.decode(), newline=""), io.StringIO()
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    writer, line = csv.writer(tidy, delimiter=delimiter), 1
    try:
        for row in reader:
            writer.writerow(row)
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"{name}: a quotation mark on line {line} is never closed, or is in the middle of a "
            "cell. If the file was only partly copied, copy it again. Otherwise mend that line."
        ) from None
    return tidy.getvalue().encode()


def _refuse_cut_off(sheet: Sheet, text: bytes, delimiter: str) -> None:
    """A copy that was interrupted ends in a short row with no line break after it."""
    if text.endswith(b"\n") or sheet.rows.height < 2:
        return
    *earlier, last = text[-_TOP_BYTES:].decode(errors="ignore").split("\n")[-MARGIN_ROWS:]
    *widths, width = (
        len(next(csv.reader([row], delimiter=delimiter), [])) for row in [*earlier, last]
    )
    is_data = sheet.rows["line"][-1] > text.count(b"\n")
    if is_data and width < len(sheet.headers) <= min(widths[1:], default=0):
        raise InputError(
            f"{sheet.name} stops in the middle of line {sheet.rows['line'][-1]}, so it was only "
            "partly copied. Copy or export it again."
        )
