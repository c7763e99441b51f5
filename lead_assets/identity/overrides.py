"""The merges and splits that `org.yaml` forces."""

from itertools import chain

import polars as pl

from lead_assets.identity.linking import link
from lead_assets.identity.members import list_members
from lead_assets.identity.names.entries import entry_for, split_company_ids
from lead_assets.settings.identity import IdentitySettings

RULE = "org.yaml"


def fence_off(members: pl.DataFrame, entries: list[str]) -> pl.DataFrame:
    """Adds `fence`, a number that members must share for any rule to join them."""
    company_ids = split_company_ids(pl.Series(entries, dtype=pl.String))
    fences = [
        pl.when(_is_identified_by(entry) | (pl.col("company_id") == company_id)).then(number)
        for number, (entry, company_id) in enumerate(zip(entries, company_ids, strict=True), 1)
    ]
    return members.with_columns(fence=pl.coalesce(*fences, 0))


def force_merges(members: pl.DataFrame, merges: list[list[str]]) -> pl.DataFrame:
    """Joins the groups that each list names, whatever the rules and fences say."""
    if not merges:
        return members
    spellings = members[["name", "company_id"]].drop_nulls().unique()
    every_entry = [entry for entries in merges for entry in entries]
    spellings = spellings.with_columns(entry=entry_for(spellings["name"], every_entry))
    for entries in merges:
        companies = spellings.filter(pl.col("entry").is_in(entries))["company_id"].to_list()
        named = pl.any_horizontal(
            pl.col("company_id").is_in(companies), *map(_is_identified_by, entries)
        )
        members = link(members, RULE, [pl.when(named).then(True)]).with_columns(
            rule=pl.when(named).then(pl.lit(RULE)).otherwise("rule")
        )
    return members


def unmatched_entries(
    people: pl.DataFrame, accounts: pl.DataFrame, settings: IdentitySettings
) -> list[str]:
    """Entries that name nobody: a typo, or a company that came after this month."""
    entries = [*chain(*settings.merge_accounts), *settings.split_accounts]
    if not entries:
        return []
    members = list_members(people, accounts)
    named = set(entry_for(members["name"].drop_nulls().unique(), entries))
    return [
        entry
        for entry in entries
        if entry not in named and members.filter(_is_identified_by(entry)).is_empty()
    ]


def _is_identified_by(entry: str) -> pl.Expr:
    return (
        pl.col("lead_ids").list.contains(pl.lit(entry))
        | (pl.col("account_id") == pl.lit(entry))
        | (pl.col("domain") == pl.lit(entry.lower()))
    )
