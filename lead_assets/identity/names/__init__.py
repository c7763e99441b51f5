"""Which spellings name the same company."""

from functools import partial
from pathlib import Path

import polars as pl

from lead_assets.identity.domains import website_domains, work_domains
from lead_assets.identity.names import matching
from lead_assets.identity.names.canonical import with_canonical_names
from lead_assets.identity.names.resolution import Matcher, count_spellings, resolve
from lead_assets.identity.names.scorer import load_scorer
from lead_assets.identity.names.splitting import split_as_told, split_by_domain
from lead_assets.settings.identity import IdentitySettings

_OTHER_SCRIPT = r"[\p{L}--\p{Latin}]"


def canonical_names(
    people: pl.DataFrame,
    accounts: pl.DataFrame,
    settings: IdentitySettings,
    cache_folder: Path | None = None,
) -> pl.DataFrame:
    """One row for each spelling that a person or a CRM account uses.

    Without a `cache_folder`, nothing is looked up online.
    """
    records = pl.concat(
        [
            people.select(
                name="company",
                domain=work_domains(people["email"], people["website"], people["company"]),
            ),
            accounts.select("name", domain=website_domains(accounts["website"], accounts["name"])),
        ]
    )
    spellings = count_spellings(records["name"])
    texts = spellings["name"].replace(_english_names(records["name"], settings, cache_folder))
    resolved = split_by_domain(spellings.hstack(resolve(texts, _matcher(settings))), records)
    return with_canonical_names(split_as_told(resolved, settings.split_accounts))


def resolve_names(typed: pl.Series, settings: IdentitySettings) -> pl.DataFrame:
    """One row for each distinct spelling in a bare list of names."""
    spellings = count_spellings(typed)
    return with_canonical_names(spellings.hstack(resolve(spellings["name"], _matcher(settings))))


def _matcher(settings: IdentitySettings) -> Matcher:
    if settings.name_matching == "published":
        from lead_assets.identity.names import published

        return published.match_names
    return partial(matching.match_names, scorer=load_scorer())


def _english_names(
    typed: pl.Series, settings: IdentitySettings, cache: Path | None
) -> dict[str, str]:
    # Imported here because the look-up itself imports this package, to clean names.
    from lead_assets.identity.wikidata import look_up_companies

    known = look_up_companies(typed.filter(typed.str.contains(_OTHER_SCRIPT)), settings, cache)
    return dict(known[["name", "english_name"]].drop_nulls().rows())
