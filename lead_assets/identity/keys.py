"""Ids that are safe to publish."""

import hashlib

import polars as pl

from lead_assets.identity.text import map_distinct

# 64 bits: among ten million ids, a clash has a chance of three in a million.
_KEY_BYTES = 8


def opaque_keys(prefix: str, seeds: pl.Series) -> pl.Series:
    """A key for each seed that does not show it, and that no spreadsheet takes for a number."""

    def key(seed: str) -> str:
        return f"{prefix}-{hashlib.blake2b(seed.encode(), digest_size=_KEY_BYTES).hexdigest()}"

    return map_distinct(seeds, key)
