"""The groups that a person should look at first, to spot a bad merge."""

import polars as pl

# Enough to judge a group by, and few enough to read in one cell.
_EXAMPLES = 5


def name_clusters(company_names: pl.DataFrame) -> pl.DataFrame:
    """Each company with several spellings, largest first, showing its least certain ones."""
    return (
        company_names.drop_nulls("company_id")
        .filter(pl.col("company_id").is_duplicated())
        .sort("confidence", "name")
        .group_by("company_id")
        .agg(
            pl.col("canonical_name").first(),
            also_typed_as=_examples(
                pl.col("name").filter(pl.col("name") != pl.col("canonical_name"))
            ),
            spellings=pl.len(),
            records=pl.col("records").sum(),
            confidence=pl.col("confidence").min(),
        )
        .sort("spellings", "canonical_name", descending=[True, False])
        .drop("company_id")
    )


def account_clusters(account_groups: pl.DataFrame) -> pl.DataFrame:
    """Each account with several members, largest first, and what it is made of."""
    return (
        account_groups.filter(pl.col("account_key").is_duplicated())
        .group_by("account_key")
        .agg(
            named=_examples(pl.col("company")),
            people=pl.col("person_id").count(),
            companies=pl.col("company").drop_nulls().n_unique(),
            crm_accounts=pl.col("account_id").drop_nulls().n_unique(),
            rules=_examples(pl.col("rule")),
        )
        .sort("people", "account_key", descending=[True, False])
    )


def _examples(values: pl.Expr) -> pl.Expr:
    return values.drop_nulls().unique(maintain_order=True).head(_EXAMPLES).str.join(" | ")
