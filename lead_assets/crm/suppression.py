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
from lead_assets.crm.extraction import Part
from lead_assets.crm.files.sheet import Sheet
from lead_assets.crm.ids import listed_ids
from lead_assets.crm.linked_records import first_records
from lead_assets.crm.suppression_lists import ENTRIES, read_entries
from lead_assets.schema import TEXT
from lead_assets.settings import Settings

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
    versions = [part.rows.select(_FACTS) for part in parts if part.layout.table == "leads"]
    records = pl.concat(versions) if versions else pl.DataFrame(schema=dict.fromkeys(_FACTS, TEXT))
    records = records.with_columns(
        same_as=pl.concat_str("lead_id", *_LINKS, separator=";", ignore_nulls=True),
        addresses=pl.concat_str("email", "other_emails", separator=" ", ignore_nulls=True),
    ).with_columns(
        ids=pl.concat_list("lead_id", listed_ids("same_as")),
        addresses=pl.concat_list("email", pl.col("addresses").str.extract_all(ADDRESS)),
    )
    typed_ids = entries.filter(~pl.col("is_address"))["value"]
    meant = _ids_meant(typed_ids, records["ids"].explode().drop_nulls().unique())
    ids = pl.concat([typed_ids, meant["id"]])
    addresses = entries.filter("is_address")["value"]
    known = [meant["typed"], records["addresses"].explode()]
    known += [part.rows["email"] for part in parts if "email" in part.rows]
    entries = entries.with_columns(matched=pl.col("value").is_in(pl.concat(known).implode()))

    is_listed = pl.any_horizontal(
        pl.col(name).list.eval(pl.element().is_in(values.implode())).list.any()
        for name, values in (("ids", ids), ("addresses", addresses))
    )
    shared = shared_addresses(with_repeated_addresses(records))
    records = records.with_columns(same_as=pl.col("ids").list.join(";"))
    person = first_records(without_shared(records, shared))
    theirs = records.with_columns(person=person).filter(is_listed.any().over("person"))
    own = theirs.select(pl.col("addresses").explode()).filter(~pl.first().is_in(shared))
    found = (
        pl.concat([ids, theirs["ids"].explode()]),
        pl.concat([addresses, own.select(usable_address(pl.first())).to_series()]),
    )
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
