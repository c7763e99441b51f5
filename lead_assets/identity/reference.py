"""Facts about companies from outside the CRM, matched on domain or else on name."""

import polars as pl
from rapidfuzz.distance import Indel

from lead_assets.identity.names import resolve_names
from lead_assets.identity.names.alignment import compare_texts
from lead_assets.identity.names.cleaning import clean_names
from lead_assets.settings.identity import IdentitySettings

FACTS = ["country", "segment", "employees", "revenue"]

# A typo may borrow a company's facts, but `Siemens Healthineers` may not borrow `Siemens`'s.
_MIN_LIKENESS = 0.85


def fill_from_reference(records: pl.DataFrame, reference: pl.DataFrame) -> pl.DataFrame:
    """Fills the blanks among `FACTS`. Both frames also have a `name` and a `domain`."""
    if reference.is_empty():
        return records
    closest = _closest_names(records["name"], reference["name"])
    listed_as = records["name"].replace_strict(
        closest["name"], closest["listed"], default=None, return_dtype=pl.String
    )
    for key in (records["domain"], listed_as.rename("name")):
        # Where rows of the reference disagree, as namesakes do, neither is believed.
        facts = pl.col(FACTS).drop_nulls()
        agreed = reference.group_by(key.name).agg(
            pl.when(facts.n_unique() == 1).then(facts.first())
        )
        found = key.to_frame().join(agreed, on=key.name, how="left", maintain_order="left")
        records = records.with_columns(pl.col(fact).fill_null(found[fact]) for fact in FACTS)
    return records


def _closest_names(wanted: pl.Series, listed: pl.Series) -> pl.DataFrame:
    """For each wanted `name`, the most alike `listed` spelling of the same company."""
    names = resolve_names(pl.concat([wanted, listed]), IdentitySettings()).drop_nulls("company_id")
    names = names.select("company_id", "name", core=clean_names(names["name"])["core"])
    pairs = names.filter(pl.col("name").is_in(wanted.implode())).join(
        names.filter(pl.col("name").is_in(listed.implode())), on="company_id"
    )
    (likeness,) = compare_texts([Indel.normalized_similarity], pairs["core"], pairs["core_right"])
    return (
        pairs.select("name", listed="name_right", likeness=likeness)
        .filter(pl.col("likeness") >= _MIN_LIKENESS)
        .sort(-pl.col("likeness"), pl.col("name") != pl.col("listed"), "listed")
        .unique("name", keep="first")
    )
