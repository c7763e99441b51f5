"""Acronyms that the list itself spells out, as in `Royal Bank of Canada (RBC)`."""

import polars as pl

from lead_assets.identity.names.words import initials

# Two letters match some name's initials by chance, as a state's or a country's code does.
_MIN_LETTERS = 3


def expand_acronyms(cleaned: pl.DataFrame) -> pl.DataFrame:
    """Replaces a core that is an acronym, if the list gives it exactly one meaning."""
    core, aside = pl.col("core"), pl.col("aside")
    with_aside = cleaned.select(core, aside=pl.col("branch") + pl.col("rest")).filter(aside != "")
    meanings = (
        pl.concat(
            with_aside.select(short=short, long=long).filter(
                pl.col("short") == initials(pl.col("long"))
            )
            for short, long in ((core, aside), (aside, core))
        )
        .filter(pl.col("short").str.len_bytes() >= _MIN_LETTERS)
        .unique()
        .filter(pl.col("short").is_unique())
    )
    expanded = pl.col("core", "branch", "rest").replace(meanings["short"], meanings["long"])
    return cleaned.with_columns(expanded).with_columns(
        pl.when(pl.col(part) != core).then(part).fill_null("") for part in ("branch", "rest")
    )
