"""Email addresses: which can stand for a person, and which different people share."""

import re
from itertools import combinations

import polars as pl
import polars.selectors as cs

from lead_assets.crm.cells.kinds import ADDRESS
from lead_assets.crm.headers import plain_words
from lead_assets.crm.staging import OPT_OUTS

_USABLE = r"^[^@\s]+@[^@\s]+$"
# What people type to get past a form says nothing about who they are.
_PLACEHOLDER = r"^(no|none|na|n/a|no[-_.]?e?mail|no[-_.]?reply|unknown|test|asdf|x+|null)@"
# One person may give two employers. With no names to go by, this many are different people.
_MANY_FIRMS = 3
# Spellings of one company nearly always share their first letters.
_FIRM_LETTERS = 3
_NO_FIRM = r"(?i)^(n/?a|none|self\b.*|student|test|unknown|private|freelance\w*|\W*)$"
_NAMES_COMPARED = 20


def usable_address(email: pl.Expr) -> pl.Expr:
    return pl.when(email.str.contains(_USABLE) & ~email.str.contains(_PLACEHOLDER)).then(email)


def split_addresses(
    emails: pl.Series, others: pl.Series | None = None
) -> tuple[pl.Series, pl.Series | None]:
    """The bare address in each cell, and any more of them among the `others`.

    >>> emails, others = split_addresses(pl.Series(["jo <jo@a.com>; j@b.com", "n/a"]))
    >>> emails.to_list(), others.to_list()
    (['jo@a.com', 'n/a'], ['j@b.com', None])
    """
    is_dressed = emails.str.contains(r"[ <;,:]").fill_null(False)
    if not is_dressed.any():
        return emails, others
    found = emails.set(~is_dressed, None).str.extract_all(ADDRESS)
    more = [
        found.list.slice(1).list.join(";").replace("", None),
        *([] if others is None else [others]),
    ]
    joined = pl.concat_str(more, separator=";", ignore_nulls=True).replace("", None)
    return found.list.first().fill_null(emails), pl.select(joined).to_series()


def with_repeated_addresses(records: pl.DataFrame) -> pl.DataFrame:
    """The records whose address another has too, with only what is needed to compare them."""
    holders = records.select(
        "lead_id", "email", "name_1", "name_2", "company", cs.by_name(OPT_OUTS, require_all=False)
    )
    email = pl.col("email")
    return (
        holders.filter(email.is_not_null() & email.hash().is_duplicated())
        if holders["email"].count()
        else holders.clear()
    )


def shared_addresses(records: pl.DataFrame) -> list[str]:
    """The addresses that clearly different people have: by their names, else by their firms."""
    name = pl.concat_str("name_1", "name_2", separator=" ", ignore_nulls=True).str.to_lowercase()
    company = pl.when(~pl.col("company").str.contains(_NO_FIRM)).then("company")
    is_new = pl.struct("email", "name_1", "name_2", "company").hash().is_first_distinct()
    doubtful = (
        records.filter(is_new)
        .unique(["lead_id", "email"], keep="last")
        .with_columns(name=name.replace("", None), firm=firm_initials(company))
        .group_by("email")
        .agg(
            names=pl.col("name").drop_nulls().unique(),
            firms=pl.col("firm").drop_nulls().n_unique(),
            named=pl.col("name").count(),
        )
        .filter((pl.col("names").list.len() > 1) | (pl.col("firms") >= _MANY_FIRMS))
    )
    return sorted(
        email
        for email, names, firms, named in doubtful.iter_rows()
        if (
            _are_different(sorted(names)[:_NAMES_COMPARED], firms)
            if named > 1
            else firms >= _MANY_FIRMS
        )
    )


def firm_initials(company: pl.Expr) -> pl.Expr:
    return company.str.to_lowercase().str.replace_all(r"^the |\W", "").str.head(_FIRM_LETTERS)


def without_shared(records: pl.DataFrame, shared: list[str]) -> pl.DataFrame:
    """A shared address is nobody's. Its domain stays, as a clue to where they work."""
    email = pl.col("email")
    domain = pl.when(email.is_in(shared)).then(email.str.extract(r"(@[^@]*)$")).otherwise(email)
    return records.with_columns(domain.alias("email")) if shared else records


def _are_different(names: list[str], firms: int) -> bool:
    """A nickname or a marriage changes one word of a name, and not all.

    >>> _are_different(["bob lee", "robert lee"], 1), _are_different(["bob lee", "ann cho"], 1)
    (False, True)
    """
    words = [set(re.findall(r"\w\w+", plain_words(name))) for name in names]
    strangers = [(a, b) for a, b in combinations(filter(None, words), 2) if a.isdisjoint(b)]
    is_plain = any(len(a) > 1 and len(b) > 1 for a, b in strangers)
    return is_plain or len(strangers) >= _MANY_FIRMS or bool(strangers and firms > 1)
