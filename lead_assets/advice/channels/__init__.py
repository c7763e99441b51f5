"""The channel on which each person is likeliest to click."""

from lead_assets.advice.channels.ranking import (
    best_for_accounts,
    best_for_new_leads,
    rank_channels,
)
from lead_assets.advice.channels.tables import ChannelRanks

__all__ = ["ChannelRanks", "best_for_accounts", "best_for_new_leads", "rank_channels"]
