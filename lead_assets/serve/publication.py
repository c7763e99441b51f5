"""What an org's newest month published, read whole or not at all."""

from dataclasses import dataclass, fields
from typing import Self

import polars as pl

from lead_assets.advice.channels import ChannelRanks
from lead_assets.crm.tables import DropSummary
from lead_assets.features.timelines import Timelines
from lead_assets.identity.tables import Firmographics
from lead_assets.models.result import Tournament
from lead_assets.orgs.partition import DROPS, TRAINING_SETUP
from lead_assets.storage.home import Org
from lead_assets.storage.store import Store
from lead_assets.storage.values import DamagedError

# The last asset of a run.
PUBLISHED = "exports"


@dataclass(frozen=True)
class Publication:
    """Each field is the asset of that name."""

    lead_model_tournament: Tournament
    timelines: Timelines
    people: pl.DataFrame
    accounts: pl.DataFrame
    company_reference: pl.DataFrame
    canonical_company_names: pl.DataFrame
    account_groups: pl.DataFrame
    account_status: pl.DataFrame
    firmographics: Firmographics
    channel_ranks: ChannelRanks
    drop_summary: DropSummary

    @classmethod
    def read(cls, store: Store) -> Self | None:
        """None if a run has replaced some of the assets, and not yet published the rest.

        It takes no lock, so it compares the stamps before and after reading.
        """
        kinds = {field.name: field.type for field in fields(cls)}
        stamps = [store.stamp(name) for name in (*kinds, PUBLISHED)]
        try:
            assets = {name: store.read(name, kind) for name, kind in kinds.items()}  # type: ignore[arg-type]
        except DamagedError:
            return None
        unchanged = stamps == [store.stamp(name) for name in (*kinds, PUBLISHED)]
        return cls(**assets) if unchanged and not store.outdated(PUBLISHED) else None


def published_store(org: Org, month: str) -> Store:
    """The month's assets, judged against the drop that made them: it may have changed since."""
    folder = org.assets / month

    def recorded(asset: str, source: str) -> str:
        stamp = Store(folder, {}).stamp(asset)
        return stamp.fresh_while.get(source, "") if stamp else ""

    return Store(
        folder,
        {
            DROPS: lambda: recorded("leads", DROPS),
            TRAINING_SETUP: lambda: recorded("lead_model_tournament", TRAINING_SETUP),
        },
    )


def newest_published_month(org: Org) -> str | None:
    # While a folder is being replaced, it is hidden for an instant as `.exports.old`.
    folders = (org.assets.glob(f"????-??/{name}") for name in (PUBLISHED, f".{PUBLISHED}.old"))
    return max((path.parent.name for paths in folders for path in paths), default=None)
