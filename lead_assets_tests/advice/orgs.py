"""A simulated org as the advice stage receives it, with its true accounts as the groups."""

from pathlib import Path
from typing import NamedTuple

import polars as pl

from lead_assets.advice.channels import rank_channels
from lead_assets.advice.experiments import run_experiments
from lead_assets.crm import tables
from lead_assets.identity.firmographics import describe_firms
from lead_assets.identity.tables import ACCOUNT_GROUPS, PEOPLE, Firmographics
from lead_assets.settings import Settings


class Inputs(NamedTuple):
    messages: pl.DataFrame
    people: pl.DataFrame
    groups: pl.DataFrame
    firmographics: Firmographics
    summary: tables.DropSummary

    def rank_channels(self, **settings):
        return rank_channels(
            self.messages, self.people, self.firmographics, self.summary, Settings(**settings)
        )

    def run_experiments(self, *experiments):
        settings = Settings(experiments=experiments)
        return run_experiments(self.messages, self.people, self.groups, self.summary, settings)


def inputs_of(org):
    status = (
        pl.when(pl.col("converted_at").is_not_null())
        .then(pl.lit("converted"))
        .when(pl.col("disqualified_at").is_not_null())
        .then(pl.lit("disqualified"))
        .otherwise(pl.lit("scored"))
    )
    people = org.leads.with_columns(lead_ids=pl.concat_list("lead_id"), status=status)
    people = PEOPLE.conform(people.rename({"lead_id": "person_id"}))
    groups = ACCOUNT_GROUPS.conform(
        org.true_accounts.select(
            person_id="lead_id", account_key="true_account", history_key="true_account"
        )
    )
    no_accounts, no_reference = tables.ACCOUNTS.empty(), tables.COMPANY_REFERENCE.empty()
    firms = describe_firms(people, no_accounts, groups, no_reference, Settings(), Path("unused"))
    as_of = org.last_month.cutoff
    summary = tables.DropSummary.model_construct(as_of=as_of, outcomes_until=as_of)
    return Inputs(tables.MESSAGES.conform(org.messages), people, groups, firms, summary)
