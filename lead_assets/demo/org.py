"""A simulated B2B org: its CRM's tables, and the truth that the CRM does not know."""

from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl

from lead_assets.demo import buying
from lead_assets.demo.activities import SELLER_TYPES, log_activities
from lead_assets.demo.companies import invent_accounts
from lead_assets.demo.dice import Dice
from lead_assets.demo.messages import send_messages, tabulate_rates, true_click_rates
from lead_assets.demo.people import fill_in_forms, invent_leads
from lead_assets.months import Month

LAST_MONTH = Month(2025, 6)
_LEADS_PER_ACCOUNT = 7
_TABLES = ("leads", "accounts", "activities", "opportunities", "messages")


@dataclass(frozen=True)
class SimulatedOrg:
    """The native tables as exported at the end of `last_month`, and the truth behind them."""

    last_month: Month
    leads: pl.DataFrame
    accounts: pl.DataFrame
    activities: pl.DataFrame
    opportunities: pl.DataFrame
    messages: pl.DataFrame
    true_accounts: pl.DataFrame
    """`lead_id`, `true_account`, `true_company`, and whether converting gave it its account id."""
    true_click_rates: pl.DataFrame
    """`lead_id`, `channel` and `click_rate`."""

    def write(self, folder: Path) -> None:
        """Writes a drop of native CSV files. The truth stays out of it."""
        folder.mkdir(parents=True, exist_ok=True)
        for name in _TABLES:
            table = getattr(self, name)
            if table.height:
                table.write_csv(folder / f"{name}.csv", datetime_format="%Y-%m-%dT%H:%M:%SZ")

    def through(self, month: Month) -> "SimulatedOrg":
        """The org as it would have been exported at the end of an earlier month."""

        def past(column: str) -> pl.Expr:
            return pl.col(column) < month.cutoff

        activities = self.activities.filter(past("occurred_at"))
        linked_later = self.true_accounts.filter("linked_by_conversion")["lead_id"].implode()
        worked = activities.filter(pl.col("type").is_in(SELLER_TYPES))["lead_id"].implode()
        leads = self.leads.filter(past("created_at")).with_columns(
            account_id=pl.when(past("converted_at") | ~pl.col("lead_id").is_in(linked_later)).then(
                "account_id"
            ),
            converted_at=pl.when(past("converted_at")).then("converted_at"),
            disqualified_at=pl.when(past("disqualified_at")).then("disqualified_at"),
            # As in any CRM, this column gives the outcome away.
            lead_status=pl.when(past("converted_at"))
            .then(pl.lit("Qualified"))
            .when(past("disqualified_at"))
            .then(pl.lit("Unqualified"))
            .when(pl.col("lead_id").is_in(worked))
            .then(pl.lit("Working"))
            .otherwise(pl.lit("New")),
        )
        known = pl.col("lead_id").is_in(leads["lead_id"].implode())
        return replace(
            self,
            last_month=month,
            leads=leads,
            accounts=self.accounts.filter(past("created_at")),
            activities=activities,
            opportunities=self.opportunities.filter(past("created_at")).with_columns(
                pl.when(past("closed_at")).then(pl.col("closed_at", "won"))
            ),
            messages=self.messages.filter(past("sent_at")),
            true_accounts=self.true_accounts.filter(known),
            true_click_rates=self.true_click_rates.filter(known),
        )


def simulate(
    leads: int = 4000, months: int = 24, seed: int = 0, last_month: Month = LAST_MONTH
) -> SimulatedOrg:
    """An org whose history is `months` long. The same arguments give the same org."""
    dice = Dice(seed)
    began = last_month.plus(1 - months).start
    days = (last_month.cutoff - began).days

    accounts = invent_accounts(dice, max(1, leads // _LEADS_PER_ACCOUNT))
    episodes = buying.plan_episodes(dice, accounts, days)
    people = buying.time_arrivals(dice, invent_leads(dice, accounts, leads), episodes, days)
    committees = buying.form_committees(dice, people, episodes)
    people = buying.decide_outcomes(dice, people, committees)
    forms = fill_in_forms(dice, people)
    deals = buying.open_deals(dice, people)
    rates = true_click_rates(dice, people)

    def time(day: str | pl.Expr) -> pl.Expr:
        seconds = (pl.col(day) if isinstance(day, str) else day) * 86_400
        return pl.lit(began) + pl.duration(seconds=seconds.cast(pl.Int64), time_unit="us")

    # Ids follow the order of arrival, and so say nothing about accounts.
    lead_ids = people.select(_numbered("L", pl.col("created").rank("ordinal"))).to_series()
    lead_id = pl.lit(lead_ids).gather(pl.col("lead")).alias("lead_id")
    account_id = _numbered("A", pl.col("account") + 1).alias("account_id")
    people = people.with_columns(linked=pl.col("targeted") & dice.chance(0.6, leads))
    first_deals = deals.group_by("account").agg(pl.col("opened").min())

    whole_story = SimulatedOrg(
        last_month=last_month,
        leads=people.select(
            lead_id,
            time("created").alias("created_at"),
            *forms,
            pl.when(pl.col("linked") | pl.col("converted").is_not_null()).then(account_id),
            "source",
            converted_at=time("converted"),
            disqualified_at=time("disqualified"),
        ).sort("lead_id"),
        accounts=accounts.join(first_deals, on="account", how="left", maintain_order="left").select(
            account_id,
            pl.format("{} {}", "name", "legal_form").alias("name"),
            ("https://www." + pl.col("domain")).alias("website"),
            *("country", "city", "industry", "employees", "revenue"),
            created_at=time(pl.when("targeted").then(0).otherwise("opened")),
        ),
        activities=log_activities(dice, people, committees)
        .sort("day", maintain_order=True)
        .select(lead_id, time("day").alias("occurred_at"), "type", "asset"),
        opportunities=deals.select(
            _numbered("O", pl.int_range(1, pl.len() + 1)).alias("opportunity_id"),
            lead_id,
            account_id,
            time("opened").alias("created_at"),
            time("closed").alias("closed_at"),
            "won",
            "amount",
        ),
        messages=send_messages(dice, people, forms, rates, days)
        .sort("day", maintain_order=True)
        .select(lead_id, time("day").alias("sent_at"), pl.exclude("lead", "day")),
        true_accounts=people.select(
            lead_id,
            true_account="account",
            true_company="name",
            linked_by_conversion=~pl.col("linked"),
        ).sort("lead_id"),
        true_click_rates=tabulate_rates(lead_ids, rates),
    )
    return whole_story.through(last_month)


def simulate_cold_start(seed: int = 0) -> SimulatedOrg:
    """A small young org, with activities but too few conversions to learn from, and no messages."""
    org = simulate(leads=150, months=2, seed=seed)
    return replace(org, messages=org.messages.clear())


def _numbered(prefix: str, number: pl.Expr) -> pl.Expr:
    return prefix + number.cast(pl.String).str.zfill(7)
