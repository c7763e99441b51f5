"""From spellings to companies: the steps around matching, whichever the method."""

from collections.abc import Callable

import numpy as np
import polars as pl

from lead_assets.identity.keys import opaque_keys
from lead_assets.identity.names.acronyms import expand_acronyms
from lead_assets.identity.names.cleaning import clean_names, name_key

Matcher = Callable[[pl.DataFrame], tuple[np.ndarray, pl.DataFrame]]

# In these scripts a different character is a different word, however alike the two sound.
_SYLLABLES = r"[\p{Han}\p{Hangul}]"


def count_spellings(typed: pl.Series) -> pl.DataFrame:
    """Each distinct `name` in order, so that the order of rows cannot affect any result."""
    return typed.rename("name").drop_nulls().value_counts(name="records").sort("name")


def distinct_names(texts: pl.Series) -> tuple[pl.DataFrame, pl.Series]:
    """The distinct cleaned names, and each text's row among them; blank for junk."""
    cleaned = (
        expand_acronyms(clean_names(texts))
        .with_columns(key=name_key(), exact_only=texts.str.contains(_SYLLABLES))
        .with_columns(row=pl.col("key").rank("dense") - 1)
    )
    names = cleaned.drop_nulls("row").group_by("row").agg(pl.all().first(), spellings=pl.len())
    return names.sort("row").drop("row"), cleaned["row"]


def resolve(texts: pl.Series, match: Matcher) -> pl.DataFrame:
    """For each text, its `company_id`, `confidence` and `core`, and whether that is all of it."""
    names, rows = distinct_names(texts)
    groups, confidence = np.zeros(0, int), np.zeros(0)
    if names.height:
        groups, pairs = match(names)
        confidence = _confidence(groups, pairs)
    return names.select(
        "core",
        is_bare=pl.col("branch") + pl.col("rest") == "",
        company_id=opaque_keys("co", names["key"].gather(groups)),
        confidence=confidence,
    ).select(pl.all().gather(rows))


def _confidence(groups: np.ndarray, pairs: pl.DataFrame) -> np.ndarray:
    """Each name's mean score against the others in its group; 1 if it is alone."""
    left, right, score = (pairs[column].to_numpy() for column in ("left", "right", "score"))
    inside = groups[left] == groups[right]
    ends = np.concatenate([left[inside], right[inside]])
    total = np.bincount(ends, np.tile(score[inside].clip(0, 1), 2), len(groups))
    count = np.bincount(ends, minlength=len(groups))
    return np.where(count > 0, total / np.maximum(count, 1), 1).round(3)
