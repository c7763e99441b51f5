"""The default method: find candidate pairs, score each, and group by average link."""

import numpy as np
import polars as pl

from lead_assets.identity.names.candidates import candidate_pairs
from lead_assets.identity.names.evidence import contradict, weigh_evidence
from lead_assets.identity.names.grouping import average_link
from lead_assets.identity.names.scorer import Scorer
from lead_assets.identity.names.words import index_words

# Two groups join at this mean score, which for a lone pair takes a chance of a half. Larger
# groups need less, because their mean takes in outlying spellings and pairs never compared.
_THRESHOLD = 0.25

# The score of names that contradict each other. At this, even a sure match with `Acme` cannot
# join `Acme Bank` to `Acme Steel`.
_CONTRADICTION = -0.3

# In a list where few look-alikes match, every pair's log-odds drop by this share of the list's.
# They never rise, so a wrong guess about a list can miss a merge but not make one.
_CAUTION = 0.5
# A list is judged as if it had this many more names, and as if few of their look-alikes matched.
_PRIOR_NAMES = 30
_PRIOR_RATE = 0.1


def match_names(names: pl.DataFrame, scorer: Scorer) -> tuple[np.ndarray, pl.DataFrame]:
    """The group of each distinct cleaned name, and the `score` of the pairs that were compared."""
    words = index_words(names)
    pairs = candidate_pairs(words)
    exact_only = names["exact_only"].to_numpy()
    pairs = pairs.filter(~(exact_only[pairs["left"]] | exact_only[pairs["right"]]))
    plausible = pairs["plausible"].to_numpy()
    scores = np.zeros(pairs.height)
    if plausible.any():
        close = pairs.filter(plausible)
        scores[plausible] = _score(close, weigh_evidence(words, close), scorer)
    pairs = pairs.with_columns(score=scores)
    return average_link(pairs, names["spellings"].to_numpy(), _THRESHOLD), pairs


def _score(pairs: pl.DataFrame, evidence: pl.DataFrame, scorer: Scorer) -> np.ndarray:
    log_odds, contradicting = scorer.log_odds(evidence), contradict(evidence)
    rate = _match_rate(pairs, np.where(contradicting, 0, _chance(log_odds)))
    caution = _CAUTION * min(0, np.log(rate / (1 - rate)))
    # `…, Berkeley` and `…, Davis` may be two addresses or two organisations: others must say.
    same_branch = (evidence["against_own_branch_lower"] == 0).to_numpy()
    return np.where(contradicting, _CONTRADICTION, _chance(log_odds + caution) * same_branch)


def _match_rate(pairs: pl.DataFrame, chances: np.ndarray) -> float:
    """The share of a name's look-alikes that match it, averaged over the names."""
    ends = np.concatenate([pairs["left"], pairs["right"]])
    weights = 1 / np.bincount(ends)[ends]
    return (weights @ np.tile(chances, 2) + _PRIOR_NAMES * _PRIOR_RATE) / (
        weights.sum() + _PRIOR_NAMES
    )


def _chance(log_odds: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-log_odds))
