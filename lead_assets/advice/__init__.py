"""What to do with a score: reasons, next actions, tiers, channels and experiments."""
