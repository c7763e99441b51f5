"""Joining members into groups, one rule at a time.

Members are a frame with their row number in `member`, the lowest member of their group in
`group`, and what first joined them to anyone in `rule`.
"""

import polars as pl

from lead_assets.graphs import lowest_connected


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
    joined = lowest_connected(edges["group"], edges["to"], members.height)
    to_anchors = (
        loose.with_columns(joined=joined.gather(loose["group"]))
        .join(anchors, on="key")
        .filter((pl.col("to").min() == pl.col("highest").max()).over("joined"))
    )
    edges = pl.concat([edges, to_anchors[["group", "to"]]])
    groups = lowest_connected(edges["group"], edges["to"], members.height)
    return members.with_columns(group=groups.gather(members["group"])).with_columns(
        rule=pl.coalesce("rule", pl.when(pl.len().over("group") > 1).then(pl.lit(rule)))
    )
