"""The company names in `org.yaml`, and the spellings that each one means."""

from collections.abc import Sequence

import polars as pl

from lead_assets.identity.keys import opaque_keys
from lead_assets.identity.names.cleaning import name_keys
from lead_assets.identity.text import fold


def entry_for(spellings: pl.Series, entries: Sequence[str]) -> pl.Series:
    """For each spelling, the entry that is the same but for its legal form, if any.

    Where that fits several, the form decides.

    >>> entry_for(pl.Series(["ACME AG", "Acme", "Initech Ltd"]), ["Acme AG", "Acme Inc", "Initech"]
    ... ).to_list()
    ['Acme AG', None, 'Initech']
    """
    listed = pl.Series("entry", entries, pl.String).unique(maintain_order=True)

    def look_up(found: pl.Series, keys: pl.Series) -> pl.Series:
        usable = keys.is_unique() & keys.is_not_null()
        return found.replace_strict(
            keys.filter(usable), listed.filter(usable), default=None, return_dtype=pl.String
        )

    return look_up(fold(spellings), fold(listed)).fill_null(
        look_up(name_keys(spellings), name_keys(listed))
    )


def split_company_ids(entries: pl.Series) -> pl.Series:
    """The `company_id` of the spellings that each entry of `split_accounts` takes out."""
    return opaque_keys("co", "split " + entries)
