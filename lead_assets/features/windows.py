"""Point-in-time aggregates of events, for many snapshots at once.

Snapshots are put in order of subject and time. Each event is then added once, at the first
snapshot that sees it, and carried forward. So the cost is events plus snapshots, not their product.
"""

from functools import cached_property

import numpy as np
import polars as pl

DAY = 86_400
# A subject and a time pack into one sortable integer. 39 bits hold the seconds of years 1 to 9999,
# with room to add a window, and leave 24 bits for 16 million subjects.
_TIME_BITS = 39
_YEAR_ONE = -62_135_596_800


def seconds(times: pl.Series) -> np.ndarray:
    """Whole seconds, rounded down. A blank time is earlier than all others."""
    return np.maximum(times.to_numpy().view(np.int64) // 1_000_000 - _YEAR_ONE, 0)


class Windows:
    """What each snapshot sees of its subject's events: those strictly before it.

    Subjects are whole numbers, times are `seconds`, and events are in order of subject and time.
    `streams` gives each event a number below `size`, or -1 to leave it out. Every result has one
    row for each stream and one column for each snapshot.

    >>> subjects, days = np.array([0, 0, 0]), np.array([1, 8, 10])
    >>> windows = Windows(subjects, days * DAY, np.array([0, 1]), np.array([10, 10]) * DAY)
    >>> windows.count(np.array([0, 0, 0]), 1, days=7).tolist()
    [[1.0, 0.0]]
    """

    def __init__(
        self,
        event_subjects: np.ndarray,
        event_times: np.ndarray,
        snapshot_subjects: np.ndarray,
        snapshot_times: np.ndarray,
    ) -> None:
        keys = (snapshot_subjects.astype(np.int64) << _TIME_BITS) + snapshot_times
        self._asked: np.ndarray | slice = slice(None)
        if np.any(keys[1:] <= keys[:-1]):
            keys, self._asked = np.unique(keys, return_inverse=True)
        self._keys = keys
        self._subjects, self._times = keys >> _TIME_BITS, keys & ((1 << _TIME_BITS) - 1)
        self._event_times = event_times
        self._event_keys = (event_subjects.astype(np.int64) << _TIME_BITS) + event_times
        self._found: dict[int, np.ndarray] = {}
        # An event is seen from the snapshot at which it enters to the end of its subject's.
        self._enters = self._first_after(0)
        sizes = np.bincount(self._subjects, minlength=int(event_subjects.max(initial=0)) + 1)
        self._ends = np.cumsum(sizes)[event_subjects]

    def count(self, streams: np.ndarray, size: int, days: int | None = None) -> np.ndarray:
        """How many events fall in the last `days`, or in all time."""
        leaves = self._ends if days is None else self._first_after(days * DAY)
        chosen = np.flatnonzero((streams >= 0) & (leaves > self._enters))
        rows = streams[chosen].astype(np.int64) * len(self._keys)
        # A count changes only where an event enters (marked odd) or leaves (even) the window.
        changes = np.concatenate(
            [(rows + self._enters[chosen]) * 2 + 1, (rows + leaves[chosen]) * 2]
        )
        changes.sort()
        levels = np.cumsum((changes & 1) * 2 - 1).astype(np.float32)
        return self._fill(size, 0, changes >> 1, levels)

    def total(
        self,
        streams: np.ndarray,
        size: int,
        amounts: np.ndarray | None = None,
        half_life_days: float = np.inf,
    ) -> np.ndarray:
        """The sum of the events' amounts (1 by default), each halving with every half-life."""
        fading = -np.log(2) / (half_life_days * DAY)
        chosen = np.flatnonzero((streams >= 0) & (self._ends > self._enters))
        enters = self._enters[chosen]
        weights = np.exp(fading * (self._times[enters] - self._event_times[chosen]))
        if amounts is not None:
            weights *= amounts[chosen]
        sums = np.zeros((len(self._keys), size))
        np.add.at(sums.reshape(-1), enters * size + streams[chosen], weights)
        # Carried within each subject, so that one's huge amount cannot blur another's small one.
        for later in self._later_snapshots:
            kept = np.exp(fading * (self._times[later] - self._times[later - 1]))
            sums[later] += sums[later - 1] * kept[:, None]
        return sums[self._asked].T

    def latest(self, streams: np.ndarray, size: int) -> np.ndarray:
        """The position of the last event, or -1."""
        return self._hold(streams, size, np.arange(len(streams)), -1)

    def days_since(self, streams: np.ndarray, size: int) -> np.ndarray:
        """Days since the last event, or NaN."""
        last = self._hold(streams, size, self._event_times / DAY, np.nan)
        now = self._times[self._asked] / DAY
        return np.subtract(now, last, out=np.empty(last.shape, np.float32))

    def _hold(self, streams: np.ndarray, size: int, values: np.ndarray, blank: float) -> np.ndarray:
        """Each event's value stands until the stream's next event, or the subject's end."""
        chosen = np.flatnonzero((streams >= 0) & (self._ends > self._enters))
        chosen = chosen[np.argsort(streams[chosen].astype(np.int16), kind="stable")]
        rows = streams[chosen].astype(np.int64) * len(self._keys)
        starts, stops = rows + self._enters[chosen], rows + self._ends[chosen]
        stops[:-1] = np.minimum(stops[:-1], starts[1:])
        levels = np.column_stack([values[chosen], np.full(len(chosen), blank)])
        return self._fill(size, blank, np.column_stack([starts, stops]).ravel(), levels.ravel())

    def _fill(self, size: int, first: float, changes: np.ndarray, levels: np.ndarray) -> np.ndarray:
        """A result that, read row after row, takes a new level at each change."""
        lengths = np.diff(np.concatenate([[0], changes, [size * len(self._keys)]]))
        cells = np.repeat(np.concatenate([np.full(1, first, levels.dtype), levels]), lengths)
        return cells.reshape(size, len(self._keys))[:, self._asked]

    def _first_after(self, span: int) -> np.ndarray:
        """For each event, the first snapshot that is more than `span` seconds later."""
        if span not in self._found:
            self._found[span] = np.searchsorted(self._keys, self._event_keys + span, side="right")
        return self._found[span]

    @cached_property
    def _later_snapshots(self) -> list[np.ndarray]:
        """Every subject's second snapshot, then every third, and so on."""
        follows = np.append(np.diff(self._subjects, prepend=-1) == 0, False)
        rounds, current = [], np.flatnonzero(~follows[:-1])
        while len(current := current[follows[current + 1]] + 1):
            rounds.append(current)
        return rounds
