"""What buyers do and what sellers do back. Times are days since the org began."""

from typing import NamedTuple

import numpy as np
import polars as pl

from lead_assets.demo.dice import Dice


class _Action(NamedTuple):
    type: str
    asset: str
    when_browsing: float
    when_shopping: float


_BUYER_ACTIONS = [
    _Action("page_view", "Blog", 16, 5),
    _Action("page_view", "Home", 10, 6),
    _Action("page_view", "Careers", 4, 0.3),
    _Action("page_view", "Product tour", 5, 9),
    _Action("page_view", "Customer stories", 3, 7),
    _Action("page_view", "Pricing", 3, 13),
    _Action("page_view", "Security and compliance", 1, 4),
    _Action("email_open", "Monthly newsletter", 22, 9),
    _Action("email_open", "Product update", 10, 6),
    _Action("email_click", "Monthly newsletter", 4, 3),
    _Action("email_click", "Product update", 2, 4),
    _Action("download", "Industry trends report", 6, 3),
    _Action("download", "Buyer's guide", 1.5, 5),
    _Action("download", "ROI calculator", 0.5, 3),
    _Action("form_submit", "Newsletter sign-up", 3, 1),
    _Action("form_submit", "Contact sales", 0.4, 2.5),
    _Action("demo_request", "Book a demo", 0.6, 4),
    _Action("webinar_attended", "Webinar", 5, 6),
    _Action("event_attended", "Roadshow", 2, 3),
]
# Gatherings happen on set days, so colleagues attend the same one.
_DAYS_BETWEEN_GATHERINGS = {"Webinar": 14, "Roadshow": 45}
_TOPICS = ["Forecasting", "Automation", "Cost control", "Getting started", "Integrations", "Audits"]

_ASKS_FOR_SALES = ["Contact sales", "Book a demo"]
_REPLIES = {"sales_call": 4.0, "sales_email": 3.0, "meeting": 2.0}
_COLD_OUTREACH = {"sales_call": 1.0, "sales_email": 2.0}
SELLER_TYPES = list(_REPLIES)


def log_activities(dice: Dice, leads: pl.DataFrame, committees: pl.DataFrame) -> pl.DataFrame:
    """Rows of `lead`, `day`, `type` and `asset`."""
    arrivals = leads.select("lead", "created")
    # Some people read everything and never buy.
    browsing = dice.repeat_rows(arrivals, dice.gamma(0.6, 2.3, leads.height))
    browsing = _after_arrival(dice, browsing, dice.choice([10, 300], browsing.height, p=[0.3, 0.7]))

    shopping = dice.repeat_rows(committees, 2.1 * np.exp(committees["keenness"].to_numpy()))
    progress = pl.Series(dice.beta(1.2, 1, shopping.height))
    shopping = shopping.select(
        "lead", day=pl.col("start") + progress * (pl.col("end") - pl.col("start"))
    )
    by_buyers = pl.concat(
        [
            _choose_actions(dice, browsing, [action.when_browsing for action in _BUYER_ACTIONS]),
            _choose_actions(dice, shopping, [action.when_shopping for action in _BUYER_ACTIONS]),
        ]
    )

    replies = dice.repeat_rows(by_buyers.filter(pl.col("asset").is_in(_ASKS_FOR_SALES)), 1.3)
    replies = replies.select(
        "lead",
        day=pl.col("day") + pl.Series(dice.exponential(3, replies.height)),
        type=dice.pick(_REPLIES, replies.height),
    )
    cold = _after_arrival(dice, dice.repeat_rows(arrivals, 0.2), 40)
    cold = cold.with_columns(type=dice.pick(_COLD_OUTREACH, cold.height))
    return pl.concat([_hold_gatherings(by_buyers), replies, cold], how="diagonal")


def _after_arrival(dice: Dice, rows: pl.DataFrame, mean_days: float | np.ndarray) -> pl.DataFrame:
    wait = pl.Series(dice.exponential(mean_days, rows.height))
    return rows.select("lead", day=pl.col("created") + wait)


def _choose_actions(dice: Dice, rows: pl.DataFrame, weights: list[float]) -> pl.DataFrame:
    actions = pl.DataFrame(_BUYER_ACTIONS).select("type", "asset")
    return rows.hstack(actions[dice.positions(np.array(weights), rows.height)])


def _hold_gatherings(rows: pl.DataFrame) -> pl.DataFrame:
    gap = pl.col("asset").replace_strict(_DAYS_BETWEEN_GATHERINGS, default=None)
    number = (pl.col("day") / gap).ceil().cast(pl.Int64)
    topic = (number % len(_TOPICS)).replace_strict(dict(enumerate(_TOPICS)), default=None)
    return rows.with_columns(
        day=pl.coalesce(number * gap + 15 / 24, "day"),
        asset=pl.coalesce(pl.format("{} {}: {}", "asset", number, topic), "asset"),
    )
