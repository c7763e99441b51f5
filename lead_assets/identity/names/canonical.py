"""Choosing the spelling by which each company is shown."""

import polars as pl

from lead_assets.identity.tables import COMPANY_NAMES

# A spelling in ordinary letter case counts as this many in capitals or in lower case.
_PROPER_CASE_VOTES = 3


def with_canonical_names(resolved: pl.DataFrame) -> pl.DataFrame:
    """The wording that most records use, and of that the tidiest and commonest spelling."""
    name = pl.col("name")
    proper_case = name.str.contains(r"^\P{Ll}.*\p{Ll}")
    votes = pl.col("records") * pl.when(proper_case).then(_PROPER_CASE_VOTES).otherwise(1)
    merits = [
        votes.sum().over("company_id", "core"),
        pl.col("is_bare"),
        ~name.str.contains(r"^\W|\s\s|[\s,;]$"),
        votes,
        pl.col("confidence"),
        # Letters and accents are left out more often than they are put in by mistake.
        pl.col("core").str.len_bytes(),
        name.str.len_bytes() > name.str.len_chars(),
    ]
    best = (
        resolved.drop_nulls("company_id")
        .sort(merits, descending=True, maintain_order=True)
        .unique("company_id", keep="first")
        .select("company_id", canonical_name=name)
    )
    named = resolved.join(best, on="company_id", how="left", maintain_order="left")
    return COMPANY_NAMES.conform(named.drop("core", "is_bare"))
