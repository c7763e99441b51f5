"""What is learned about channels."""

import polars as pl

from lead_assets.records import Record
from lead_assets.schema import COUNT, NUMBER, TEXT, Schema

RANKS = Schema(
    {
        "person_id": (TEXT, "The person"),
        "channel": (TEXT, "One that they permit, in the drop's commonest spelling"),
        "rank": (COUNT, "1 is their best"),
        "click_rate": (NUMBER, "Their estimated clicks per impression"),
    },
    key=("person_id", "channel"),
)

BEST_CHANNELS = Schema(
    {
        "subject_id": (TEXT, "A person's id or an account's key"),
        "best_channel": (TEXT, "No row if there are no messages, or every channel is refused"),
    },
    key=("subject_id",),
)

CHANNELS = Schema(
    {
        "channel": (TEXT, "The commonest first"),
        "impressions": (COUNT, "In the chosen window"),
        "clicks": (COUNT, "In the chosen window"),
        "click_rate": (NUMBER, "The org's estimate, before segments and people"),
        "k": (NUMBER, "The impressions at which a person's own rate weighs as their segment's"),
        "best_for": (COUNT, "People whose best channel it is"),
    },
    key=("channel",),
)

SEGMENT_LIFTS = Schema(
    {
        "columns": (TEXT, "What defines the segment"),
        "segment": (TEXT, "Their values"),
        "channel": (TEXT, "The channel"),
        "lift": (NUMBER, "Multiplies the click rate of everyone in the segment"),
    },
    key=("columns", "segment", "channel"),
)

EVALUATION = Schema(
    {
        "policy": (TEXT, "A way to choose each person's channel from the earlier messages"),
        "impressions": (COUNT, "Later impressions that were on the channel that it chose"),
        "click_rate": (NUMBER, "Their click rate, corrected for how often each channel is used"),
        "low": (NUMBER, "The bottom of its 95% interval"),
        "high": (NUMBER, "The top of its 95% interval"),
    },
    key=("policy",),
)

CAMPAIGN_EVALUATION = Schema(
    {
        "campaign": (TEXT, "Among the later messages"),
        "channel": (TEXT, "The channel"),
        "impressions": (COUNT, "To everyone"),
        "click_rate": (NUMBER, "Of everyone"),
        "matched_impressions": (COUNT, "To people whose best channel it was"),
        "matched_click_rate": (NUMBER, "Of those people"),
    },
    key=("campaign", "channel"),
)


class Rule(Record):
    """How click rates are estimated."""

    segments: list[str]
    window_days: int | None = None
    """Only this many days of messages count, back from the last one. None keeps all."""
    k_scale: float = 1.0
    """Multiplies the `k` that is estimated from the data."""
    published: bool = False
    """`k` is the median impressions per person, and a segment's rate is taken as it is."""


class ChannelRanks(Record):
    """Every table is empty, and `rule` is None, if there is nothing to learn from."""

    ranks: pl.DataFrame
    channels: pl.DataFrame
    segment_lifts: pl.DataFrame
    evaluation: pl.DataFrame
    campaign_evaluation: pl.DataFrame
    rule: Rule | None
    notes: list[str]

    @property
    def best(self) -> pl.DataFrame:
        """Each person's best channel, as `BEST_CHANNELS`."""
        first = self.ranks.filter(pl.col("rank") == 1)
        return first.select(subject_id="person_id", best_channel="channel")
