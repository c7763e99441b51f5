"""What two names have in common and what sets them apart, as numbers.

A measure named `for_…` can only raise the chance of a match, and one named `against_…` only
lower it. The fit is held to that, which keeps the scorer sane on lists unlike those it saw.
"""

from functools import partial

import numpy as np
import polars as pl
from rapidfuzz.distance import OSA, Indel, Prefix

from lead_assets.identity.names.alignment import Side, align, compare_texts
from lead_assets.identity.names.words import Words
from lead_assets.parallel import side_by_side

# Beyond this many edits, two names are no typo of each other, and more says nothing.
_MAX_EDITS = 6
# Beyond this many spellings of a name, more says nothing about whether there are others.
_MAX_SPELLINGS = 8

# Pairs are aligned this many at a time, which bounds the memory that it takes.
_BATCH = 20_000


def weigh_evidence(words: Words, pairs: pl.DataFrame) -> pl.DataFrame:
    """One row for each pair. A measure of one name is given for the `lower` and the `higher`."""
    evidence = pl.concat(side_by_side(partial(_measure_pairs, words), pairs.iter_slices(_BATCH)))
    return evidence.hstack(_measure_rivals(pairs, evidence))


def contradict(evidence: pl.DataFrame) -> np.ndarray:
    """Whether each name has a word of its own, as in `Acme Bank` and `Acme Steel`."""
    return (evidence["against_own_word_lower"] > 0).to_numpy()


def _measure_pairs(words: Words, pairs: pl.DataFrame) -> pl.DataFrame:
    left, right = pairs["left"].to_numpy(), pairs["right"].to_numpy()
    one, other = align(words, left, right)
    one_names, other_names = words.names[left], words.names[right]
    by_side = _for_either_order(_measure_side(one, one_names), _measure_side(other, other_names))
    return by_side.hstack(_measure_spelling(one_names["core"], other_names["core"]))


def _for_either_order(one: dict[str, np.ndarray], other: dict[str, np.ndarray]) -> pl.DataFrame:
    return pl.DataFrame(
        {
            f"{name}_{end}": pick(one[name], other[name]).astype(np.float32)
            for name in one
            for end, pick in (("lower", np.minimum), ("higher", np.maximum))
        }
    )


def _measure_rivals(pairs: pl.DataFrame, evidence: pl.DataFrame) -> pl.DataFrame:
    """Among many different companies with names like this one, a likeness means less."""
    ends = pairs["left"].to_numpy(), pairs["right"].to_numpy()

    def count(chosen: np.ndarray) -> np.ndarray:
        return np.bincount(np.concatenate(ends), np.tile(chosen, 2))

    rival = contradict(evidence)
    namesake = rival & (evidence["for_first_word_found_lower"] > 0).to_numpy()
    by_name = {
        "against_rival_share": (count(rival) + 0.5) / (count(np.ones(pairs.height)) + 1),
        "against_namesakes": np.log1p(count(namesake)),
    }
    one, other = ({name: values[end] for name, values in by_name.items()} for end in ends)
    return _for_either_order(one, other)


def _measure_side(side: Side, names: pl.DataFrame) -> dict[str, np.ndarray]:
    core, branch, rarity, brand, filler, number = (
        side.words[column].to_numpy()
        for column in ("in_core", "in_branch", "rarity", "brand", "filler", "is_number")
    )

    def total(values: np.ndarray) -> np.ndarray:
        return np.bincount(side.pair, values)

    def most(values: np.ndarray) -> np.ndarray:
        return np.maximum.reduceat(values, side.starts)

    def share(weights: np.ndarray, found: np.ndarray) -> np.ndarray:
        return total(weights * found) / total(weights)

    found, exact, missing = side.found, side.found == 1, side.found == 0
    weight = rarity**2 * core
    return {
        "for_core_found": share(weight, found),
        "for_core_exact": share(weight, exact),
        "for_brand_found": share(brand**2 * core, found),
        "for_whole_found": share(rarity**2, found),
        "for_weight_found": np.log1p(total(weight * found)),
        "for_rarest_found": most(rarity * found * core),
        "for_best_brand_found": most(brand * found * core),
        "for_rest_found": most(rarity * found * ~core),
        "for_first_word_found": found[side.starts],
        "for_first_word_rarity": (found * rarity)[side.starts],
        "for_first_word_brand": (found * brand)[side.starts],
        "for_spellings": np.log(names["spellings"].clip(1, _MAX_SPELLINGS).to_numpy()),
        "against_own_word": most(missing & core & ~filler),
        "against_own_number": most(missing & core & number),
        "against_own_branch": most(missing & branch & ~filler) & ~most(~missing & branch),
        "against_words_missing": np.log1p(total(missing & core)),
        "against_rarest_missing": most(rarity * (missing & core)),
        "against_best_brand_missing": most(brand * (missing & core)),
        "against_rest_missing": most(rarity * (missing & ~core)),
        "against_first_word_missing": ((1 - found) * rarity)[side.starts],
        # A word that many names use is no slip for another.
        "against_common_word_altered": most((1 - rarity) * (core & ~exact & ~missing)),
    }


def _measure_spelling(one: pl.Series, other: pl.Series) -> pl.DataFrame:
    likeness, edits, prefix = compare_texts(
        [Indel.normalized_similarity, OSA.distance, Prefix.similarity], one, other
    )
    shorter = np.minimum(one.str.len_bytes().to_numpy(), other.str.len_bytes().to_numpy())
    measures = {
        "for_letters_alike": likeness,
        "for_prefix_share": prefix / shorter,
        "for_prefix_length": np.log1p(prefix),
        "against_edits": np.log1p(np.minimum(edits, _MAX_EDITS)),
    }
    return pl.DataFrame(measures).cast(pl.Float32)
