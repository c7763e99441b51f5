"""Keeps the people on the org's suppression list out of everything that is read."""

import re
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

import polars as pl

from lead_assets.crm.extraction import Part
from lead_assets.crm.files.sheet import Sheet
from lead_assets.crm.headers import header_key
from lead_assets.crm.ids import clean_ids, listed_ids
from lead_assets.crm.linked_records import first_records, usable_address
from lead_assets.crm.mapping import keys
from lead_assets.schema import TEXT
from lead_assets.settings import Settings

_ADDRESS = r"[\w.%+'-]+@[\w-]+(\.[\w-]+)+"
_ID_HEADERS = keys("lead_id|id|Record ID|Contact ID|Prospect ID")


@dataclass(frozen=True)
class Suppressed:
    """Every id and address of the people on the list."""

    lead_ids: list[str]
    addresses: list[str]

    def __bool__(self) -> bool:
        return bool(self.lead_ids or self.addresses)

    def mentions(self, cells: pl.Series) -> pl.Series:
        """Which cells have one of the addresses in them, as a referral or a link may."""
        texts = cells.filter(cells.str.contains("@|%40")).unique()
        found = texts.str.to_lowercase().str.replace_all("%40", "@").str.extract_all(_ADDRESS)
        hits = found.list.eval(pl.element().is_in(self.addresses)).list.any()
        return cells.is_in(texts.filter(hits).implode()).fill_null(False)

    def owns(self, rows: pl.DataFrame) -> pl.Series:
        """Which rows of a staging table are about one of the people."""
        wanted = {"lead_id": self.lead_ids, "email": self.addresses}
        tests = [pl.col(name).is_in(values) for name, values in wanted.items() if name in rows]
        return rows.with_columns(owned=pl.any_horizontal(False, *tests).fill_null(False))["owned"]


def is_suppression_list(name: str) -> bool:
    return bool(re.match(r"suppress(ed|ions?)?(list)?([^a-z]|$)", PurePosixPath(name).name.lower()))


def find_people(lists: list[Sheet], parts: list[Part], settings: Settings) -> Suppressed:
    """The listed people, followed through every version of every record that is theirs."""
    entries = pl.concat([pl.Series(settings.suppress, dtype=TEXT), *map(_entries, lists)])
    entries = entries.drop_nulls().str.strip_chars().alias("suppress")
    is_address = entries.str.contains("@")
    addresses = entries.filter(is_address).str.to_lowercase()
    addresses = addresses.str.extract(f"({_ADDRESS})").fill_null(addresses)
    ids = clean_ids(entries.filter(~is_address), "The suppression list")
    names = [
        "lead_id",
        "email",
        "created_at",
        "converted_to",
        "same_as",
        "merged_into",
        "merged_ids",
    ]
    versions = [part.rows.select(names) for part in parts if part.layout.table == "leads"]
    if len(entries) and versions:
        others = pl.concat_str("lead_id", *names[3:], separator=";", ignore_nulls=True)
        records = pl.concat(versions).with_columns(same_as=others)
        records = records.with_columns(ids=listed_ids("same_as"))
        records = records.with_columns(same_as=pl.col("ids").list.join(";"))
        is_listed = pl.col("email").is_in(addresses.implode()).fill_null(False)
        is_listed |= pl.col("ids").list.eval(pl.element().is_in(ids.implode())).list.any()
        is_listed |= pl.col("lead_id").is_in(ids.implode())
        theirs = records.with_columns(person=first_records(records)).filter(
            is_listed.any().over("person")
        )
        ids = pl.concat([ids, theirs["lead_id"], theirs["ids"].explode()])
        addresses = pl.concat(
            [addresses, theirs.select(usable_address(pl.col("email"))).to_series()]
        )
    return Suppressed(*(found.drop_nulls().unique().sort().to_list() for found in (ids, addresses)))


def without(part: Part, suppressed: Suppressed) -> Part:
    rows = part.rows.filter(~suppressed.owns(part.rows))
    texts = (column for column in rows if column.dtype == TEXT)
    return replace(
        part, rows=rows.with_columns(cells.set(suppressed.mentions(cells), None) for cells in texts)
    )


def holds(sheet: Sheet, part: Part | None, suppressed: Suppressed) -> bool:
    if part and suppressed.owns(part.rows).any():
        return True
    return any(suppressed.mentions(sheet.column(at)).any() for at in range(len(sheet.headers)))


def _entries(sheet: Sheet) -> pl.Series:
    """A list needs no header. One with several columns gives its addresses and its id column."""
    found = [pl.Series(dtype=TEXT)]
    for position, header in enumerate(sheet.headers):
        cells, has_ids = sheet.column(position), header_key(header) in _ID_HEADERS
        if re.search(r"[@\d]", header):
            cells = pl.concat([pl.Series([header]), cells])
        is_whole = has_ids or len(sheet.headers) == 1
        found.append(cells if is_whole else cells.filter(cells.str.contains("@")))
    return pl.concat(found)
