"""From records to people."""

import dagster as dg
import polars as pl

from lead_assets.defs import metadata
from lead_assets.defs.org_month_asset import org_month_asset
from lead_assets.identity.people import resolve_people
from lead_assets.identity.tables import PEOPLE
from lead_assets.settings import Settings


@org_month_asset("buying_groups", PEOPLE)
def people(
    leads: pl.DataFrame, accounts: pl.DataFrame, opportunities: pl.DataFrame, settings: Settings
) -> dg.Output:
    """One row for each person, across their lead, contact and duplicate records."""
    resolved = resolve_people(leads, accounts, opportunities, settings)
    return dg.Output(resolved, metadata={"statuses": metadata.counts(resolved["status"])})
