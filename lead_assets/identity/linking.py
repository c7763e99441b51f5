"""Joining members into groups, one rule at a time.

Members are a frame with their row number in `member`, the lowest member of their group in
`group`, and what first joined them to anyone in `rule`.
"""

import numpy as np
import polars as pl


def link(
    members: pl.DataFrame, rule: str, key: list[pl.Expr], apart: pl.Expr | None = None
) -> pl.DataFrame:
    """Joins the groups of members who agree on `key`. A key with a blank part joins nobody.

    Groups that hold a member for whom `apart` is true are never joined to each other, directly
    or through others. The rest join such a group only if their keys point to no second one.
    """
    parts = [part.alias(f"part_{index}") for index, part in enumerate(key)]
    anchored = pl.lit(False) if apart is None else apart.any().over("group")
    holders = (
        members.select("group", *parts, anchored=anchored)
        .drop_nulls()
        .unique()
        .select("group", "anchored", key=pl.struct("^part_.*$").rank("dense"))
    )
    loose = holders.filter(~pl.col("anchored"))
    edges = loose.select("group", to=pl.col("group").min().over("key"))

    # The lowest and highest anchor of a key are enough to tell one from several.
    anchors = (
        holders.filter("anchored")
        .group_by("key")
        .agg(to=pl.col("group").min(), highest=pl.col("group").max())
    )
    joined = pl.Series(_components(edges, members.height))
    to_anchors = (
        loose.with_columns(joined=joined.gather(loose["group"]))
        .join(anchors, on="key")
        .filter((pl.col("to").min() == pl.col("highest").max()).over("joined"))
    )
    groups = _components(pl.concat([edges, to_anchors[["group", "to"]]]), members.height)
    return members.with_columns(group=pl.Series(groups).gather(members["group"])).with_columns(
        rule=pl.coalesce("rule", pl.when(pl.len().over("group") > 1).then(pl.lit(rule)))
    )


def _components(edges: pl.DataFrame, size: int) -> np.ndarray:
    """For each of `size` nodes, the lowest node that it is connected to."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    ends = (edges["group"].to_numpy(), edges["to"].to_numpy())
    graph = coo_array((np.ones(edges.height, bool), ends), shape=(size, size))
    _, labels = connected_components(graph, directed=False)
    _, lowest = np.unique(labels, return_index=True)
    return lowest[labels].astype(np.uint32)
