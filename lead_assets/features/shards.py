"""Timelines dealt into shards of whole accounts."""

import numpy as np
import polars as pl

from lead_assets.features.timelines import Timelines


class Shards:
    """Only the accounts in `history_keys` are dealt. A shard is copied out when it is asked for."""

    def __init__(self, timelines: Timelines, history_keys: pl.Series, count: int) -> None:
        # Another account may slip through on an equal hash. It only costs time.
        wanted = np.zeros(2**24, bool)
        wanted[_hashes(history_keys)] = True

        def deal(keys: pl.Series) -> list[np.ndarray]:
            hashes = _hashes(keys)
            shard = np.where(wanted[hashes], hashes % count, count).astype(np.uint16)
            ends = np.bincount(shard, minlength=count + 1).cumsum()
            return np.split(np.argsort(shard, kind="stable"), ends[:-1])[:count]

        self.places = deal(history_keys)
        """For each shard, its positions in `history_keys`."""
        self._whole = timelines
        self._rows = {
            table: deal(getattr(timelines, table)["history_key"])
            for table in ("people", "events", "deals")
        }
        self._rows["attributes"] = self._rows["people"]

    def timelines(self, number: int) -> Timelines:
        tables = {
            name: getattr(self._whole, name)[rows[number]] for name, rows in self._rows.items()
        }
        return self._whole.model_copy(update=tables)


def _hashes(keys: pl.Series) -> np.ndarray:
    return (keys.hash().to_numpy() >> 40).astype(np.int32)
