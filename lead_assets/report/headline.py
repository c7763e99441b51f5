"""What a sales manager asks first: how many to call, what that should bring, and how sure it is."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from lead_assets.advice.tiers import CONTACT_TIERS
from lead_assets.models.result import Tournament
from lead_assets.report.ranking import Ranking
from lead_assets.report.wording import counted, number, percent

_Z_95 = 1.96
_VERBS = {"call": "call", "sms": "text", "email": "email"}

Row = dict[str, Any]


@dataclass(frozen=True)
class Answer:
    question: str
    figure: str
    detail: str


@dataclass(frozen=True)
class Headline:
    text: str
    answers: list[Answer]


def write_headline(leads: Ranking) -> Headline:
    scored, tournament = leads.scored, leads.tournament
    if scored.is_empty():
        return Headline("There are no open leads to score this month.", [])
    top = leads.outlook.row(0, named=True)
    if top["tier"] not in CONTACT_TIERS:
        return Headline("Nobody is to be contacted: capacity and opt-outs leave no room.", [])
    verb = _VERBS[top["tier"]]
    advice = f"{verb.capitalize()} {counted(top['subjects'], 'lead')} first."
    how_many = Answer(
        f"How many to {verb}",
        number(top["subjects"]),
        f"The best {percent(top['share_of_subjects'])} of {counted(scored.height, 'open lead')}, "
        "within your team's capacity and each person's opt-outs.",
    )
    tested = _test_result(tournament, top["share_of_subjects"])
    if tested is None or top["expected_conversions"] is None:
        return Headline(
            f"{advice} It is too early to say how many will convert.",
            [
                how_many,
                Answer(
                    "Conversions to expect",
                    "Not known yet",
                    "There are too few past conversions to learn chances from.",
                ),
                Answer(
                    "How sure we are",
                    "Untested",
                    "The order follows rules of thumb. A model takes over once there is enough "
                    "history to test it.",
                ),
            ],
        )
    answers = [how_many, _expected(top, scored, tested, tournament), _tested(tested, tournament)]
    if not tournament.useful:
        return Headline("Do not rely on these scores: in a test, luck could explain them.", answers)
    expected = _roughly(top["expected_conversions"])
    if days := tournament.horizon_days:
        return Headline(f"{advice} {expected} should convert within {days} days.", answers)
    rate = percent(top["expected_rate"])
    return Headline(f"{advice} About {rate} of leads like them convert.", answers)


def likely_range(chances: pl.Series, tested: Row) -> tuple[int, int]:
    """Luck in who converts, plus the test's uncertainty about this part of the list."""
    expected = float(chances.sum())
    luck = float((chances * (1 - chances)).sum())
    spread = (tested["precision_high"] - tested["precision_low"]) / 2
    doubt = spread / tested["precision"] if tested["precision"] else 1
    margin = math.hypot(_Z_95 * luck**0.5, doubt * expected)
    return max(math.floor(expected - margin), 0), min(math.ceil(expected + margin), len(chances))


def _expected(top: Row, scored: pl.DataFrame, tested: Row, tournament: Tournament) -> Answer:
    low, high = likely_range(scored.filter(tier=top["tier"])["probability"], tested)
    by_chance = scored["probability"].sum() * top["share_of_subjects"]
    dated = tournament.horizon_days is not None
    return Answer(
        "Conversions to expect" if dated else "Conversions among leads like them",
        _roughly(top["expected_conversions"]),
        f"Likely between {low:,} and {high:,}{', if buyers behave as they have' if dated else ''}. "
        f"As many picked at random would bring {_roughly(by_chance).lower()}.",
    )


def _tested(tested: Row, tournament: Tournament) -> Answer:
    return Answer(
        "How sure we are",
        f"{number(tested['lift'])}× a random pick" if tournament.useful else "No proven gain",
        f"In a test on past cases that the model had not seen, its top "
        f"{percent(tested['share_contacted'])} held {percent(tested['recall'])} of the conversions "
        f"(likely {percent(tested['recall_low'])} to {percent(tested['recall_high'])}).",
    )


def _test_result(tournament: Tournament, share: float) -> Row | None:
    """The champion's cut-off table, read at this share or else at the smallest that it has."""
    cutoffs = tournament.cutoffs.filter(entrant=tournament.champion).drop("entrant")
    if cutoffs.is_empty():
        return None
    shares = cutoffs["share_contacted"]
    row = {column.name: float(np.interp(share, shares, column)) for column in cutoffs}
    return row | {"lift": row["recall"] / row["share_contacted"]}


def _roughly(count: float) -> str:
    """Two digits, as a forecast is no more exact than that.

    >>> _roughly(0.3), _roughly(8.53), _roughly(1234.5)
    ('Fewer than 1', 'About 9', 'About 1,200')
    """
    return f"About {float(f'{round(count):.2g}'):,.0f}" if count >= 1 else "Fewer than 1"
