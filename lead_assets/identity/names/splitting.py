"""Undoing matches where something other than the spelling says that companies differ."""

from collections.abc import Sequence

import polars as pl

from lead_assets.identity.keys import opaque_keys
from lead_assets.identity.names.entries import entry_for, split_company_ids
from lead_assets.identity.text import commonest


def split_by_domain(resolved: pl.DataFrame, domains: pl.DataFrame) -> pl.DataFrame:
    """`Apple Bank` at applebank.com is not `Apple` at apple.com.

    `domains` has the `name` and `domain` of each record. Only a domain that spells its record's
    name counts, and `acme.de` is `acme.com`.
    """
    site, core = pl.col("site"), pl.col("core").str.replace_all(" ", "", literal=True)
    sites = (
        domains.drop_nulls()
        .select("name", site=pl.col("domain").str.replace_all(r"\..*|-", ""))
        .join(resolved[["name", "company_id", "core"]], on="name")
        .filter(core.str.starts_with(site) | site.str.starts_with(core))
        .filter(site.n_unique().over("company_id") > 1)
        .with_columns(main_site=commonest("site").over("company_id"))
        .group_by("company_id", "core", "main_site")
        .agg(commonest("site"))
        .filter(site != pl.col("main_site"))
    )
    own_ids = sites.select(
        "company_id", "core", own_id=opaque_keys("co", sites["company_id"] + sites["site"])
    )
    return (
        resolved.join(own_ids, on=["company_id", "core"], how="left", maintain_order="left")
        .with_columns(company_id=pl.coalesce("own_id", "company_id"))
        .drop("own_id")
    )


def split_as_told(resolved: pl.DataFrame, entries: Sequence[str]) -> pl.DataFrame:
    if not entries:
        return resolved
    own_ids = split_company_ids(entry_for(resolved["name"], entries))
    return resolved.with_columns(company_id=own_ids.fill_null(resolved["company_id"]))
