"""Ids, each spelled one way."""

import polars as pl

from lead_assets.errors import InputError

_SALESFORCE_SHORT = r"^(00[136QTUKv]|701)[0-9A-Za-z]{12}$"
_SUFFIX_LETTERS = dict(enumerate("ABCDEFGHIJKLMNOPQRSTUVWXYZ012345"))
_NO_REFERENCE = ["000000000000000AAA", "000000000000000"]
_ROUNDED = r"^\d([.,]\d+)?[eE]\+\d+$"
_GROUPED = r"^[1-9]\d{0,2}([,\s]\d{3})+$"
_AS_FLOAT = r"^(\d+)\.0$"
_LISTED_ID = r'[^\s;,\[\]"]+'


def clean_ids(ids: pl.Series, file: str) -> pl.Series:
    """Salesforce's in their long form, and none formatted as a number, like `12.0` or `1,200`."""
    if not ids.str.contains(r"^\d+[.,eE\s][+\d]|^(00|701)\w{12}").any():
        return ids
    if ids.str.contains(_ROUNDED).any():
        raise InputError(
            f"{file}: column {ids.name!r} has ids in the form 2.57E+11, so a spreadsheet has "
            "rounded them. Export the file again, and drop it without saving it from Excel."
        )
    ids = ids.set(ids.is_in(_NO_REFERENCE), None).str.replace(_AS_FLOAT, "$1")
    is_grouped = ids.str.contains(_GROUPED).fill_null(False)
    return _lengthened(ids.str.replace_all(r"[,\s]", "").zip_with(is_grouped, ids))


def row_ids(file: str, rows: int) -> pl.Series:
    """For records that have no id of their own."""
    return f"{file}:" + (pl.int_range(rows, eager=True) + 1).cast(pl.String)


def comparable(cells: pl.Series) -> pl.Series:
    """Keys without what differs between two files' spellings of them.

    >>> comparable(pl.Series(["GTX Pro", "gtxpro", "12.0"])).to_list()
    ['gtxpro', 'gtxpro', '12']
    """
    plain = _lengthened(cells.str.replace(_AS_FLOAT, "$1"))
    return plain.str.to_lowercase().str.replace_all(r"[\s,_-]", "")


def listed_ids(name: str) -> pl.Expr:
    """The ids in a cell such as `12;34` or `["12", "34"]`."""
    return pl.col(name).str.extract_all(_LISTED_ID)


def with_prefix(cells: pl.Series, prefix: str) -> pl.Series:
    """
    >>> with_prefix(pl.Series(["12", "12;34"]), "Contacts").to_list()
    ['Contacts:12', 'Contacts:12;Contacts:34']
    """
    return cells.str.replace_all(_LISTED_ID, f"{prefix}:${{0}}")


def _lengthened(ids: pl.Series) -> pl.Series:
    """
    >>> _lengthened(pl.Series(["00Q5e00000AbCdE", "00Q5e00000abcde", "7"])).to_list()
    ['00Q5e00000AbCdEEAV', '00Q5e00000abcdeEAA', '7']
    """
    # Salesforce's ids have letters. Without any, an id is another system's number.
    short = ids.filter(ids.str.contains(_SALESFORCE_SHORT) & ids.str.contains(r"\D")).unique()
    if short.is_empty():
        return ids

    def suffix(start: int) -> pl.Expr:
        letters = (pl.first().str.slice(start + bit, 1) for bit in range(5))
        bits = (c.is_between(pl.lit("A"), pl.lit("Z")) * 2**i for i, c in enumerate(letters))
        return pl.sum_horizontal(bits).replace_strict(_SUFFIX_LETTERS)

    long = short.to_frame().select(pl.concat_str(pl.first(), *map(suffix, (0, 5, 10))))
    return ids.replace(short, long.to_series())
