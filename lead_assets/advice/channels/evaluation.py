"""Learns from the earlier messages, and tries each rule on the later ones."""

from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from lead_assets.advice.channels.history import Counts, History
from lead_assets.advice.channels.rates import Rates, estimate_rates
from lead_assets.advice.channels.segments import Segmenter
from lead_assets.advice.channels.tables import CAMPAIGN_EVALUATION, EVALUATION, Rule
from lead_assets.advice.ratios import clustered_ratio

_EARLIER_SHARE = 0.75
# With fewer on either side, the comparison would pick a rule by luck.
MIN_CLICKS = 50
_WINDOWS_DAYS = [365, 90]
_K_SCALES = [0.5, 2.0]
_Z_95 = 1.96


class Evaluation(NamedTuple):
    rule: Rule
    policies: pl.DataFrame
    campaigns: pl.DataFrame


class _Trial(NamedTuple):
    error: float
    rule: Rule
    rates: Rates


def evaluate(
    history: History, segmenter: Segmenter, allowed: np.ndarray, segment_choices: list[list[str]]
) -> Evaluation | None:
    """None if there are too few clicks. `allowed` has a flag for each channel and person."""
    is_later = pl.col("sent_at") > pl.col("sent_at").quantile(_EARLIER_SHARE, "lower")
    earlier, later = history.where(~is_later), history.where(is_later)
    if min(earlier.messages["clicks"].sum(), later.messages["clicks"].sum()) < MIN_CLICKS:
        return None
    tally_earlier, outcome = cache(earlier.tally), later.tally()

    def attempt(rule: Rule) -> _Trial:
        rates = estimate_rates(tally_earlier(rule.window_days), segmenter.groupings(rule), rule)
        return _Trial(_squared_error(rates.of_people, outcome), rule, rates)

    def tune(start: Rule, options: Mapping[str, list[Any]]) -> _Trial:
        best = attempt(start)
        for setting, values in options.items():
            for value in values:
                trial = attempt(best.rule.model_copy(update={setting: value}))
                best = trial if trial.error < best.error else best
        return best

    options: dict[str, list[Any]] = {"segments": segment_choices[1:], "window_days": _WINDOWS_DAYS}
    shrunk = tune(Rule(segments=segment_choices[0]), options | {"k_scale": _K_SCALES})
    published = tune(Rule(segments=segment_choices[0], published=True), options)
    chosen = published if published.error < shrunk.error else shrunk

    policies = {
        "chosen rule": pick_best(chosen.rates.of_people, allowed),
        "published rule": pick_best(published.rates.of_people, allowed),
        "segment alone": pick_best(shrunk.rates.of_segments, allowed),
        "commonest channel": pick_best(np.ones(allowed.shape), allowed),
        "random channel": allowed / np.maximum(allowed.sum(axis=0), 1),
    }
    return Evaluation(
        chosen.rule,
        _replay(policies, outcome, allowed),
        _by_campaign(later, policies["chosen rule"]),
    )


def _squared_error(rates: np.ndarray, outcome: Counts) -> float:
    """The Brier score, less a constant. It uses every later message, where a replay uses only
    those on the chosen channel, so it tells close rules apart with far less luck."""
    return float((rates * (outcome.impressions * rates - 2 * outcome.clicks)).sum())


def pick_best(rates: np.ndarray, allowed: np.ndarray) -> np.ndarray:
    """Flags each person's best permitted channel. A tie goes to the commoner."""
    best = np.where(allowed, rates, -1).argmax(axis=0)
    return allowed & (np.arange(len(rates))[:, None] == best)


def _replay(policies: dict[str, np.ndarray], outcome: Counts, allowed: np.ndarray) -> pl.DataFrame:
    # Unweighted, a policy would be judged mostly on the people whom it gave the commonest channel.
    on_channel = (outcome.impressions * allowed).sum(axis=1, keepdims=True)
    on_any = (outcome.impressions.sum(axis=0) * allowed).sum(axis=1, keepdims=True)
    rarity = on_any / np.maximum(on_channel, 1)
    rows = []
    for name, policy in policies.items():
        impressions, clicks = ((each * policy * rarity).sum(axis=0) for each in outcome)
        if ratio := clustered_ratio(clicks, impressions):
            margin = _Z_95 * ratio.variance**0.5
            matched = round((outcome.impressions * policy).sum())
            low, high = max(ratio.rate - margin, 0), min(ratio.rate + margin, 1)
            rows.append((name, matched, ratio.rate, low, high))
    return pl.DataFrame(rows, schema=EVALUATION.types, orient="row")


def _by_campaign(later: History, policy: np.ndarray) -> pl.DataFrame:
    rows = later.messages
    impressions, clicks, matched = pl.col("impressions"), pl.col("clicks"), pl.col("matched")
    table = (
        rows.with_columns(matched=policy[rows["channel"].to_numpy(), rows["person"].to_numpy()])
        .group_by("campaign", "channel")
        .agg(
            impressions.sum(),
            click_rate=clicks.sum() / impressions.sum(),
            matched_impressions=(impressions * matched).sum(),
            matched_click_rate=(clicks * matched).sum() / (impressions * matched).sum(),
        )
        .sort("impressions", "campaign", "channel", descending=[True, False, False])
        .with_columns(pl.col("channel").replace_strict(dict(enumerate(later.channels))))
    )
    return CAMPAIGN_EVALUATION.conform(table.fill_nan(None))
