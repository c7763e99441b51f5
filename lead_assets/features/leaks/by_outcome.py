"""Finding columns that follow an outcome too closely to have been known before it.

A mark is a set of a column's values, such as "filled" or "anything but the usual". A mark that
mostly converters hold is suspect. In a funnel the youngest leads can settle it: an honest mark is
already on those who are about to convert, and a leaked one is not.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

import numpy as np
import polars as pl

from lead_assets.features.windows import seconds

# A mark on fewer converters than these may be chance, and could do little harm.
MIN_HOLDERS = 8
MIN_SHARE_OF_CONVERTERS = 0.1
# Honest signs of a poor fit are nearly always disqualified, so only a broad mark counts there.
MIN_SHARE_OF_DISQUALIFIED = 0.5

# Pairs of limits: the share of holders who converted, and how many times commoner the mark is
# among converters. Strong honest values, such as a past purchase or a referral, reach about 20.
FILLED_LIMITS = ((0.5, 8), (0.0, 20))
VALUE_LIMITS = ((0.75, 50),)
# Below the limits, a mark this much commoner is still put to the youngest leads.
DOUBTFUL_RATIO = 3
# A column this much rarer among converters was cleared, or lost, when they converted.
EMPTIED_RATIO = 20
# No honest column ranks leads this well alone.
TOO_GOOD_AUC = 0.95

# Log likelihood ratios: 20 to 1 clears a suspect, and 400 to 1 condemns a doubtful mark.
CLEARS, CONDEMNS = 3, -6
# Leads are young until this share of conversions would have come.
MATURE_SHARE = 0.95
NUMBER_BINS = 40


@dataclass(frozen=True)
class Outcome:
    """One way for a lead to end, for each person whose fate is known."""

    who: str
    reached: np.ndarray
    min_share: float
    age: np.ndarray | None
    """Seconds from creation to the end of the data; NaN if unknown, and None in a flat table."""
    delay: np.ndarray | None
    """Seconds from creation to the outcome."""

    @classmethod
    def of(cls, people: pl.DataFrame, until: datetime | None) -> list["Outcome"]:
        def since_creation(times: pl.Series) -> np.ndarray | None:
            known = (times.is_not_null() & people["created_at"].is_not_null()).to_numpy()
            spans = np.where(known, seconds(times) - seconds(people["created_at"]), np.nan)
            return spans if until else None

        age = since_creation(pl.repeat(until, len(people), dtype=pl.Datetime("us"), eager=True))
        converted = (people["status"] == "converted").to_numpy()
        lost = people["disqualified_at"].is_not_null().to_numpy() & ~converted
        return [
            cls(
                "converted leads",
                converted,
                MIN_SHARE_OF_CONVERTERS,
                age,
                since_creation(people["converted_at"]),
            ),
            cls(
                "disqualified leads",
                lost,
                MIN_SHARE_OF_DISQUALIFIED,
                age,
                since_creation(people["disqualified_at"]),
            ),
        ]


def reason_in_outcomes(values: pl.Series, outcomes: list[Outcome]) -> str | None:
    cells = _cells(values)
    for outcome in outcomes:
        if MIN_HOLDERS <= outcome.reached.sum() <= len(cells) - MIN_HOLDERS:
            ordered = values.dtype.is_numeric()
            if reason := _marked(cells, ordered, outcome) or _too_good(cells, outcome):
                return reason
    converted = outcomes[0].reached
    return None if converted.all() else _emptied(cells > 0, converted)


def _emptied(filled: np.ndarray, converted: np.ndarray) -> str | None:
    holders, share_of_others = filled[converted].sum(), filled[~converted].mean()
    if share_of_others * converted.sum() < EMPTIED_RATIO * (holders + 1):
        return None
    share = holders / converted.sum()
    return f"Filled in for {share:.1%} of converted leads but {share_of_others:.0%} of the rest"


def _cells(values: pl.Series) -> np.ndarray:
    """0 for a blank. Numbers fall in ordered bins, and a much repeated one has its own."""
    if not values.dtype.is_numeric():
        return (
            values.cast(pl.Enum(values.drop_nulls().unique(maintain_order=True)))
            .to_physical()
            .cast(pl.Int64)
            .fill_null(-1)
            .to_numpy()
            + 1
        )
    numbers = values.to_numpy()
    filled = np.sort(numbers[~np.isnan(numbers)])
    edges = np.unique(filled[:: max(len(filled) // NUMBER_BINS, 1)])
    bins = np.searchsorted(edges, numbers, "left") + np.searchsorted(edges, numbers, "right")
    return np.where(np.isnan(numbers), 0, bins)


def _marks(
    hits: np.ndarray, misses: np.ndarray, ordered: bool, least: float
) -> Iterator[tuple[str, np.ndarray, tuple[tuple[float, float], ...]]]:
    """Each mark's wording, its cells and its limits."""
    cell = np.arange(len(hits))
    yield "Filled in", cell > 0, FILLED_LIMITS
    yield "Blank", cell == 0, VALUE_LIMITS
    yield "Changed from its usual value", cell != misses.argmax(), VALUE_LIMITS
    for common in np.flatnonzero(hits >= least):
        yield "Has one particular value", cell == common, VALUE_LIMITS
    if ordered:
        for edge in np.flatnonzero(hits[1:]) + 1:
            yield "Unusually high", cell >= edge, VALUE_LIMITS
            yield "Unusually low", (cell > 0) & (cell <= edge), VALUE_LIMITS


def _marked(cells: np.ndarray, ordered: bool, outcome: Outcome) -> str | None:
    hits = np.bincount(cells[outcome.reached], minlength=cells.max() + 1)
    misses = np.bincount(cells) - hits
    least = max(MIN_HOLDERS, outcome.min_share * hits.sum())
    suspects: list[tuple[float, np.ndarray, str]] = []
    doubtful: list[tuple[float, np.ndarray, str]] = []
    for wording, mark, limits in _marks(hits, misses, ordered, least):
        holders, others = hits[mark].sum(), misses[mark].sum()
        share, share_of_others = holders / hits.sum(), others / misses.sum()
        # One more of the others, so that a small sample's lucky zero proves nothing.
        ratio = share / ((others + 1) / misses.sum())
        if holders < least or ratio < DOUBTFUL_RATIO:
            continue
        reason = f"{wording} for {share:.0%} of {outcome.who} but {share_of_others:.1%} of the rest"
        purity = holders / (holders + others)
        suspect = any(purity >= pure and ratio >= times for pure, times in limits)
        (suspects if suspect else doubtful).append((share - share_of_others, mark, reason))
    # Only the broadest mark of a kind is tried, as it holds the most evidence.
    for found, bar in ((suspects, CLEARS), (doubtful, CONDEMNS)):
        if found:
            _, mark, reason = max(found, key=lambda each: each[0])
            evidence = _evidence_of_honesty(mark[cells], outcome)
            if evidence < bar:
                return reason + (", and only after the event" if evidence < CONDEMNS else "")
    return None


def _too_good(cells: np.ndarray, outcome: Outcome) -> str | None:
    """Rates are learned on half of the rows and judged on the rest: rare values gain nothing."""
    size, reached = cells.max() + 1, outcome.reached
    learning = np.random.default_rng(0).random(len(cells)) < 0.5
    prior = reached.mean()

    def tally(rows: np.ndarray) -> np.ndarray:
        return np.bincount(cells[rows], minlength=size)

    rates = (tally(learning & reached) + prior) / (tally(learning) + 1)
    rank = np.unique(rates, return_inverse=True)[1]
    hits, misses = (np.bincount(rank, tally(~learning & side)) for side in (reached, ~reached))
    if min(hits.sum(), misses.sum()) < MIN_HOLDERS:
        return None
    auc = hits @ (np.cumsum(misses) - misses / 2) / (hits.sum() * misses.sum())
    if auc < TOO_GOOD_AUC or _evidence_of_honesty((rates > prior)[cells], outcome) >= CLEARS:
        return None
    return f"Too good to be true: alone, it picks out {outcome.who} with an AUC of {auc:.2f}"


def _evidence_of_honesty(holds: np.ndarray, outcome: Outcome) -> float:
    """Above 0 if young open leads hold the mark as often as their coming outcomes imply."""
    if outcome.age is None or outcome.delay is None:
        return 0
    age, reached = outcome.age, outcome.reached
    marked = holds & reached & (outcome.delay >= 0)
    if marked.sum() < MIN_HOLDERS:
        return 0
    maturity = np.quantile(outcome.delay[marked], MATURE_SHARE)
    old, young = age > maturity, age <= maturity
    delays = np.sort(outcome.delay[marked & old])
    if len(delays) < MIN_HOLDERS or not (old & ~reached).any():
        return 0
    # Had the young been like the old, this many holders would have converted, and be about to.
    done = np.searchsorted(delays, age[young]).sum() / old.sum()
    pending = young.sum() * len(delays) / old.sum() - done
    # A mark may simply have become rarer, as when a campaign ends.
    fashion = min(((marked & young).sum() + 1) / (done + 1), 1)
    if_leaked = fashion * holds[old & ~reached].mean() * (young & ~reached).sum() + 0.5
    if_honest = if_leaked + fashion * pending
    seen = (holds & young & ~reached).sum()
    return float(seen * np.log(if_honest / if_leaked) - (if_honest - if_leaked))
