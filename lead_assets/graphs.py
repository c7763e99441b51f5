"""Connected components."""

import numpy as np
import polars as pl


def lowest_connected(one: pl.Series, other: pl.Series, size: int) -> pl.Series:
    """For each of `size` nodes, the lowest node that edges from `one` to `other` connect it to.

    >>> lowest_connected(pl.Series([3, 2]), pl.Series([2, 1]), 5).to_list()
    [0, 1, 1, 1, 4]
    """
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    edges = np.ones(len(one), bool), (one.to_numpy(), other.to_numpy())
    count, labels = connected_components(coo_array(edges, shape=(size, size)), directed=False)
    lowest = np.full(count, size)
    np.minimum.at(lowest, labels, np.arange(size))
    return pl.Series(lowest[labels], dtype=pl.UInt32)
