"""The pairs of names that are worth comparing: a bounded number for each name."""

import numpy as np
import polars as pl

from lead_assets.identity.names.sketches import bigram_bits, count_bits
from lead_assets.identity.names.words import Words

# A name is filed under this many of its rarest shared words...
_RARE_WORDS = 2
# ...each of which must carry this share of its weight.
_MIN_WORD_SHARE = 0.1

# How many of the following names each one meets, under a word and in alphabetical order.
_WORD_WINDOW = 8
_SPELLING_WINDOW = 3

# Alphabetical neighbours must share this many letters, at the end by which they were sorted.
_SHARED_LETTERS = 3

# A word is telling if it is at least this rare, compared with the rarest in its name's core.
_TELLING_RARITY = 0.75
# One typo in a word of seven letters leaves this share of its letter pairs.
_MIN_BIGRAM_SHARE = 0.65


def candidate_pairs(words: Words) -> pl.DataFrame:
    """Neighbours among the names that share a rare word, a beginning or an ending.

    A pair is `plausible` if most of one name's telling letters are found in the other.
    """
    weight = pl.col("weight")
    by_word = (
        words.uses.select(
            "name",
            "names",
            block="word",
            weight=pl.col("rarity") ** 2 * pl.when("in_core").then(1).otherwise(0.5),
        )
        .filter(pl.col("names") > 1, weight >= _MIN_WORD_SHARE * weight.sum().over("name"))
        .filter(weight.rank("ordinal", descending=True).over("name") <= _RARE_WORDS)
        .sort("block", "name")
    )
    found = _neighbours(by_word, _WORD_WINDOW)
    for spelling in (words.names["core"], words.names["core"].str.reverse()):
        order = spelling.to_frame().with_row_index("name").sort("core", "name")
        blocks = order.with_columns(block=pl.col("core").str.head(_SHARED_LETTERS).rle_id())
        found += _neighbours(blocks, _SPELLING_WINDOW)
    codes = pl.Series(np.concatenate(found)).sort().unique(maintain_order=True).to_numpy()
    left, right = (codes >> 32).astype(np.uint32), codes.astype(np.uint32)
    return pl.DataFrame({"left": left, "right": right, "plausible": _plausible(words, left, right)})


def _neighbours(filed: pl.DataFrame, window: int) -> list[np.ndarray]:
    """Pairs in one block and at most `window` rows apart, each packed into one number."""
    names, blocks = filed["name"].to_numpy().astype(np.int64), filed["block"].to_numpy()
    found = []
    for step in range(1, window + 1):
        same_block = blocks[step:] == blocks[:-step]
        one, other = names[step:][same_block], names[:-step][same_block]
        found.append(np.minimum(one, other) << 32 | np.maximum(one, other))
    return found


def _plausible(words: Words, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    rarity = pl.col("rarity")
    telling_words = (
        words.uses.filter("in_core")
        .filter(rarity >= _TELLING_RARITY * rarity.max().over("name"))
        .group_by("name", maintain_order=True)
        .agg("text")["text"]
    )
    telling, whole = bigram_bits(telling_words.list.join(" ")), bigram_bits(words.names["whole"])
    needed = _MIN_BIGRAM_SHARE * count_bits(telling)

    def is_within(one: np.ndarray, other: np.ndarray) -> np.ndarray:
        return count_bits(telling.take(one, axis=1) & whole.take(other, axis=1)) >= needed[one]

    return is_within(left, right) | is_within(right, left)
