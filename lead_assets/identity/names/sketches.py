"""Texts as sets of bits, so that millions of pairs can be compared in a moment."""

import numpy as np
import polars as pl

# 256 bits: a name of twenty letters sets under a tenth of them.
_LANES = 4


def letter_bits(texts: pl.Series) -> np.ndarray:
    """For each text, one bit for each letter that it holds."""
    codes, starts = _characters(texts)
    return np.bitwise_or.reduceat(np.uint32(1) << (codes % 32), starts)


def bigram_bits(texts: pl.Series) -> np.ndarray:
    """A column of lanes for each text, with one bit for each pair of neighbouring letters."""
    codes, starts = _characters(texts + " ")
    following = np.roll(codes, -1)
    slots = codes * np.uint8(37) + following * np.uint8(101)
    in_word = (codes != ord(" ")) & (following != ord(" "))
    bits = (np.uint64(1) << (slots % 64)) * in_word
    lanes = slots // 64
    return np.stack([np.bitwise_or.reduceat(bits * (lanes == n), starts) for n in range(_LANES)])


def count_bits(lanes: np.ndarray) -> np.ndarray:
    return np.bitwise_count(lanes).sum(axis=0, dtype=np.int16)


def _characters(texts: pl.Series) -> tuple[np.ndarray, np.ndarray]:
    """All the texts' bytes in a row, and where each text starts. None may be empty."""
    lengths = texts.str.len_bytes().to_numpy().astype(np.int64)
    return np.frombuffer(texts.str.join("").item().encode(), np.uint8), np.cumsum(lengths) - lengths
