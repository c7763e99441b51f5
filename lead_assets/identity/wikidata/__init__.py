"""The optional look-up of companies in Wikidata. It is cached, and never fails a run."""

import logging
import time
from pathlib import Path
from typing import Any

import polars as pl
from pydantic import BaseModel

from lead_assets.crm.tables import COMPANY_REFERENCE
from lead_assets.identity.names.cleaning import clean_names
from lead_assets.schema import TEXT, Schema
from lead_assets.settings.identity import IdentitySettings
from lead_assets.storage.atomic import replace_file

_FOUND = Schema({**COMPANY_REFERENCE.columns, "english_name": (TEXT, "Its English label")})

# Keeps a look-up to a minute or two. Later runs take the next names.
_NEW_NAMES_PER_CALL = 100
# After a failure, the other months of a backfill don't each try again.
_REST_SECONDS = 300


class _Saved(BaseModel):
    facts: dict[str, dict[str, Any]] = {}
    """By name as typed. Empty where Wikidata had no one answer, so that it is not asked again."""
    rest_until: float = 0


def look_up_companies(
    typed: pl.Series, settings: IdentitySettings, cache: Path | None
) -> pl.DataFrame:
    """A company reference for the names that Wikidata knows, with their `english_name`."""
    if settings.wikidata_contact is None or cache is None:
        return _FOUND.empty()
    from filelock import FileLock

    counts = typed.rename("name").drop_nulls().value_counts()
    commonest_first = counts.sort(-pl.col("count").cast(int), "name")["name"]
    # A company typed as an address is personal data, and junk names nobody.
    names = commonest_first.filter(
        clean_names(commonest_first)["core"].is_not_null() & ~commonest_first.str.contains("@")
    ).to_list()

    path = cache / "wikidata.json"
    # The lock also keeps runs of several months from sending requests side by side.
    with FileLock(path.with_suffix(".lock")):
        saved = _load(path)
        new = [name for name in names if name not in saved.facts][:_NEW_NAMES_PER_CALL]
        if new and time.time() >= saved.rest_until:
            _fetch(new, settings.wikidata_url, settings.wikidata_contact, saved)
            replace_file(path, saved.model_dump_json())
    found = [{"name": name, **facts} for name in names if (facts := saved.facts.get(name))]
    return pl.DataFrame(found, schema=_FOUND.types)


def _load(path: Path) -> _Saved:
    try:
        return _Saved.model_validate_json(path.read_bytes())
    except (OSError, ValueError):  # A missing or damaged cache is filled again.
        return _Saved()


def _fetch(names: list[str], url: str, contact: str, saved: _Saved) -> None:
    """Adds to `saved` the answers that come before the first failure."""
    from lead_assets.identity.wikidata.client import BusyError, Client
    from lead_assets.identity.wikidata.companies import find_company

    try:
        with Client(url, contact) as client:
            for name in names:
                saved.facts[name] = find_company(client, name)
    except Exception as error:  # Whatever the network or the service does, scoring goes on.
        asked = error.wait_seconds if isinstance(error, BusyError) else 0
        saved.rest_until = time.time() + max(asked, _REST_SECONDS)
        logging.getLogger(__name__).warning("Going on without Wikidata: %r", error)
