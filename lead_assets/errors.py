"""The one error that users are meant to read."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(Exception):
    """A mistake in input or usage. The message names the file, the cause and the cure."""


def did_you_mean(typed: str, known: Iterable[str]) -> str:
    """A sentence to append to a message, or nothing if no known name is close.

    >>> did_you_mean("horizon", ["horizon_days", "model"])
    " Did you mean 'horizon_days'?"
    """
    close = get_close_matches(typed, list(known), n=1)
    return f" Did you mean {close[0]!r}?" if close else ""
