"""Who rose and fell since the last list, and whether the data or the model moved them."""

import logging

import polars as pl

from lead_assets.features.build import present_features
from lead_assets.features.timelines import Timelines
from lead_assets.models.result import Tournament
from lead_assets.models.scoring import score
from lead_assets.schema import NUMBER, TEXT, Schema
from lead_assets.storage.ledger import LedgerEntry

MOVERS = Schema(
    {
        "lead_id": (TEXT, "A lead that is scored on both lists"),
        "company": (TEXT, "The canonical company name"),
        "measure": (TEXT, "`probability`, or `score` if the two months' are not comparable"),
        "before": (NUMBER, "As published"),
        "now": (NUMBER, "As published"),
        "by_data": (NUMBER, "How far the earlier model moves on today's data; blank if it cannot"),
        "by_model": (NUMBER, "The rest of the change"),
    },
    key=("lead_id",),
)

_LOG = logging.getLogger(__name__)

MOVERS_EACH_WAY = 10
# Less than a point, of either measure, is not a move.
_SMALLEST_MOVE = {"probability": 0.01, "score": 1}


def comparable_measure(previous: LedgerEntry, scored: pl.DataFrame, tournament: Tournament) -> str:
    """The column that means the same in both months."""
    both = previous.leads["probability"].count() and scored["probability"].count()
    return "probability" if both and previous.horizon_days == tournament.horizon_days else "score"


def find_movers(
    previous: LedgerEntry,
    previous_champion: Tournament | None,
    scored: pl.DataFrame,
    tournament: Tournament,
    timelines: Timelines,
) -> pl.DataFrame:
    """The largest rises, then the largest falls."""
    measure = comparable_measure(previous, scored, tournament)
    move = pl.col("now") - pl.col("before")
    both = (
        scored.select("lead_id", "person_id", "company", now=measure)
        .join(previous.leads.select("lead_id", before=measure), on="lead_id")
        .filter(move.abs() >= _SMALLEST_MOVE[measure])
        .sort(-move.abs(), "lead_id")
        .unique("person_id", keep="first", maintain_order=True)
    )
    movers = pl.concat(both.filter(way).head(MOVERS_EACH_WAY) for way in (move > 0, move < 0))
    again = _score_today(previous_champion, movers["person_id"], timelines)
    if again is not None:
        movers = movers.join(
            again.select(person_id="subject_id", again=measure), "person_id", maintain_order="left"
        ).with_columns(
            by_data=pl.col("again") - pl.col("before"), by_model=pl.col("now") - pl.col("again")
        )
    return MOVERS.conform(movers.with_columns(measure=pl.lit(measure))).select(*MOVERS.columns)


def _score_today(
    champion: Tournament | None, person_ids: pl.Series, timelines: Timelines
) -> pl.DataFrame | None:
    """What an earlier champion would publish today for these people and their colleagues."""
    if champion is None or person_ids.is_empty():
        return None
    people = timelines.people.filter(pl.col("person_id").is_in(person_ids.implode()))
    accounts = timelines.of_accounts(set(people["history_key"]))
    try:
        scores = score(champion, present_features(accounts, champion.plan))
    except Exception:
        # It may date from a release with other features or libraries, and cannot be retrained.
        # That must not stop today's scores.
        _LOG.warning("The previous model could not score today's data.", exc_info=True)
        return None
    return scores.with_columns(pl.col("score").round())
