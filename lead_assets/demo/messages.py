"""Marketing messages, and each person's true chance of clicking on each channel."""

import numpy as np
import polars as pl

from lead_assets.demo.dice import Dice, logistic

_CHANNELS = pl.DataFrame(
    [
        ("Email", 0.5, -2.7, 0.0, "email_opt_out"),
        ("LinkedIn", 0.22, -2.9, 1.5, None),
        ("Web banner", 0.15, -3.3, 3.0, None),
        ("SMS", 0.13, -2.8, 0.0, "sms_opt_out"),
    ],
    schema=["channel", "share", "log_odds", "repeat_impressions", "opt_out"],
    orient="row",
)
# The spread, in log odds, of the taste for a channel that each of these brings.
_TASTES = {"rank": 0.45, "industry": 0.35, "country": 0.2, "person": 0.7}
# Some people click more on everything.
_CLICKINESS = 0.5
_DAYS_BETWEEN_MESSAGES = 50
_CAMPAIGNS = ["Nurture", "Product launch", "Event invitation", "Customer story", "Free trial"]


def true_click_rates(dice: Dice, leads: pl.DataFrame) -> np.ndarray:
    """A row for each lead and a column for each channel."""
    odds = _CHANNELS["log_odds"].to_numpy()
    odds = odds + dice.normal(0, _CLICKINESS, (leads.height, 1))[leads["person"].to_numpy()]
    for column, spread in _TASTES.items():
        group = leads[column].rank("dense").to_numpy() - 1
        odds = odds + dice.normal(0, spread, (group.max() + 1, _CHANNELS.height))[group]
    return logistic(odds)


def tabulate_rates(lead_ids: pl.Series, rates: np.ndarray) -> pl.DataFrame:
    wide = pl.DataFrame(rates, schema=_CHANNELS["channel"].to_list(), orient="row")
    return wide.with_columns(lead_id=lead_ids).unpivot(
        index="lead_id", variable_name="channel", value_name="click_rate"
    )


def send_messages(
    dice: Dice, leads: pl.DataFrame, forms: pl.DataFrame, rates: np.ndarray, days: int
) -> pl.DataFrame:
    """Marketing picks channels by habit, knowing nothing of tastes, and respects opt-outs."""
    expected = (days - leads["created"].to_numpy()) / _DAYS_BETWEEN_MESSAGES
    sends = dice.repeat_rows(leads.select("lead", "created"), expected)
    count, lead = sends.height, sends["lead"].to_numpy()
    channel = dice.positions(_CHANNELS["share"].to_numpy(), count)
    impressions = 1 + dice.poisson(_CHANNELS["repeat_impressions"].to_numpy()[channel])
    progress = dice.random(count)
    refused = np.column_stack(
        [forms[flag] if flag else np.zeros(leads.height, bool) for flag in _CHANNELS["opt_out"]]
    )
    opted_out_yet = refused[lead, channel] & (progress > dice.random(leads.height)[lead])
    return sends.select(
        "lead",
        day=pl.col("created") + pl.Series(progress) * (days - pl.col("created")),
        channel=_CHANNELS["channel"].gather(channel),
        campaign=dice.pick(_CAMPAIGNS, count),
        impressions=impressions,
        clicks=dice.binomial(impressions, rates[lead, channel]),
    ).filter(~opted_out_yet)
