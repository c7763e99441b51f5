"""The one thing to do next for each subject."""

import numpy as np
import polars as pl

from lead_assets.advice.next_actions.actions import Action, possible_actions
from lead_assets.advice.next_actions.gains import gains_of, is_lone_contact
from lead_assets.features.timelines import Timelines
from lead_assets.models.result import Tournament
from lead_assets.models.scoring import Champion
from lead_assets.schema import TEXT, Schema

NEXT_ACTIONS = Schema(
    {
        "subject_id": (TEXT, "A person's id or an account's key"),
        "next_action": (TEXT, "What would raise the score most: an association, not a cause"),
    },
    key=("subject_id",),
)

# About a tenth more chance to convert. A smaller rise is within a model's noise.
MIN_GAIN = 0.1

NOTHING_STANDS_OUT = "Nothing stands out"
LEARNED = " (goes with more conversions, but may not cause them)"
UNLEARNED = " (earns points; not yet tested against conversions)"
ROUTES = {
    "customer": "Pass to the account owner: already a customer",
    "open_deal": "Pass to the deal owner: a deal is open at this account",
}


def choose_next_actions(
    tournament: Tournament,
    present: pl.DataFrame,
    scores: pl.DataFrame,
    timelines: Timelines,
    consent: pl.DataFrame,
    account_status: pl.DataFrame,
) -> pl.DataFrame:
    # An open account's key is its history key, but a lead's may have been joined by a conversion.
    owner = "person_id" if tournament.plan.grain == "lead" else "account_key"
    routes = (
        timelines.people.select("account_key", subject_id=owner)
        .unique("subject_id")
        .join(account_status, on="account_key")
        .select("subject_id", route=pl.col("account_status").replace_strict(ROUTES, default=None))
    )
    subjects = present.select("subject_id")
    for known in (routes, consent, scores["subject_id", "score"]):
        subjects = subjects.join(known, on="subject_id", how="left", maintain_order="left")

    unrouted = subjects.with_row_index().filter(pl.col("route").is_null())
    # A model that ranks no better than chance has no advice to give.
    actions = (
        possible_actions(tournament.plan) if tournament.useful or tournament.cold_start else []
    )
    advice = pl.lit(NOTHING_STANDS_OUT)
    if actions and unrouted.height:
        best_first = unrouted.sort("score", descending=True, maintain_order=True)["index"]
        gains = gains_of(actions, Champion(tournament), present, best_first.to_numpy(), timelines)
        lone = is_lone_contact(present, timelines)
        gains *= np.column_stack([_is_open_to(action, subjects, lone) for action in actions])
        caveat = UNLEARNED if tournament.cold_start else LEARNED
        best = pl.Series([action.advice + caveat for action in actions])[gains.argmax(axis=1)]
        advice = pl.when(pl.Series(gains.max(axis=1) >= MIN_GAIN)).then(best).otherwise(advice)
    return subjects.select("subject_id", next_action=pl.coalesce("route", advice))


def _is_open_to(action: Action, consent: pl.DataFrame, lone: np.ndarray) -> np.ndarray:
    """An action that names no channel still needs one by which to reach them."""
    if action.for_lone_contacts:
        return lone
    permitted = (
        pl.all_horizontal(action.needs)
        if action.needs
        else pl.any_horizontal("call", "sms", "email")
    )
    return consent.select(permitted.fill_null(False)).to_series().to_numpy()
