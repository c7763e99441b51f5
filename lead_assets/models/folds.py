"""Folds that keep an account together, and are the same in every run."""

from zlib import crc32

import numpy as np
import polars as pl

FOLDS = 5


def account_hashes(rows: pl.DataFrame) -> np.ndarray:
    """Unlike polars' own hash, a checksum does not change between versions of the library."""
    accounts = rows["group_id"].fill_null(rows["subject_id"]).fill_null("")
    distinct = accounts.unique()
    hashes = [crc32(account.encode()) for account in distinct.to_list()]
    return accounts.replace_strict(distinct, hashes, return_dtype=pl.Int64).to_numpy()


def folds_of(rows: pl.DataFrame) -> np.ndarray:
    return account_hashes(rows) % FOLDS
