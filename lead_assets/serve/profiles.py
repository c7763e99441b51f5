"""One person's cleaned values, as `identity/` gives them for a whole drop."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

import polars as pl
from rapidfuzz import process
from rapidfuzz.distance import Indel

from lead_assets.crm.tables import ACCOUNTS
from lead_assets.identity.domains import company_domains, is_free_mail
from lead_assets.identity.firmographics import describe_firms
from lead_assets.identity.names.cleaning import clean_names
from lead_assets.identity.places import REGION, SUB_REGION, clean_countries
from lead_assets.identity.reference import FACTS
from lead_assets.identity.segments import segments, seniorities
from lead_assets.identity.tables import ACCOUNT_GROUPS, PERSON_PROFILES
from lead_assets.schema import TEXT
from lead_assets.settings.identity import IdentitySettings

# Rows of the reference whose names are at least this alike are handed to the batch's own matching,
# which is stricter, and too slow to be given them all.
_WORTH_COMPARING = 0.8
_MAX_COMPARED = 20


@lru_cache(maxsize=2**14)
def clean(cleaner: Callable[[pl.Series], pl.Series], typed: str | None) -> Any:
    """A column's cleaner takes milliseconds even for one value, and values repeat."""
    return cleaner(pl.Series([typed], dtype=TEXT)).item()


def work_domain(person: Mapping[str, Any]) -> str | None:
    return clean(company_domains, _mail_host(person)) or clean(company_domains, person["website"])


class Profiler:
    def __init__(self, company_reference: pl.DataFrame) -> None:
        self._reference = company_reference
        self._domains = company_domains(company_reference["website"])
        self._cores = _cores(company_reference["name"]).to_list()

    def profile(self, person: pl.DataFrame) -> pl.DataFrame:
        typed = person.row(0, named=True)
        country = clean(clean_countries, typed["country"])
        profile = typed | {
            "seniority": clean(seniorities, typed["title"]),
            "free_mail": clean(is_free_mail, _mail_host(typed)),
            "segment": clean(segments, typed["industry"]),
            "country": country,
            "region": REGION.get(country),
            "sub_region": SUB_REGION.get(country),
        }
        if any(profile[fact] is None for fact in FACTS) and (rows := self._listed(typed)):
            nobody = ACCOUNTS.empty(), ACCOUNT_GROUPS.empty()
            return describe_firms(person, *nobody, self._reference[rows], IdentitySettings()).people
        return pl.DataFrame([profile], PERSON_PROFILES.types)

    def _listed(self, typed: Mapping[str, Any]) -> list[int]:
        """The rows of the reference that may be this person's company."""
        if self._reference.is_empty():
            return []
        alike = process.extract(
            clean(_cores, typed["company"]),
            self._cores,
            scorer=Indel.normalized_similarity,
            score_cutoff=_WORTH_COMPARING,
            limit=_MAX_COMPARED,
        )
        at_domain = (self._domains == (work_domain(typed) or "")).arg_true()
        return sorted({*at_domain, *(row for _, _, row in alike)})


def _cores(names: pl.Series) -> pl.Series:
    return clean_names(names)["core"]


def _mail_host(person: Mapping[str, Any]) -> str | None:
    _, at, host = (person["email"] or "").rpartition("@")
    return host.rstrip("> ") if at and host else None
