"""The words of a list of names, and how much each says about who is meant."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from lead_assets.identity.names import vocabulary

# Comparing two names costs the product of their lengths, and later words are an address.
_MAX_WORDS = 14

# Rarity is reckoned as if every list had this many more names, in which a common word occurs
# `_COMMON_USES` times and a filler `_FILLER_USES` times. So short lists behave like long ones.
_PRIOR_NAMES = 2000
_COMMON_USES = 30
_FILLER_USES = 150


@dataclass(frozen=True)
class Words:
    names: pl.DataFrame
    """For each name: its `core` and `whole` text without spaces, its `initials`, how many
    `spellings` have its core, and the `start` and `count` of its rows in `uses`."""
    uses: pl.DataFrame
    """For each word of each name, in order: `name`, `text`, `word` (a number), whether it is
    `in_core` or `in_branch`, and what is known of the word."""


def index_words(cleaned: pl.DataFrame) -> Words:
    """`cleaned` has a `core`, `branch`, `rest` and count of `spellings` for each name."""
    core, position = pl.col("core"), pl.col("position")
    uses = (
        cleaned.with_row_index("name")
        .select(
            "name",
            text=whole_name().str.split(" ").list.head(_MAX_WORDS),
            core_words=_count_words(core),
            branch_words=_count_words(pl.col("branch")),
        )
        .with_columns(position=pl.int_ranges(pl.col("text").list.len()))
        .explode("text", "position")
        .select(
            "name",
            "text",
            word=pl.col("text").rank("dense") - 1,
            in_core=position < pl.col("core_words"),
            in_branch=(position - pl.col("core_words")).is_between(0, "branch_words", "left"),
        )
        .filter(pl.struct("name", "word").is_first_distinct())
    )
    known = _describe_words(uses, cleaned.height)
    counts = np.bincount(uses["name"].to_numpy())
    return Words(
        names=cleaned.select(
            core=core.str.replace_all(" ", "", literal=True),
            whole=whole_name().str.replace_all(" ", "", literal=True),
            initials=initials(whole_name()),
            spellings=pl.col("spellings").sum().over(core),
            start=np.cumsum(counts) - counts,
            count=counts,
        ),
        uses=uses.hstack(known[uses["word"]].drop("word", "text")),
    )


def whole_name() -> pl.Expr:
    parts = pl.col("core", "branch", "rest").replace("", None)
    return pl.concat_str(parts, separator=" ", ignore_nulls=True)


def initials(text: pl.Expr) -> pl.Expr:
    return text.str.split(" ").list.eval(pl.element().str.head(1)).list.join("")


def _count_words(text: pl.Expr) -> pl.Expr:
    return text.str.count_matches(" ", literal=True) + (text != "")


def _describe_words(uses: pl.DataFrame, names: int) -> pl.DataFrame:
    text = pl.col("text")
    prior = (
        pl.when("filler")
        .then(_FILLER_USES)
        .when(text.is_in(vocabulary.COMMON_WORDS))
        .then(_COMMON_USES)
        .otherwise(0)
    )

    def rarity(count: str) -> pl.Expr:
        return (1 - (pl.col(count) + prior).log() / np.log(names + _PRIOR_NAMES)).cast(pl.Float32)

    first_word = pl.when(pl.col("name").is_first_distinct()).then("word").forward_fill()
    return (
        uses.with_columns(first_word=first_word)
        .group_by("word")
        .agg(text.first(), names=pl.len(), first_words=pl.col("first_word").n_unique())
        .sort("word")
        .with_columns(filler=text.is_in(vocabulary.FILLERS))
        .with_columns(
            rarity=rarity("names"),
            # A brand may be in many names, but they all begin alike. A trade follows any brand.
            brand=rarity("first_words"),
            is_number=text.str.contains(r"\d|^(i{1,3}|iv|vi{0,3}|ix)$"),
            length=text.str.len_bytes().cast(pl.Int32),
        )
    )
