"""Which spellings name the same company."""

import polars as pl

from lead_assets.identity.keys import opaque_keys
from lead_assets.identity.names.cleaning import clean_names
from lead_assets.identity.tables import COMPANY_NAMES
from lead_assets.settings.identity import IdentitySettings


def canonical_names(
    people: pl.DataFrame, accounts: pl.DataFrame, settings: IdentitySettings
) -> pl.DataFrame:
    """One row for each spelling that a person or a CRM account uses."""
    typed = pl.concat([people["company"].alias("name"), accounts["name"]])
    names = typed.drop_nulls().value_counts(name="records").sort("name")
    names = names.with_columns(company_id=opaque_keys("co", clean_names(names["name"])))
    best = pl.col("name").get(pl.col("records").arg_max()).over("company_id")
    return COMPANY_NAMES.conform(
        names.with_columns(
            canonical_name=pl.when(pl.col("company_id").is_not_null()).then(best), confidence=1.0
        )
    )
