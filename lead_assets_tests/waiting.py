"""Waiting on a condition, never on the clock."""

import time

# Far beyond what a busy machine needs: only a real fault should reach it.
LIMIT_SECONDS = 600


def wait_until(condition, what):
    """The condition's first true value."""
    deadline = time.monotonic() + LIMIT_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}."
        time.sleep(0.25)
    return value
