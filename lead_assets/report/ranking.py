"""Leads or accounts as they are published, with the model behind them."""

from dataclasses import dataclass
from functools import cached_property

import polars as pl

from lead_assets.advice.tiers import tier_outlook
from lead_assets.models.result import Tournament


@dataclass(frozen=True)
class Ranking:
    ranked: pl.DataFrame
    """The exported list, in which an experiment's control group has no scores."""
    tournament: Tournament

    @cached_property
    def scored(self) -> pl.DataFrame:
        """One row for each person or account whose score is published, best first."""
        subject = "person_id" if self.tournament.plan.grain == "lead" else "account_key"
        return (
            self.ranked.filter(status="scored")
            .with_columns(subject_id=subject)
            .unique("subject_id", keep="first", maintain_order=True)
        )

    @cached_property
    def outlook(self) -> pl.DataFrame:
        return tier_outlook(self.scored)
