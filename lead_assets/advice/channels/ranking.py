"""Ranks the channels that each person, account or new lead permits."""

import numpy as np
import polars as pl

from lead_assets.advice.channels import tables
from lead_assets.advice.channels.evaluation import MIN_CLICKS, evaluate
from lead_assets.advice.channels.history import MAX_CHANNELS, read_history
from lead_assets.advice.channels.rates import Rates, estimate_rates
from lead_assets.advice.channels.segments import DEFAULT_SEGMENTS, Grouping, Segmenter
from lead_assets.advice.channels.tables import ChannelRanks, Rule
from lead_assets.advice.consent import permitted, person_consent
from lead_assets.crm.tables import DropSummary
from lead_assets.identity.tables import Firmographics
from lead_assets.settings.advice import AdviceSettings


def rank_channels(
    messages: pl.DataFrame,
    people: pl.DataFrame,
    firmographics: Firmographics,
    summary: DropSummary,
    settings: AdviceSettings,
) -> ChannelRanks:
    history, left_out = read_history(messages.filter(pl.col("sent_at") < summary.as_of), people)
    if not history.messages["clicks"].sum():
        lacking = "clicks on any message" if history.channels else "messages"
        return _no_ranks(f"There are no {lacking}, so no channel is recommended.")

    segmenter = Segmenter(people, firmographics.people)
    if settings.channel_segments is None:
        segment_choices = [DEFAULT_SEGMENTS, *([name] for name in DEFAULT_SEGMENTS)]
    else:
        segmenter.require(settings.channel_segments)
        segment_choices = [settings.channel_segments]
    allowed = _allowed(people, history.channels)
    evaluation = evaluate(history, segmenter, allowed, segment_choices)

    rule = evaluation.rule if evaluation else Rule(segments=segment_choices[0])
    counts, groupings = history.tally(rule.window_days), segmenter.groupings(rule)
    rates = estimate_rates(counts, groupings, rule)
    ranks = _rank(people, history.channels, rates.of_people, allowed)
    first_choices = ranks.filter(pl.col("rank") == 1)["channel"]
    channels = {
        "channel": history.channels,
        "impressions": counts.impressions.sum(axis=1).round(),
        "clicks": counts.clicks.sum(axis=1).round(),
        "click_rate": rates.of_org.ravel(),
        "k": rates.k.ravel(),
        "best_for": [(first_choices == channel).sum() for channel in history.channels],
    }

    notes = []
    if left_out:
        notes.append(
            f"Only the {MAX_CHANNELS} commonest channels are ranked, not {left_out:,} more."
        )
    if not evaluation:
        notes.append(
            f"The best channels are untested: that takes {MIN_CLICKS} clicks in the last quarter "
            "of the messages, and as many before."
        )
    return ChannelRanks(
        ranks=ranks,
        channels=tables.CHANNELS.conform(pl.DataFrame(channels)),
        segment_lifts=_tabulate_lifts(history.channels, groupings, rates),
        evaluation=evaluation.policies if evaluation else tables.EVALUATION.empty(),
        campaign_evaluation=(
            evaluation.campaigns if evaluation else tables.CAMPAIGN_EVALUATION.empty()
        ),
        rule=rule,
        notes=notes,
    )


def best_for_accounts(
    ranks: ChannelRanks, people: pl.DataFrame, account_groups: pl.DataFrame
) -> pl.DataFrame:
    """The channel that would get most clicks from the scored members who permit it."""
    members = account_groups.select("person_id", subject_id="account_key").unique(
        maintain_order=True
    )
    scored = people.filter(pl.col("status") == "scored").select("person_id")
    # Whole numbers add up alike in any order, so threads cannot break a tie two ways.
    clicks = (pl.col("click_rate") * 1e12).cast(pl.Int64)
    return (
        ranks.ranks.join(members.join(scored, on="person_id"), on="person_id")
        .group_by("subject_id", "channel")
        .agg(clicks=clicks.sum())
        .sort("subject_id", "clicks", "channel", descending=[False, True, False])
        .unique("subject_id", keep="first", maintain_order=True)
        .select("subject_id", best_channel="channel")
    )


def best_for_new_leads(
    ranks: ChannelRanks, people: pl.DataFrame, profiles: pl.DataFrame
) -> pl.DataFrame:
    """The best channel of people with no messages yet, from their segments alone."""
    if ranks.rule is None:
        return tables.BEST_CHANNELS.empty()
    channels = ranks.channels["channel"].to_list()
    rates = np.outer(ranks.channels["click_rate"], np.ones(people.height))
    for grouping in Segmenter(people, profiles).groupings(ranks.rule):
        segments = grouping.segments.to_list()
        learned = ranks.segment_lifts.filter(
            pl.col("segment").is_in(segments), columns=grouping.columns
        )
        lift = {(row["channel"], row["segment"]): row["lift"] for row in learned.to_dicts()}
        lifts = [
            [lift.get((channel, segment), 1.0) for segment in segments] for channel in channels
        ]
        rates *= np.array(lifts)[:, grouping.positions]
    ranked = _rank(people, channels, rates, _allowed(people, channels))
    return ranks.model_copy(update={"ranks": ranked}).best


def _allowed(people: pl.DataFrame, channels: list[str]) -> np.ndarray:
    return permitted(person_consent(people), channels).to_numpy().T


def _rank(
    people: pl.DataFrame, channels: list[str], rates: np.ndarray, allowed: np.ndarray
) -> pl.DataFrame:
    """A tie goes to the commoner channel."""
    order = np.argsort(-np.where(allowed, rates, -1).T, axis=1, kind="stable")
    person, place = np.nonzero(np.arange(len(channels)) < allowed.sum(axis=0)[:, None])
    channel = order[person, place]
    ranks = {
        "person_id": people["person_id"].gather(person),
        "channel": pl.Series(channels).gather(channel),
        "rank": place + 1,
        "click_rate": rates[channel, person],
    }
    return tables.RANKS.conform(pl.DataFrame(ranks))


def _grid(channels: list[str], grouping: Grouping) -> pl.DataFrame:
    segments = pl.select(segment=grouping.segments, columns=pl.lit(grouping.columns))
    return pl.DataFrame({"channel": channels}).join(
        segments, how="cross", maintain_order="left_right"
    )


def _tabulate_lifts(channels: list[str], groupings: list[Grouping], rates: Rates) -> pl.DataFrame:
    parts = [
        tables.SEGMENT_LIFTS.conform(_grid(channels, grouping).with_columns(lift=lifts.ravel()))
        for grouping, lifts in zip(groupings, rates.lifts, strict=True)
    ]
    return pl.concat([tables.SEGMENT_LIFTS.empty(), *parts])


def _no_ranks(note: str) -> ChannelRanks:
    return ChannelRanks(
        ranks=tables.RANKS.empty(),
        channels=tables.CHANNELS.empty(),
        segment_lifts=tables.SEGMENT_LIFTS.empty(),
        evaluation=tables.EVALUATION.empty(),
        campaign_evaluation=tables.CAMPAIGN_EVALUATION.empty(),
        rule=None,
        notes=[note],
    )
