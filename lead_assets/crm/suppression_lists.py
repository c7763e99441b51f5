"""Finds every address and id in a suppression list, however it was typed."""

import re

import polars as pl

from lead_assets.crm.cells.kinds import ADDRESS, DATE_LIKE
from lead_assets.crm.files.sheet import MARGIN_ROWS, Sheet, whole_sheet
from lead_assets.crm.headers import plain_words
from lead_assets.crm.ids import clean_ids
from lead_assets.crm.recognition.hints import NOT_A_LIST
from lead_assets.schema import FLAG, TEXT, Schema
from lead_assets.settings import Settings

ENTRIES = Schema(
    {
        "entry": (TEXT, "What the user is told of: an address, an id, or a line with neither"),
        "value": (TEXT, "The address or an id that it may hold"),
        "is_address": (FLAG, "Otherwise it is taken for an id"),
    }
)

_LIST_NAME = (
    r"\b(suppress(ed|ions?)?(list)?\d*|erasures?|(block|black|deny) ?list|(be )?forgotten|rtbf"
    r"|deletion requests?|sperrliste)\b"
)
_ID_HEADER = r"^((lead|record|contact|prospect|person|crm|customer|user) ?)?ids?$"
_HEADER = rf"{_ID_HEADER}|^(\w+ )?(e ?mails?|address(es)?)( address(es)?)?$|{_LIST_NAME}"


def is_suppression_list(name: str, settings: Settings) -> bool:
    """By org.yaml, or by the name of the file, its folder or its worksheet."""
    if given := settings.of_file(name):
        return given.table == "suppression_list"
    for words in map(plain_words, name.split("/")):
        if (found := re.search(_LIST_NAME, words)) and not re.search(
            rf"\b{NOT_A_LIST}", words[: found.start()]
        ):
            return True
    return False


def read_entries(lists: list[Sheet], from_settings: list[str]) -> pl.DataFrame:
    typed = whole_sheet("org.yaml", pl.DataFrame({"entries": from_settings}, {"entries": TEXT}))
    found = [_entries(sheet) for sheet in (*lists, typed) if sheet.headers]
    return pl.concat([ENTRIES.empty(), *found]).unique(maintain_order=True)


def _entries(sheet: Sheet) -> pl.DataFrame:
    cells, id_columns = _cells(sheet)
    text = pl.col("text")
    cells = cells.with_columns(
        text.str.normalize("NFKC")
        .str.replace_all(r"\p{Cf}", "")
        .str.replace_all(r"(?i)%40|\s*[(\[{]at[)\]}]\s*|\s*@\s*", "@")
        .str.replace_all(r"(?i)\s*[(\[{]dot[)\]}]\s*", ".")
    )
    addresses = cells.select(value=text.str.to_lowercase().str.extract_all(ADDRESS), line="line")
    addresses = addresses.explode("value").drop_nulls()
    has_address = pl.col("line").is_in(addresses["line"].implode())

    rest = text.str.replace_all(ADDRESS, " ").str.strip_chars(" \"'")
    cells = cells.with_columns(entry=text.str.join(" ").over("line"), rest=rest)
    words = pl.concat_list("rest", pl.col("rest").str.extract_all(r"""[^\s,;|/<>()\[\]"'#=?&]+"""))
    tokens = cells.filter(~text.str.contains(DATE_LIKE)).with_columns(value=words).explode("value")
    value = pl.col("value").str.strip_chars(".:")
    is_number = value.str.contains(r"^[\d\W]*$")
    # A number beside an address or an id may be a row or a ticket, and so a stranger's id.
    is_elsewhere = pl.lit(bool(id_columns)) | (has_address & (pl.col("position") > 0).any())
    is_id = pl.col("position").is_in(id_columns) | (~is_number & value.str.contains(r"\d"))
    is_id |= ~is_elsewhere & ~has_address & (value.str.contains(r"\d") | (value == pl.col("rest")))
    ids = tokens.filter(is_id, value != "").select("entry", "line", "rest", value=value)
    ids = ids.with_columns(clean_ids(ids["value"], sheet.name))
    # Several ids on a line are an entry each.
    is_word = ~pl.col("value").str.contains(r"\s") & pl.col("value").str.contains(r"\d")
    ids = ids.filter(is_word | ~is_word.any().over("line") | (pl.col("value") == pl.col("rest")))
    ids = ids.with_columns(
        entry=pl.when(is_word)
        .then("value")
        .otherwise(pl.col("value").filter(is_word).first().over("line"))
        .fill_null(pl.col("entry"))
    )
    found = pl.concat([addresses["line"], ids["line"]]).implode()
    neither = cells.filter(~pl.col("line").is_in(found)).select("entry", "line", value="entry")
    rows = [
        addresses.with_columns(entry="value", is_address=True),
        *(each.with_columns(is_address=False) for each in (ids, neither)),
    ]
    return pl.concat(rows, how="diagonal").sort("line", maintain_order=True)[list(ENTRIES.columns)]


def _cells(sheet: Sheet) -> tuple[pl.DataFrame, list[int]]:
    """Every filled cell but those of a header, and the positions that it says hold ids."""
    cells = (
        sheet.rows.drop("overflows")
        .unpivot(index="line", variable_name="position", value_name="text")
        .drop_nulls()
        .with_columns(pl.col("position").cast(pl.Int64))
        .sort("line", "position")
    )
    headers = dict(enumerate(sheet.headers))
    if not any(sheet.headers):
        for (line,), row in cells.filter(pl.col("line") <= MARGIN_ROWS).group_by(
            "line", maintain_order=True
        ):
            if row["text"].str.contains("@").any():
                break
            if any(re.search(_HEADER, plain_words(text)) for text in row["text"]):
                headers = dict(row["position", "text"].iter_rows())
                cells = cells.filter(pl.col("line") != line)
    return cells, [at for at, text in headers.items() if re.search(_ID_HEADER, plain_words(text))]
