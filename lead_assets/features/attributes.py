"""Reading the columns of a drop as features."""

import numpy as np
import polars as pl

from lead_assets.crm.headers import words_of
from lead_assets.features.plan import Attribute
from lead_assets.schema import NUMBER, TEXT, TIME

# Cleaned columns, and the column of the drop that each restates.
DERIVED_FROM = {
    "seniority": "title",
    "segment": "industry",
    "region": "country",
    "sub_region": "country",
    "free_mail": "email",
}


def label_of(column: str) -> str:
    """
    >>> label_of("Product_Interest__c"), label_of("Budget (EUR)"), label_of("%")
    ('Product interest', 'Budget (EUR)', '%')
    """
    column = column.rstrip("_") or column
    if " " in column:
        return column[0].upper() + column[1:]
    return words_of(column.removesuffix("__c").removeprefix("property_")).capitalize() or column


def read_attribute(attributes: pl.DataFrame, attribute: Attribute) -> pl.Series:
    """The column as the plan knows it, though a later drop may lack it or type it otherwise."""
    dtype = {"text": TEXT, "number": NUMBER, "date": TIME}[attribute.kind]
    values = attributes.get_column(attribute.column, default=None)
    if values is None or (attribute.kind != "text" and (values.dtype == TIME) != (dtype == TIME)):
        return pl.repeat(None, len(attributes), dtype=dtype, eager=True)
    values = values.cast(dtype, strict=False)
    if attribute.kind == "text" and values.str.ends_with("0").any():  # `2.0` is the category `2`
        return values.str.replace(r"^(-?\d+)\.0+$", "${1}")
    return values


def commonest_so_far(subjects: pl.Series, values: pl.Series) -> pl.Series:
    """As each member arrives, the account's commonest value. A tie goes to the earlier."""
    rows = np.arange(len(values))
    # Subjects are in order. With a range of numbers each, one sort or maximum serves them all.
    floors = subjects.to_numpy().astype(np.int64) * (len(values) + 1)
    choices = values.rank("dense").fill_null(0).to_numpy()
    ballots = floors + choices
    order = np.argsort(ballots, kind="stable")
    first_alike = np.maximum.accumulate(rows * (np.diff(ballots[order], prepend=-1) > 0))
    votes = np.empty_like(rows)
    votes[order] = rows - first_alike + 1
    standing = np.maximum.accumulate(floors + votes * (choices > 0))  # A blank has no vote.
    takes_the_lead = np.diff(standing, prepend=-1) > 0
    return values.gather(np.maximum.accumulate(rows * takes_the_lead))
