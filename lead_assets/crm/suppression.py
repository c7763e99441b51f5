"""Keeps the people on the org's suppression list out of everything that is read."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace

import polars as pl

from lead_assets.crm.addresses import (
    shared_addresses,
    usable_address,
    with_repeated_addresses,
    without_shared,
)
from lead_assets.crm.cells.kinds import ADDRESS
from lead_assets.crm.extraction.part import Part
from lead_assets.crm.files.sheet import Sheet
from lead_assets.crm.ids import listed_ids, row_ids
from lead_assets.crm.linked_records import first_records
from lead_assets.crm.suppression_lists import ENTRIES, read_entries
from lead_assets.errors import InputError
from lead_assets.schema import TEXT
from lead_assets.settings import Settings

_MANY_PEOPLE = 20
_LINKS = ["converted_to", "same_as", "merged_into", "merged_ids"]
_FACTS = ["lead_id", "email", "other_emails", "name_1", "name_2", "company", "created_at", *_LINKS]


@dataclass(frozen=True)
class Suppressed:
    """Every id and address of the people on the list."""

    lead_ids: list[str]
    addresses: list[str]
    entries: pl.DataFrame = field(
        default_factory=lambda: ENTRIES.empty().with_columns(matched=False)
    )
    """The list as typed, and whether each entry is anybody's. It is never stored."""

    def __bool__(self) -> bool:
        return bool(self.lead_ids or self.addresses)

    def unmatched(self, also_known: Collection[str] = ()) -> list[str]:
        """The entries that are nobody's, in the drop or among these ids and addresses."""
        is_found = pl.col("matched") | pl.col("value").is_in(list(also_known))
        rows = self.entries.filter(~is_found.any().over("entry"))
        return rows["entry"].unique(maintain_order=True).to_list()

    def describe(self, also_known: Collection[str] = ()) -> list[str]:
        total, unmatched = self.entries["entry"].n_unique(), self.unmatched(also_known)
        count = f"Suppression list: {total - len(unmatched):,} of {total:,} entries matched."
        return [count + " These match nobody:" * bool(unmatched), *(f"  {e}" for e in unmatched)]

    def mentions(self, cells: pl.Series) -> pl.Series:
        """Which cells have one of the addresses in them, as a referral or a link may."""
        texts = cells.filter(cells.str.contains("@|%40")).unique()
        spaced = texts.str.to_lowercase().str.replace_all("%40", "@").str.replace_all("[&=]", " ")
        hits = spaced.str.extract_all(ADDRESS).list.eval(pl.element().is_in(self.addresses))
        return cells.is_in(texts.filter(hits.list.any()).implode()).fill_null(False)

    def owns(self, rows: pl.DataFrame) -> pl.Series:
        """Which rows of a staging table are about one of the people."""
        wanted = {"lead_id": self.lead_ids, "email": self.addresses}
        tests = [pl.col(name).is_in(values) for name, values in wanted.items() if name in rows]
        return rows.with_columns(owned=pl.any_horizontal(False, *tests).fill_null(False))["owned"]


def find_people(lists: list[Sheet], parts: list[Part], settings: Settings) -> Suppressed:
    """The listed people, followed through every version of every record that is theirs."""
    if not (lists or settings.suppress):
        return Suppressed([], [])
    entries = read_entries(lists, settings.suppress)
    people = [part for part in parts if part.layout.table == "leads"]
    # A record answers to its file and row too, which is its id until its file has a key.
    versions = [p.rows.select(*_FACTS, row_id=row_ids(p.file, p.rows.height)) for p in people]
    empty = pl.DataFrame(schema=dict.fromkeys([*_FACTS, "row_id"], TEXT))
    records = pl.concat(versions or [empty]).with_columns(
        links=pl.concat_str(_LINKS, separator=";", ignore_nulls=True),
        others=pl.col("other_emails").fill_null("").str.extract_all(ADDRESS),
    )
    records = records.with_columns(
        ids=pl.concat_list("lead_id", listed_ids("links")),
        addresses=pl.concat_list("email", "others"),
    )
    typed_ids = entries.filter(~pl.col("is_address"))["value"]
    by_row = records.filter(pl.col("row_id").is_in(typed_ids.implode()))
    meant = _ids_meant(typed_ids, records["ids"].explode().drop_nulls().unique())
    ids = pl.concat([typed_ids, meant["id"], by_row["lead_id"]])
    addresses = entries.filter("is_address")["value"]
    known = [meant["typed"], by_row["row_id"], records["addresses"].explode()]
    known += [part.rows["email"] for part in parts if "email" in part.rows]
    entries = entries.with_columns(matched=pl.col("value").is_in(pl.concat(known).implode()))

    is_listed = pl.any_horizontal(
        pl.col(name).list.eval(pl.element().is_in(values.implode())).list.any()
        for name, values in (("ids", ids), ("addresses", addresses))
    )
    shared = shared_addresses(with_repeated_addresses(records))
    records = records.with_columns(same_as=pl.col("ids").list.join(";"))
    records = records.with_columns(person=first_records(without_shared(records, shared)))
    is_theirs = records.select(is_listed.any().over("person")).to_series()
    theirs, rest = records.filter(is_theirs), records.filter(~is_theirs)
    if rest.is_empty() and theirs.height >= _MANY_PEOPLE and lists:
        raise InputError(
            f"The suppression list {lists[0].name} names everyone in the drop. If it is an export "
            "of people, give it `table: leads` under `files` in org.yaml."
        )
    # An address of theirs that someone else has, such as an assistant's, is not followed.
    own = theirs.select(usable_address(pl.col("addresses").explode())).to_series()
    own = own.filter(~own.is_in(rest["email"].implode()))
    found = pl.concat([ids, theirs["ids"].explode()]), pl.concat([addresses, own])
    lead_ids, all_addresses = (each.drop_nulls().unique().sort().to_list() for each in found)
    return Suppressed(lead_ids, all_addresses, entries)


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


def _ids_meant(typed: pl.Series, known: pl.Series) -> pl.DataFrame:
    """Each `typed` id with each `id` that it may mean: with or without its table's prefix, and
    failing that in another letter case or without its leading zeros."""
    wanted = typed.unique().to_frame("typed")
    ids = known.to_frame("id").with_columns(bare=pl.col("id").str.replace(r"^[^:.]+:", ""))
    exact = pl.concat(
        wanted.join(ids.select("id", typed=name), on="typed") for name in ("id", "bare")
    )

    def loose(name: str) -> pl.Expr:
        return pl.col(name).str.to_lowercase().str.strip_chars_start("0")

    rest = wanted.join(exact, on="typed", how="anti").with_columns(loose=loose("typed"))
    near = rest.join(ids.with_columns(loose=loose("bare")), on="loose")
    return pl.concat([exact, near["typed", "id"]])
