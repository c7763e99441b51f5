"""Which lead records are one person."""

import polars as pl

from lead_assets.crm.addresses import usable_address
from lead_assets.graphs import lowest_connected


def first_records(leads: pl.DataFrame, *, by_address: bool = True) -> pl.Series:
    """For each record, the row number of the earliest record of the same person.

    Records are joined by the ids that they give for each other, and by their address.
    """
    rows = leads.select("lead_id", "same_as", "converted_to", "email", "created_at")
    rows = rows.with_row_index("row")
    ties = [rows.select("row", tie="@" + usable_address(pl.col("email")))] if by_address else []
    if rows["same_as"].count() or rows["converted_to"].count():
        ids = pl.concat_str("lead_id", "same_as", "converted_to", separator=";", ignore_nulls=True)
        ties.append(rows.select("row", tie=ids.str.split(";")).explode("tie"))
    shared = pl.concat([rows.select("row", tie="lead_id").clear(), *ties]).drop_nulls()
    shared = shared.filter(pl.col("tie").is_duplicated())
    if shared.is_empty():
        return rows["row"]

    ends = shared.select("row", other=pl.col("row").first().over("tie"))
    person = lowest_connected(ends["row"], ends["other"], rows.height)
    # A lead comes before the contact that it became, even within one second.
    earliest_first = rows.with_columns(person=person).sort(
        "created_at", pl.col("converted_to").is_null(), "lead_id", nulls_last=True
    )
    firsts = earliest_first.select("row", first=pl.col("row").first().over("person"))
    return firsts.sort("row")["first"]
