"""Why each subject scored as it did: three different facts, as a salesperson would put them."""

import numpy as np
import polars as pl

from lead_assets.advice.reasons.facts import Facts
from lead_assets.advice.reasons.sentences import sentences
from lead_assets.features.families.activity import ENGAGEMENT
from lead_assets.features.plan import Feature
from lead_assets.models.result import Tournament
from lead_assets.models.scoring import Explanation, explain
from lead_assets.schema import COUNT, TEXT, Schema

REASONS = Schema(
    {
        "subject_id": (TEXT, "A person's id or an account's key"),
        "reason_1": (TEXT, "The fact that moves the score most, and which way"),
        "reason_2": (TEXT, "The second; blank if nothing else matters"),
        "reason_3": (TEXT, "The third"),
        "fit_score": (COUNT, "0 to 100: the score if only who they are counted"),
        "engagement_score": (COUNT, "0 to 100: the score if only what happened, and when, counted"),
    },
    key=("subject_id",),
)

PLACES = ("reason_1", "reason_2", "reason_3")
# A fact that moves the score by less than this share of the strongest is not worth a line.
MIN_SHARE_OF_STRONGEST = 0.02
NOTHING_TO_SAY = "Nothing known about them moves the score"


def give_reasons(tournament: Tournament, present: pl.DataFrame) -> pl.DataFrame:
    return word_explanation(tournament, present, explain(tournament, present))


def word_explanation(
    tournament: Tournament, present: pl.DataFrame, explanation: Explanation
) -> pl.DataFrame:
    """The same, for a caller that already holds the contributions."""
    if present.is_empty():
        return REASONS.empty()
    facts = Facts(tournament.plan, present, explanation.contributions)
    chosen = _strongest(facts)
    texts = np.full(chosen.shape, None, object)
    for index in np.unique(chosen[chosen >= 0]):
        places, rows = np.nonzero(chosen == index)
        texts[places, rows] = sentences(facts, facts.topics[index], rows, explanation.percentiles)
    unexplained = np.flatnonzero(chosen[0] < 0)
    texts[0, unexplained] = NOTHING_TO_SAY
    if ENGAGEMENT in facts.topics:  # where points are summed, it is silence that earns none
        silent = unexplained[facts.is_absent(ENGAGEMENT)[unexplained]]
        texts[0, silent] = sentences(facts, ENGAGEMENT, silent, None)

    reasons = {
        name: pl.Series(row.tolist(), dtype=TEXT) for name, row in zip(PLACES, texts, strict=True)
    }
    halves = {
        name: _score_from(
            tournament, explanation, [f for f in tournament.plan.features if _is_fit(f) == fit]
        )
        for name, fit in (("fit_score", True), ("engagement_score", False))
    }
    return pl.DataFrame({"subject_id": present["subject_id"], **reasons, **halves})


def _strongest(facts: Facts) -> np.ndarray:
    """For each place and row, a topic's position, or -1."""
    chosen = np.full((len(PLACES), facts.size), -1)
    if not facts.topics:
        return chosen
    strength = np.column_stack([facts.strength(topic) for topic in facts.topics])
    least, rows = MIN_SHARE_OF_STRONGEST * strength.max(axis=1), np.arange(facts.size)
    for place in chosen:
        best = strength.argmax(axis=1)
        place[:] = np.where(strength[rows, best] > least, best, -1)
        strength[rows, best] = 0
    return chosen


def _is_fit(feature: Feature) -> bool:
    """A rule is about an activity, or else about who they are."""
    return feature.family == "attribute" or (feature.family == "rule" and not feature.about)


def _score_from(
    tournament: Tournament, explanation: Explanation, features: list[Feature]
) -> pl.Series:
    if not features or (explanation.percentiles is not None and _is_fit(features[0])):
        # There is nothing of the kind, or the champion is the decayed score, which knows no fit.
        return pl.repeat(None, len(explanation.base), dtype=COUNT, eager=True)
    output = explanation.base + sum(explanation.contributions[f.name].to_numpy() for f in features)
    return pl.Series(tournament.scale.score(output).round().astype(np.int64))
