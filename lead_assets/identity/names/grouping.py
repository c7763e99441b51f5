"""Average-link clustering of a sparse graph. A chain of near matches cannot drag it together."""

import numpy as np
import polars as pl

# Large groups have far more pairs than were compared. One that was not counts as a mismatch,
# but only this much as one that was.
_UNCOMPARED_WEIGHT = 0.1

# Every mean takes in this many imagined mismatches, so that a lone pair needs a higher score
# than two groups that agree throughout.
_DOUBT = 1.0


def average_link(pairs: pl.DataFrame, sizes: np.ndarray, threshold: float) -> np.ndarray:
    """For each node, the lowest node of its group.

    `pairs` holds `left`, `right` and `score`, with `left` the lower. Each round joins the groups
    that are each other's best match, while their mean score reaches `threshold`.
    """
    groups = np.arange(len(sizes), dtype=np.uint32)
    sizes = sizes.astype(float)
    left, right = pairs["left"].to_numpy(), pairs["right"].to_numpy()
    compared = sizes[left] * sizes[right]
    total = pairs["score"].to_numpy() * compared
    while True:
        weight = compared + _UNCOMPARED_WEIGHT * (sizes[left] * sizes[right] - compared)
        mean = total / (weight + _DOUBT)
        good = np.flatnonzero(mean >= threshold)
        if not len(good):
            return groups
        # Ties are shuffled: taken in order, a long run of equal names would join one pair a round.
        good = np.random.default_rng(0).permutation(good)
        good = good[np.argsort(-mean[good], kind="stable")]
        ranks, best = np.arange(len(good)), np.full(len(sizes), len(good))
        np.minimum.at(best, left[good], ranks)
        np.minimum.at(best, right[good], ranks)
        mutual = good[(best[left[good]] == ranks) & (best[right[good]] == ranks)]

        # A group with no promising match now will never have one: a mean is at most its best part.
        promising = total >= threshold * weight
        is_open = np.bincount(np.r_[left[promising], right[promising]], minlength=len(sizes)) > 0

        into = np.arange(len(sizes), dtype=np.uint32)
        into[right[mutual]] = left[mutual]
        sizes[left[mutual]] += sizes[right[mutual]]
        groups = into[groups]

        kept = is_open[left] & is_open[right] & (into[left] != into[right])
        left, right, link = _distinct_pairs(into[left[kept]], into[right[kept]])
        total, compared = np.bincount(link, total[kept]), np.bincount(link, compared[kept])


def _distinct_pairs(one: np.ndarray, other: np.ndarray) -> tuple[np.ndarray, ...]:
    codes = np.minimum(one, other).astype(np.int64) << 32 | np.maximum(one, other)
    distinct, which = np.unique(codes, return_inverse=True)
    return distinct >> 32, distinct.astype(np.uint32), which
