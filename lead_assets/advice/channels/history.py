"""Messages, counted for each channel and person."""

from datetime import timedelta
from typing import NamedTuple

import numpy as np
import polars as pl

# Counts are a full grid of channels by people, so a column of thousands of "channels" is cut off.
MAX_CHANNELS = 12
# A test inbox or a crawler with a million impressions must not set the rate of its whole segment.
_MAX_IMPRESSIONS = 1000


class Counts(NamedTuple):
    """Each has a row for each channel and a column for each person."""

    impressions: np.ndarray
    clicks: np.ndarray


class History(NamedTuple):
    messages: pl.DataFrame
    """`person` and `channel` are positions: in the table of people, and in `channels`."""
    channels: list[str]
    """The commonest first."""
    people: int

    def where(self, condition: pl.Expr) -> "History":
        return self._replace(messages=self.messages.filter(condition))

    def tally(self, window_days: int | None = None) -> Counts:
        rows = self.messages
        if window_days:
            rows = rows.filter(pl.col("sent_at") > pl.max("sent_at") - timedelta(days=window_days))
        cell = (rows["channel"] * self.people + rows["person"]).to_numpy()
        impressions, clicks = (
            np.bincount(cell, rows[name], len(self.channels) * self.people).reshape(-1, self.people)
            for name in Counts._fields
        )
        kept = _MAX_IMPRESSIONS / np.maximum(impressions, _MAX_IMPRESSIONS)
        return Counts(impressions * kept, clicks * kept)


def messages_by_person(messages: pl.DataFrame, people: pl.DataFrame) -> pl.DataFrame:
    """The messages that reached a known person, with `person`: their position in `people`."""
    records = people.select(lead_id="lead_ids", person=pl.int_range(pl.len())).explode("lead_id")
    impressions = pl.col("impressions").fill_null(1)
    return (
        messages.join(records, on="lead_id", maintain_order="left")
        .with_columns(impressions, pl.col("clicks").fill_null(0).clip(0, impressions))
        .filter(pl.col("impressions") > 0)
    )


def read_history(messages: pl.DataFrame, people: pl.DataFrame) -> tuple[History, int]:
    """The history of the commonest channels, and how many rarer ones were left out.

    Spellings that differ only in case, spacing or hyphens are one channel.
    """
    rows = messages_by_person(messages, people).drop("lead_id")
    spellings = (
        rows.group_by("channel")
        .agg(pl.sum("impressions"), messages=pl.len())
        .with_columns(key=pl.col("channel").str.to_lowercase().str.replace_all(r"[\s_-]", ""))
        .filter(pl.col("key") != "")
        .sort("messages", "impressions", "channel", descending=[True, True, False])
    )
    channels = (
        spellings.group_by("key", maintain_order=True)
        .agg(pl.first("channel"), pl.sum("messages", "impressions"), spellings="channel")
        .sort("messages", "impressions", descending=True, maintain_order=True)
    )
    kept = channels.head(MAX_CHANNELS)
    positions = kept.select(channel="spellings", position=pl.int_range(pl.len())).explode("channel")
    rows = rows.join(positions, on="channel", maintain_order="left").select(
        "person", "sent_at", "campaign", *Counts._fields, channel="position"
    )
    return History(rows, kept["channel"].to_list(), people.height), channels.height - kept.height
