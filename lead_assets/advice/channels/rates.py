"""Each person's click rate on each channel:

    (k × segment rate + clicks) / (k + impressions)

A segment's rate is the org's, times a lift for each of its attributes and for their combination.
Both the lifts and `k` are shrunk by empirical Bayes: by how much real difference the data shows.
"""

from typing import NamedTuple

import numpy as np

from lead_assets.advice.channels.history import Counts
from lead_assets.advice.channels.segments import Grouping
from lead_assets.advice.channels.tables import Rule

# A channel starts with this many imagined clicks at this share of the org's rate, so that one
# lucky click on a barely used channel does not make it everyone's best.
_PRIOR_CLICKS = 2
_UNPROVEN_SHARE = 0.5
# A typical spread. It only weighs large groups against small ones while the real one is estimated.
_TYPICAL_SPREAD = 0.1
# The correlation between two impressions on one person lies between these.
_CORRELATION_LIMITS = (0.001, 0.9)
_TINY = 1e-9


class Rates(NamedTuple):
    """Each has a row for each channel."""

    of_org: np.ndarray
    k: np.ndarray
    lifts: list[np.ndarray]
    """For each grouping, a column for each segment."""
    of_segments: np.ndarray
    """A column for each person, before their own clicks count."""
    of_people: np.ndarray


def estimate_rates(counts: Counts, groupings: list[Grouping], rule: Rule) -> Rates:
    of_org = _org_rates(counts)
    of_segments = np.broadcast_to(of_org, counts.impressions.shape)
    lifts = []
    for grouping in groupings:
        clicks = _sum_by(grouping, counts.clicks)
        expected = _sum_by(grouping, counts.impressions * of_segments)
        lifts.append((_raw_lifts if rule.published else _shrunk_lifts)(clicks, expected))
        of_segments = of_segments * lifts[-1].take(grouping.positions, axis=1)
    of_segments = np.minimum(of_segments, 1)

    k = _median_k(counts) if rule.published else rule.k_scale * _estimated_k(counts, of_segments)
    of_people = (k * of_segments + counts.clicks) / (k + counts.impressions)
    return Rates(of_org, k, lifts, of_segments, of_people)


def _org_rates(counts: Counts) -> np.ndarray:
    impressions, clicks = (each.sum(axis=1, keepdims=True) for each in counts)
    unproven = _UNPROVEN_SHARE * max(clicks.sum() / impressions.sum(), _TINY)
    return (clicks + _PRIOR_CLICKS) / (impressions + _PRIOR_CLICKS / unproven)


def _sum_by(grouping: Grouping, values: np.ndarray) -> np.ndarray:
    return np.stack([np.bincount(grouping.positions, row) for row in values])


def _raw_lifts(clicks: np.ndarray, expected: np.ndarray) -> np.ndarray:
    return np.divide(clicks, expected, out=np.ones_like(expected), where=expected > 0)


def _shrunk_lifts(clicks: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """Gamma-Poisson: segments differ by as much as their clicks vary beyond chance."""
    weight = 1 / (1 + _TYPICAL_SPREAD * expected) ** 2
    excess = (weight * ((clicks - expected) ** 2 - expected)).sum()
    spread = max(excess, 0) / max((weight * expected**2).sum(), _TINY)
    return (1 + spread * clicks) / (1 + spread * expected)


def _median_k(counts: Counts) -> np.ndarray:
    reached = counts.impressions[:, counts.impressions.any(axis=0)]
    # At a median of 0, someone with no impressions still needs their segment's rate.
    return np.maximum(np.median(reached, axis=1, keepdims=True), _TINY)


def _estimated_k(counts: Counts, of_segments: np.ndarray) -> np.ndarray:
    """Beta-binomial: the more alike one person's responses are, the sooner their rate counts."""
    impressions, clicks = counts
    weight = (impressions > 1) / (1 + _TYPICAL_SPREAD * impressions) ** 2
    expected = impressions * of_segments
    chance = expected * (1 - of_segments)
    excess = (weight * ((clicks - expected) ** 2 - chance)).sum(axis=1, keepdims=True)
    if_alike = (weight * chance * (impressions - 1)).sum(axis=1, keepdims=True)
    return 1 / np.clip(excess / np.maximum(if_alike, _TINY), *_CORRELATION_LIMITS) - 1
