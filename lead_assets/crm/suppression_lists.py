"""Finds every address and id in a suppression list, however it was typed."""

import re

import polars as pl

from lead_assets.crm.cells.kinds import ADDRESS, DATE_LIKE
from lead_assets.crm.files.sheet import MARGIN_ROWS, Sheet, whole_sheet
from lead_assets.crm.headers import plain_words
from lead_assets.crm.ids import clean_ids
from lead_assets.crm.recognition import hints
from lead_assets.crm.recognition.consent_files import list_name
from lead_assets.errors import InputError
from lead_assets.schema import FLAG, TEXT, Schema
from lead_assets.settings import Settings

ENTRIES = Schema(
    {
        "entry": (TEXT, "What the user is told of: an address, an id, or a line with neither"),
        "value": (TEXT, "The address, or what may be the id"),
        "is_address": (FLAG, "Otherwise it is taken for an id"),
    }
)

_SUPPRESS = r"suppress(ed|ions?)?(list)?\d*\b"
_LIST_NAME = rf"\b({_SUPPRESS}|erasures?\b|forgotten|rtbf|deletion requests?)|{hints.BLOCK_LIST}"
_PERSON = "lead|record|contact|prospect|person|crm|customer|client|user"
_ID_HEADER = rf"^(ids?|({_PERSON}) ?(ids?|no|nr|number|ref))$"
_HEADER = rf"{_ID_HEADER}|^(\w+ )?(adresse )?(e ?mails?|address(es)?)( address(es)?)?$|{_LIST_NAME}"
_WORD = r"""[^\s,;|/<>()\[\]"'#=?&]+"""
# A number in a sentence is an id only where the sentence says so, or in a link to the record.
_NAMED_NUMBER = rf"(?i)(\b(id|{_PERSON})s?[\s:#/=-]*|[#(])\d+\b"
_ONLY_NUMBERS = r"^[\d\s,;|.]+$"


def is_suppression_list(name: str, settings: Settings) -> bool:
    """By org.yaml, or by the name of the file, its folder or its worksheet."""
    if given := settings.of_file(name):
        return given.table == "suppression_list"
    parts = [plain_words(part) for part in name.split("/")]
    if re.match(_SUPPRESS, parts[-1]):
        return True
    parts = [part for part in parts if not re.search(r"\bevents?\b", part)]  # A mailer's log.
    is_named = any(re.search(_LIST_NAME, p) and not re.search(hints.NOT_A_LIST, p) for p in parts)
    # A block list for one channel only bars that channel.
    return is_named and not (list_name(name) and not any(re.search(_SUPPRESS, p) for p in parts))


def read_entries(lists: list[Sheet], from_settings: list[str]) -> pl.DataFrame:
    typed = whole_sheet("org.yaml", pl.DataFrame({"entries": from_settings}, {"entries": TEXT}))
    found = [_entries(sheet) for sheet in (*lists, typed) if sheet.headers]
    return pl.concat([ENTRIES.empty(), *found]).unique(maintain_order=True)


def _entries(sheet: Sheet) -> pl.DataFrame:
    cells, id_columns = _cells(sheet)
    text = pl.col("text")
    addresses = cells.select("line", value=text.str.to_lowercase().str.extract_all(ADDRESS))
    addresses = addresses.explode("value").drop_nulls().with_columns(entry="value")
    others = cells.with_columns(
        text=text.str.replace_all(ADDRESS, " ").str.strip_chars(" \"'"),
        has_address=pl.col("line").is_in(addresses["line"].implode()),
    ).remove(text.str.contains(DATE_LIKE))
    ids = pl.concat([_codes(others), _numbers(others, id_columns, sheet.name)])
    ids = ids.with_columns(entry="value")
    # An id may be any text, so a cell on a line with no address is tried whole too.
    whole = others.filter(
        pl.col("position").is_in(id_columns)
        | ~(pl.col("has_address") | text.str.contains(_ONLY_NUMBERS))
    )
    first_id = pl.col("line").replace_strict(
        *ids.unique("line", keep="first")["line", "entry"], default=None
    )
    whole = whole.select(
        "line", value=text, entry=first_id.fill_null(text.str.join(" ").over("line"))
    )
    ids = pl.concat([ids, whole])
    ids = ids.with_columns(clean_ids(ids["value"], sheet.name), is_address=False)
    found = pl.concat([addresses.with_columns(is_address=True), ids])
    return found.sort("line", maintain_order=True)[list(ENTRIES.columns)]


def _codes(cells: pl.DataFrame) -> pl.DataFrame:
    """Words with both letters and digits, wherever they stand."""
    words = cells.select("line", value=pl.col("text").str.extract_all(_WORD)).explode("value")
    value = pl.col("value").str.strip_chars(".:")
    return words.with_columns(value).filter(value.str.contains(r"\d"), value.str.contains(r"\pL"))


def _numbers(cells: pl.DataFrame, id_columns: list[int], name: str) -> pl.DataFrame:
    """A number may also be a row, a ticket or a count, and then is some stranger's id."""
    text, position = pl.col("text"), pl.col("position")
    is_total = text.str.contains(r"(?i)^(total|count|sum)\b").any().over("line")
    bare = cells.filter(text.str.contains(_ONLY_NUMBERS), ~is_total)
    bare = bare.filter(position.is_in(id_columns) if id_columns else ~pl.col("has_address"))
    has_words = cells.filter(~text.str.contains(_ONLY_NUMBERS))["position"].n_unique() > 1
    if not id_columns and has_words and bare["position"].n_unique() > 1:
        raise InputError(
            f"{name} has several columns of numbers. Give the one that holds the people's ids "
            "the header `Lead ID`."
        )
    named = cells.with_columns(text.str.extract_all(_NAMED_NUMBER).list.join(" "))
    numbers = pl.concat([bare, named]).select("line", value=text.str.extract_all(r"\d+(\.0\b)?"))
    return numbers.explode("value").drop_nulls()


def _cells(sheet: Sheet) -> tuple[pl.DataFrame, list[int]]:
    """Every filled cell but those of a header, and the positions that it says hold ids."""
    cells = (
        sheet.rows.drop("overflows")
        .unpivot(index="line", variable_name="position", value_name="text")
        .drop_nulls()
        .with_columns(
            pl.col("position").cast(pl.Int64),
            pl.col("text")
            .str.normalize("NFKC")
            .str.replace_all(r"\p{Cf}", "")
            .str.replace_all(r"(?i)%40|\s*[(\[{]at[)\]}]\s*|\s*@\s*", "@")
            .str.replace_all(r"(?i)\s*[(\[{]dot[)\]}]\s*", "."),
        )
        .sort("line", "position")
    )
    headers = dict(enumerate(sheet.headers))
    top = cells.filter(pl.col("line") <= MARGIN_ROWS, not any(sheet.headers))
    for (line,), row in top.group_by("line", maintain_order=True):
        if row["text"].str.contains("@").any():
            break
        if any(re.search(_HEADER, plain_words(text)) for text in row["text"]):
            headers = dict(row["position", "text"].iter_rows())
            cells = cells.filter(pl.col("line") != line)
    return cells, [at for at, text in headers.items() if re.search(_ID_HEADER, plain_words(text))]
