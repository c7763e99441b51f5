"""Opens a file by what it holds, whatever it is called."""

import csv
import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator
from pathlib import Path, PurePosixPath

import polars as pl

from lead_assets.crm.files import limits
from lead_assets.crm.files.delimited import read_delimited, read_lines, to_utf8
from lead_assets.crm.files.header_row import find_header
from lead_assets.crm.files.nested import from_typed, with_json_cells_opened
from lead_assets.crm.files.sheet import MARGIN_ROWS, Sheet, make_sheet, whole_sheet
from lead_assets.errors import InputError

_TABLE_SUFFIX = r"csv|tsv|tab|txt|psv|dat|(nd)?jsonl?|gz|zip|xls[xm]?|parquet"
# A gzip file in a zip archive is as deep as exports go.
_MAX_DEPTH = 2
_CHUNK_BYTES = 2**24
_JSON_OBJECTS = rb"(\[\s*)?\{"
_DAMAGE = (
    EOFError,
    OSError,
    RuntimeError,
    csv.Error,
    zipfile.BadZipFile,
    zlib.error,
    pl.exceptions.PolarsError,
)


def read_sheets(
    path: Path,
    name: str,
    known: Collection[str],
    encoding: str | None,
    is_list: Callable[[str], bool],
) -> list[Sheet]:
    """Every table in a file. Something that is no table comes as a sheet with no headers.

    `known` holds the keys of the headers to look for below a title. `is_list` says by its name
    whether a table is a list, which is read whole and may be empty.
    """
    try:
        sheets = [
            with_json_cells_opened(sheet, known)
            for member, data in _members(path, name)
            for sheet in _tables(member, data, known, encoding, is_list)
        ]
    except _DAMAGE as error:
        raise _damaged(name, error) from None
    if not sheets and not is_list(name):
        raise InputError(f"{name} is empty. Copy or export it again, or remove it.")
    return sheets


def _members(path: Path, name: str) -> Iterator[tuple[str, bytes]]:
    """The name and content of the file, or of each file packed in it."""
    limits.refuse_large(name, path.stat().st_size)
    total = 0
    for member, data in _unpack(name, path.read_bytes(), _MAX_DEPTH):
        total += len(data)
        limits.refuse_large(name, total, unpacked=True)
        yield member, data


def _unpack(name: str, data: bytes, depth: int) -> Iterator[tuple[str, bytes]]:
    if depth and data.startswith(b"\x1f\x8b"):
        # Measured first, so that what is too large is never held in memory.
        with gzip.open(io.BytesIO(data)) as stream:
            while stream.read(_CHUNK_BYTES):
                limits.refuse_large(name, stream.tell(), unpacked=True)
        yield from _unpack(name, gzip.decompress(data), depth - 1)
    elif depth and data.startswith(b"PK\x03\x04"):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            limits.refuse_large(name, sum(m.file_size for m in archive.infolist()), unpacked=True)
            if "[Content_Types].xml" in archive.namelist():
                yield name, data
                return
            for member in archive.infolist():
                hidden = PurePosixPath(member.filename).name.startswith((".", "~$"))
                if not member.is_dir() and not hidden:
                    yield from _unpack(f"{name}/{member.filename}", archive.read(member), depth - 1)
    else:
        yield name, data


def _tables(
    name: str,
    data: bytes,
    known: Collection[str],
    encoding: str | None,
    is_list: Callable[[str], bool],
) -> list[Sheet]:
    suffix = PurePosixPath(name).suffix.lower()[1:]
    if data.startswith(b"PAR1"):
        return [from_typed(name, _read_parquet(name, data))]
    # What follows the last full stop may also be part of a date, or nothing.
    is_other_kind = re.fullmatch(r"\d?[a-z]\w{0,4}", suffix) and not re.fullmatch(
        _TABLE_SUFFIX, suffix
    )
    if is_other_kind or not (data or suffix):
        return [Sheet.none(name)]
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return _worksheets(name, data, known, is_list)
    text = to_utf8(name, data, encoding)
    start = text[:4096].lstrip(b" \t\r\n\0")
    if not start:
        return []
    if is_list(name) and not re.match(_JSON_OBJECTS, start):
        return [read_lines(name, text)]
    if start.startswith(b"<"):
        raise InputError(f"{name} is a web page, not a table. Export it as CSV or XLSX.")
    if re.match(_JSON_OBJECTS, start) or "json" in suffix:
        is_document = re.match(rb"\[|\{\s*\n", start)
        try:
            records = (pl.read_json if is_document else pl.read_ndjson)(
                text, infer_schema_length=None
            )
        except pl.exceptions.PolarsError:
            raise InputError(
                f"{name} is not valid JSON with one object to a line. If it was only partly "
                "copied, copy it again."
            ) from None
        return [from_typed(name, records)]
    return [read_delimited(name, text, known)]


def _read_parquet(name: str, data: bytes) -> pl.DataFrame:
    """Its footer tells how large it would unpack, so that too large a file never is."""
    from pyarrow import ArrowException, parquet

    try:
        footer = parquet.read_metadata(io.BytesIO(data))
    except ArrowException as error:
        raise _damaged(name, error) from None
    limits.refuse_wide(name, footer.num_columns)
    encoded = sum(footer.row_group(at).total_byte_size for at in range(footer.num_row_groups))
    # Repeated values encode to almost nothing, but each cell takes at least a byte once read.
    limits.refuse_large(name, max(encoded, footer.num_rows * footer.num_columns), unpacked=True)
    return pl.read_parquet(data)


def _worksheets(
    name: str, data: bytes, known: Collection[str], is_list: Callable[[str], bool]
) -> list[Sheet]:
    import fastexcel

    try:
        book = fastexcel.read_excel(data)
        grids = {
            title: book.load_sheet(title, header_row=None, skip_rows=0, dtypes="string").to_polars()
            for title in book.sheet_names
        }
    except fastexcel.FastExcelError as error:
        raise _damaged(name, error) from None
    grids = {title: grid for title, grid in grids.items() if grid.height}
    sheets = []
    for title, grid in grids.items():
        limits.refuse_wide(name, grid.width)
        label = f"{name}/{title}" if len(grids) > 1 else name
        if is_list(label):
            sheets.append(whole_sheet(label, grid))
            continue
        headers, data_row, note = find_header(grid.head(MARGIN_ROWS).rows(), known)
        rows = grid.select(pl.all().str.normalize("NFC")).with_row_index("line", offset=1)
        sheets.append(make_sheet(label, headers, rows.slice(data_row), note=note))
    return sheets


def _damaged(name: str, error: Exception) -> InputError:
    # A library's own message may quote the file's cells, so it is not passed on.
    cause = error.strerror if isinstance(error, OSError) and error.strerror else None
    return InputError(
        f"{name} cannot be read ({cause or 'it is damaged, locked or only partly copied'}). "
        "Copy or export it again."
    )
