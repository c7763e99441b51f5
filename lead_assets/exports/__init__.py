"""The files that a month publishes."""
