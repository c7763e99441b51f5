"""Buying episodes: the hidden cause of both activity and conversion.

Times are days since the org began, and may run past its end.
"""

import numpy as np
import polars as pl

from lead_assets.demo.dice import Dice, logistic

_DAYS_BETWEEN_EPISODES = 520
# Episodes that began before the org did keep its first months like the rest.
_LEAD_IN_DAYS = 120
# How many people an episode draws in, besides those whom it brings to the CRM.
_COMMITTEE_SIZE = 3

_SOURCES = ("Organic search", "Referral", "Paid search", "Webinar", "Trade show", "Purchased list")
_SOURCES_WHEN_SHOPPING = dict(zip(_SOURCES, (32, 16, 22, 14, 11, 5), strict=True))
_SOURCES_OTHERWISE = dict(zip(_SOURCES, (22, 6, 18, 17, 15, 22), strict=True))


def plan_episodes(dice: Dice, accounts: pl.DataFrame, days: int) -> pl.DataFrame:
    """Spells in which an account shops. The hotter one is, the likelier it ends in a deal."""
    appetite = np.exp(0.3 * accounts["fit"].to_numpy())
    expected = appetite * (days + _LEAD_IN_DAYS) / _DAYS_BETWEEN_EPISODES
    episodes = dice.repeat_rows(accounts.select("account", "fit"), expected)
    count = episodes.height
    start, heat = dice.uniform(-_LEAD_IN_DAYS, days, count), dice.normal(0, 1, count)
    return episodes.select(
        "account",
        episode=np.arange(count),
        start=start,
        end=start + 7 + dice.gamma(3, 22, count),
        heat=heat,
        succeeds=dice.chance(logistic(-0.2 + episodes["fit"].to_numpy() + heat), count),
    )


def time_arrivals(
    dice: Dice, leads: pl.DataFrame, episodes: pl.DataFrame, days: int
) -> pl.DataFrame:
    """Adds `created`, `source`, and the episode that brought the lead in, if any did."""
    count = leads.height
    pairs = leads.select("lead", "account", "colleagues").join(
        episodes, on="account", maintain_order="left_right"
    )
    share = np.minimum(0.3, _COMMITTEE_SIZE / pairs["colleagues"].to_numpy())
    early = pl.Series(dice.beta(1, 2.5, pairs.height))
    brought = (
        pairs.with_columns(created=pl.col("start") + early * (pl.col("end") - pl.col("start")))
        .filter(dice.chance(share, pairs.height), pl.col("created").is_between(0, days - 1))
        .select("lead", "created", brought_by="episode")
    )
    brought = brought[dice.permutation(brought.height)].unique("lead", keep="first")
    # The power makes the org grow a little.
    any_day = pl.Series(dice.random(count) ** 0.9 * (days - 1))
    return leads.join(brought, on="lead", how="left", maintain_order="left").with_columns(
        pl.col("created").fill_null(any_day),
        source=pl.when(pl.col("brought_by").is_null())
        .then(dice.pick(_SOURCES_OTHERWISE, count))
        .otherwise(dice.pick(_SOURCES_WHEN_SHOPPING, count)),
    )


def form_committees(dice: Dice, leads: pl.DataFrame, episodes: pl.DataFrame) -> pl.DataFrame:
    """One row for each lead in each episode that they take part in, with how keenly."""
    pairs = (
        leads.select("lead", "account", "colleagues", "created", "brought_by", "authority")
        .join(episodes, on="account", maintain_order="left_right")
        .filter(pl.col("created") < pl.col("end"))
    )
    share = np.minimum(0.6, _COMMITTEE_SIZE / pairs["colleagues"].to_numpy())
    brought = pl.col("brought_by").eq_missing(pl.col("episode"))
    members = pairs.filter(brought | dice.chance(share, pairs.height))
    return members.with_columns(
        start=pl.max_horizontal("start", "created"),
        keenness=0.4 * pl.col("heat") + pl.Series(dice.normal(0, 0.6, members.height)),
    )


def decide_outcomes(dice: Dice, leads: pl.DataFrame, committees: pl.DataFrame) -> pl.DataFrame:
    """Adds the days `converted` and `disqualified`. No lead has both."""
    count = leads.height
    odds = committees.select(pl.col("authority") + pl.col("keenness") - 0.6).to_series().to_numpy()
    buyers = (
        committees.with_columns(day=pl.col("end") + pl.Series(dice.exponential(3, len(odds))))
        .filter("succeeds", dice.chance(logistic(odds), len(odds)))
        .group_by("lead")
        .agg(converted=pl.col("day").min())
    )
    promise = (leads["fit"] + leads["authority"]).to_numpy()

    def after_arrival(odds: np.ndarray, mean_days: float) -> pl.Expr:
        wait = pl.Series(1 + dice.exponential(mean_days, count))
        return pl.when(dice.chance(logistic(odds), count)).then(pl.col("created") + wait)

    out_of_the_blue = after_arrival(-3.9 + 0.5 * promise, 150)
    given_up = after_arrival(-2.4 - 0.7 * promise, 45)
    return (
        leads.join(buyers, on="lead", how="left", maintain_order="left")
        .with_columns(converted=pl.min_horizontal("converted", out_of_the_blue))
        .with_columns(disqualified=pl.when(pl.col("converted").is_null()).then(given_up))
    )


def open_deals(dice: Dice, leads: pl.DataFrame) -> pl.DataFrame:
    """One deal for each converted lead, opened as they convert."""
    buyers = leads.filter(pl.col("converted").is_not_null()).sort("converted", "lead")
    count = buyers.height
    amount = 1500 * buyers["employees"].to_numpy() ** 0.45 * dice.lognormal(0, 0.5, count)
    return buyers.select(
        "lead",
        "account",
        opened="converted",
        closed=pl.col("converted") + pl.Series(5 + dice.gamma(2, 30, count)),
        won=dice.chance(logistic(-1.1 + 0.5 * buyers["fit"].to_numpy()), count),
        amount=amount.round(-2),
    )
