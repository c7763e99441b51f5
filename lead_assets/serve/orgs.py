"""Keeps each org's scorer in memory, and in step with the data home."""

from dataclasses import dataclass, field
from threading import Lock

from lead_assets.crm.sources import read_sources, read_suppressed
from lead_assets.crm.suppression import Suppressed
from lead_assets.crm.suppression_lists import is_suppression_list
from lead_assets.errors import InputError, did_you_mean
from lead_assets.orgs.intake import Intake
from lead_assets.serve.publication import (
    PUBLISHED,
    Publication,
    newest_published_month,
    published_store,
)
from lead_assets.serve.schemas import Refusal
from lead_assets.serve.scorer import Scorer
from lead_assets.settings import is_settings_file
from lead_assets.storage.drop_files import Listing
from lead_assets.storage.home import Home, Org
from lead_assets.storage.store import Stamp


class Unavailable(Exception):
    """The org cannot be scored until a run ends, or someone mends its files."""


@dataclass
class _Loaded:
    lock: Lock = field(default_factory=Lock)
    stamp: Stamp | None = None
    publication: Publication | None = None
    month: str = ""
    rule_files: Listing | None = None
    scorer: Scorer | None = None


class Orgs:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._loaded: dict[str, _Loaded] = {}

    def names(self) -> list[str]:
        return [org.name for org in self._home.orgs() if newest_published_month(org)]

    def scorer(self, name: str) -> Scorer:
        """An org is loaded by its first request, and again by the first after each change."""
        org = next((org for org in self._home.orgs() if org.name == name), None)
        month = newest_published_month(org) if org else None
        if not org or not month:
            self._loaded.pop(name, None)
            hint = did_you_mean(name, self.names()) if not org else " Run it first."
            raise Refusal("org", f"No org called {name!r} has published scores.{hint}", 404)
        loaded = self._loaded.setdefault(name, _Loaded())
        with loaded.lock:
            try:
                return _refresh(loaded, org, month)
            except (InputError, OSError) as error:
                raise Unavailable(str(error)) from None


def _refresh(loaded: _Loaded, org: Org, month: str) -> Scorer:
    store = published_store(org, month)
    stamp = store.stamp(PUBLISHED)
    is_new = (month, stamp) != (loaded.month, loaded.stamp) and not store.outdated(PUBLISHED)
    if is_new and (publication := Publication.read(store)):
        loaded.stamp, loaded.publication, loaded.month = stamp, publication, month
        loaded.scorer = None
    if loaded.publication is None:
        raise Unavailable(
            f"{org.name} {month} is being rebuilt, or its last run failed or its assets are "
            "damaged. Try again when a run has ended."
        )

    # Who must not be scored takes effect at once, without waiting for a run.
    intake = Intake(org)
    rule_files = {
        name: mark
        for name, mark in intake.listing.items()
        if is_settings_file(name) or is_suppression_list(name, intake.settings)
    }
    if loaded.scorer is None or rule_files != loaded.rule_files:
        suppressed = _suppressed(intake)
        loaded.scorer = Scorer(
            org.name, loaded.month, loaded.publication, intake.settings, suppressed
        )
        loaded.rule_files = rule_files
    return loaded.scorer


def _suppressed(intake: Intake) -> Suppressed:
    listed = read_suppressed(intake.org.drops, intake.files, intake.settings)
    if not listed:
        return listed
    try:
        # Only the exports know the other ids and addresses of someone who is listed by one.
        return read_sources(intake.org.drops, intake.files, intake.settings).suppressed
    except InputError:  # A half-copied export must not stop the last good scores.
        return listed
