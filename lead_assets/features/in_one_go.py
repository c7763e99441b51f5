"""The stages up to the training rows, for callers that store nothing in between."""

import polars as pl

from lead_assets.crm.tables import DropSummary, Tables
from lead_assets.features.build import build_training_set
from lead_assets.features.candidates import find_candidates
from lead_assets.features.horizon import find_horizon
from lead_assets.features.labels import build_labels
from lead_assets.features.plan import Grain
from lead_assets.features.timelines import Timelines, build_timelines
from lead_assets.features.training_set import TrainingSet
from lead_assets.identity.accounts import group_accounts
from lead_assets.identity.firmographics import describe_firms
from lead_assets.identity.names import canonical_names
from lead_assets.settings import Settings


def timelines_from(
    people: pl.DataFrame, tables: Tables, summary: DropSummary, settings: Settings
) -> Timelines:
    """As a run makes them, but nothing is looked up online."""
    accounts = tables.accounts
    groups = group_accounts(people, accounts, canonical_names(people, accounts, settings), settings)
    firms = describe_firms(people, accounts, groups, tables.company_reference, settings)
    events = (tables.activities, tables.messages, tables.opportunities)
    return build_timelines(people, groups, firms, accounts, *events, summary, settings)


def training_set_from(timelines: Timelines, grain: Grain, settings: Settings) -> TrainingSet:
    horizon, candidates = find_horizon(timelines, settings), find_candidates(timelines, settings)
    labels = build_labels(timelines, grain, horizon)
    return build_training_set(timelines, grain, labels, horizon, candidates)
