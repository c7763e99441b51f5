"""For pairs of names, how well each word of one is found in the other."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import polars as pl
from rapidfuzz.distance import OSA, Prefix
from rapidfuzz.process import cpdist

from lead_assets.identity.names.sketches import letter_bits
from lead_assets.identity.names.words import Words

# How well a word counts as found: run together with others (`East Point`, `Eastpoint`),
# cut short (`Constr`), or as the other name's initials.
_RUN_TOGETHER = 0.9
_SHORTENED = 0.8
_INITIALS = 0.7

# The length from which a word may hold one typo, and two.
_ONE_TYPO_LENGTH = 4
_TWO_TYPOS_LENGTH = 8

# Fewer letters than this turn up inside other words by chance.
_MIN_FRAGMENT = 3
# Words with a stem this long and an ending this short are one (`Landscape`, `Landscaping`).
_STEM_LENGTH = 6
_ENDING_LENGTH = 2


@dataclass(frozen=True)
class Side:
    """The words of one name of each pair, pair after pair."""

    words: pl.DataFrame
    """Their rows of `Words.uses`."""
    pair: np.ndarray
    """The pair that each word is in."""
    starts: np.ndarray
    """Where each pair's words begin."""
    found: np.ndarray
    """For each word, from 0 if the other name lacks it to 1 if it has the very word."""


def align(words: Words, left: np.ndarray, right: np.ndarray) -> tuple[Side, Side]:
    one, other = _side(words, left), _side(words, right)
    # Every word of one name against every word of the other.
    counts = words.names["count"].to_numpy()[right]
    mine, theirs = _ranges(other.starts[one.pair], counts[one.pair])
    same = one.words["word"].to_numpy()[mine] == other.words["word"].to_numpy()[theirs]
    one.found[mine[same]] = other.found[theirs[same]] = 1

    unmatched = (one.found[mine] == 0) & (other.found[theirs] == 0)
    mine, theirs = mine[unmatched], theirs[unmatched]
    near = _share_most_letters(
        letter_bits(one.words["text"])[mine], letter_bits(other.words["text"])[theirs]
    )
    mine, theirs = mine[near], theirs[near]
    likeness = _likeness(one.words[mine], other.words[theirs])
    np.maximum.at(one.found, mine, likeness)
    np.maximum.at(other.found, theirs, likeness)

    for side, facing, names in ((one, other, right), (other, one, left)):
        _find_run_together(side, words.names["whole"].gather(names))
        _find_initials(side, facing, words.names["initials"].gather(names))
    return one, other


def compare_texts(scorers: list[Callable], one: pl.Series, other: pl.Series) -> list[np.ndarray]:
    """Each rapidfuzz scorer's result for each pair of texts."""
    texts = one.to_list(), other.to_list()
    return [cpdist(*texts, scorer=scorer, dtype=np.float32) for scorer in scorers]


def _side(words: Words, names: np.ndarray) -> Side:
    counts = words.names["count"].to_numpy()[names]
    pair, rows = _ranges(words.names["start"].to_numpy()[names], counts)
    return Side(words.uses[rows], pair, np.cumsum(counts) - counts, np.zeros(len(rows), np.float32))


def _ranges(starts: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Ranges laid end to end: which range each number is in, and the numbers.

    >>> [part.tolist() for part in _ranges(np.array([5, 0]), np.array([2, 3]))]
    [[0, 0, 1, 1, 1], [5, 6, 0, 1, 2]]
    """
    owner = np.repeat(np.arange(len(counts)), counts)
    return owner, np.arange(len(owner)) + (starts - np.cumsum(counts) + counts)[owner]


def _share_most_letters(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """Rules out, cheaply, nearly all the words that `_likeness` would."""
    return np.minimum(np.bitwise_count(one & ~other), np.bitwise_count(other & ~one)) <= 1


def _likeness(one: pl.DataFrame, other: pl.DataFrame) -> np.ndarray:
    edits, prefix = compare_texts([OSA.distance, Prefix.similarity], one["text"], other["text"])
    lengths = one["length"].to_numpy(), other["length"].to_numpy()
    short, long = np.minimum(*lengths), np.maximum(*lengths)
    is_typo = edits <= np.where(short >= _TWO_TYPOS_LENGTH, 2, long >= _ONE_TYPO_LENGTH)
    same_stem = (prefix >= _STEM_LENGTH) & (short - prefix <= _ENDING_LENGTH)
    is_shortened = same_stem | (prefix >= _MIN_FRAGMENT) & (prefix == short)
    likeness = np.maximum(is_typo * (1 - edits / long), is_shortened * _SHORTENED)
    # `Fund II` is not a slip for `Fund III`.
    return (likeness * ~(one["is_number"] & other["is_number"]).to_numpy()).astype(np.float32)


def _find_run_together(side: Side, other_texts: pl.Series) -> None:
    long_enough = (side.words["length"] >= _MIN_FRAGMENT) & ~side.words["is_number"]
    missing = np.flatnonzero((side.found < _RUN_TOGETHER) & long_enough.to_numpy())
    texts = other_texts.gather(side.pair[missing])
    inside = pl.lit(texts).str.contains(pl.lit(side.words["text"].gather(missing)), literal=True)
    side.found[missing[pl.select(inside).to_series().to_numpy()]] = _RUN_TOGETHER


def _find_initials(side: Side, other: Side, other_initials: pl.Series) -> None:
    """Matches a first word to the words that it stands for, as in `HP Labs`."""
    first = side.words[["text", "length"]][side.starts]
    begins_so = pl.lit(other_initials).str.starts_with(pl.col("text")) & (pl.col("length") > 1)
    spelled_out = first.select(begins_so).to_series()
    both_missing = (side.found[side.starts] == 0) & (other.found[other.starts] == 0)
    letters = first["length"].to_numpy() * (spelled_out.to_numpy() & both_missing)
    side.found[side.starts[letters > 0]] = _INITIALS
    position = np.arange(len(other.pair)) - other.starts[other.pair]
    other.found[(position < letters[other.pair]) & (other.found == 0)] = _INITIALS
