"""An org's drop and its monthly partitions: what is stored, what is stale and what is due."""
