"""From a company name as typed to the words that identify it."""

import polars as pl

from lead_assets.identity.text import fold

_JUNK = ["n a", "na", "none", "self", "student", "test", "unknown"]


def clean_names(names: pl.Series) -> pl.Series:
    """Each name's identifying words; blank for junk."""
    folded = fold(names).replace(_JUNK, None)
    return folded.str.replace(r"( (co|ltd|llc|inc|corp|corporation|gmbh))+$", "")
