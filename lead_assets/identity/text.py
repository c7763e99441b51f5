"""Bringing typed text to a form in which it can be compared."""

from collections.abc import Callable

import polars as pl
from anyascii import anyascii


def map_distinct(values: pl.Series, function: Callable[[str], str | None]) -> pl.Series:
    """`function` of each value, called once for each distinct one."""
    return via_distinct(
        values, lambda each: pl.Series([*map(function, each.to_list())], dtype=pl.String)
    )


def via_distinct(values: pl.Series, clean: Callable[[pl.Series], pl.Series]) -> pl.Series:
    """As `clean(values)`, but it sees each distinct value once, and no blank."""
    distinct = values.drop_nulls().unique()
    return values.replace_strict(distinct, clean(distinct), default=None, return_dtype=pl.String)


def to_ascii(texts: pl.Series) -> pl.Series:
    """Lower case, without accents, and transliterated from other scripts."""
    foreign = texts.set(~texts.str.contains(r"[^\x00-\x7f]").fill_null(False), None)
    return map_distinct(foreign, anyascii).fill_null(texts).str.to_lowercase()


def fold(texts: pl.Series) -> pl.Series:
    """Plain words with single spaces between them; blank if there are none.

    >>> fold(pl.Series(["  Saint-Étienne ", "Москва", "O'Fallon", "?"])).to_list()
    ['saint etienne', 'moskva', 'ofallon', None]
    """
    words = to_ascii(texts).str.replace_all("['`]", "").str.replace_all("[^a-z0-9]+", " ")
    return words.str.strip_chars().replace("", None)


def commonest(column: str) -> pl.Expr:
    """The value that occurs most, ignoring blanks. The lowest wins a tie, so order never does."""
    return pl.col(column).drop_nulls().mode().min()
