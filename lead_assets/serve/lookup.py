"""One key's rows of a large table, without a scan for each request."""

import polars as pl


class Lookup:
    """The rows of `table` that go with each of `keys`, in the table's order.

    >>> pets = pl.DataFrame({"owner": ["jo", None, "al", "jo"], "legs": [4, 0, 2, 8]})
    >>> by_owner = Lookup(pets, pets["owner"])
    >>> by_owner["jo"]["legs"].to_list(), by_owner["bo"].height, by_owner[None].height
    ([4, 8], 0, 0)
    """

    def __init__(self, table: pl.DataFrame, keys: pl.Series) -> None:
        rows = keys.alias("key").to_frame().with_row_index("row").drop_nulls().sort("key", "row")
        self._table, self._keys, self._rows = table.rechunk(), rows["key"].rechunk(), rows["row"]

    def __getitem__(self, key: str | None) -> pl.DataFrame:
        if key is None:
            return self._table.clear()
        start, end = self._keys.search_sorted(key, "left"), self._keys.search_sorted(key, "right")
        return self._table[self._rows[start:end]]
