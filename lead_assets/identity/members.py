"""People and CRM account records as one table, with the clues to where each belongs."""

import polars as pl

from lead_assets.identity.domains import work_domains
from lead_assets.identity.places import clean_cities, clean_countries

# Account ids are taken for a product of conversion when this share of their holders converted...
_CONVERTED_AMONG_HOLDERS = 0.9
# ...and no more than this share of everyone else did.
_CONVERTED_AMONG_OTHERS = 0.5


def list_members(people: pl.DataFrame, accounts: pl.DataFrame) -> pl.DataFrame:
    """People from the earliest on, then account records, with clean places and domains.

    `from_conversion` marks an account id, or an account record, that a conversion made.
    """
    shared = ["account_id", "created_at", "website", "country", "city"]
    persons = people.select(
        "person_id",
        "lead_ids",
        "email",
        *shared,
        name="company",
        from_conversion=_has_id_from_conversion(),
    ).sort("created_at", pl.col("person_id").str.len_bytes(), "person_id", nulls_last=True)
    members = pl.concat([persons, accounts[["name", *shared]].sort("account_id")], how="diagonal")

    first_member = pl.col("from_conversion", "created_at").first().over("account_id")
    made_for_first_member = pl.col("from_conversion_first") & (
        pl.col("created_at") >= pl.col("created_at_first")
    ).fill_null(True)
    return (
        members.with_columns(first_member.name.suffix("_first"))
        .with_columns(
            from_conversion=pl.coalesce("from_conversion", made_for_first_member, False),
            country=clean_countries(members["country"]),
            city=clean_cities(members["city"]),
            domain=work_domains(members["email"], members["website"], members["name"]),
        )
        .drop("from_conversion_first", "created_at_first", "created_at", "email", "website")
        .with_row_index("member")
    )


def _has_id_from_conversion() -> pl.Expr:
    has_id = pl.col("account_id").is_not_null()
    converted = pl.col("converted").fill_null(False) | pl.col("converted_at").is_not_null()
    only_converters_have_ids = (converted.filter(has_id).mean() >= _CONVERTED_AMONG_HOLDERS) & (
        converted.filter(~has_id).mean() <= _CONVERTED_AMONG_OTHERS
    )
    return has_id & (pl.col("account_from_conversion") | only_converters_have_ids).fill_null(False)
