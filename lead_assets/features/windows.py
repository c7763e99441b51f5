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
    return (times.dt.epoch("us") // 1_000_000).fill_null(_YEAR_ONE).to_numpy() - _YEAR_ONE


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
        self._event_subjects, self._event_times = event_subjects, event_times
        self._event_keys = (event_subjects.astype(np.int64) << _TIME_BITS) + event_times
        self._enters = np.searchsorted(keys, self._event_keys, side="right")
        self._seen = np.append(self._subjects, -1)[self._enters] == event_subjects
        self._leaves: dict[int, np.ndarray] = {}

    def count(self, streams: np.ndarray, size: int, days: int | None = None) -> np.ndarray:
        """How many events fall in the last `days`, or in all time."""
        span = days * DAY if days else 0
        if span not in self._leaves:
            end_of_subject = self._event_keys | ((1 << _TIME_BITS) - 1)
            last_key = self._event_keys + span if span else end_of_subject
            self._leaves[span] = np.searchsorted(self._keys, last_key, side="right")
        leaves = self._leaves[span]
        chosen = np.flatnonzero((streams >= 0) & (leaves > self._enters))
        width = len(self._keys) + 1
        row_starts = streams[chosen].astype(np.int64) * width
        changes = np.zeros(size * width, np.float32)
        np.add.at(changes, row_starts + self._enters[chosen], np.float32(1))
        np.add.at(changes, row_starts + leaves[chosen], np.float32(-1))
        return np.cumsum(changes, out=changes).reshape(size, width)[:, :-1][:, self._asked]

    def total(
        self,
        streams: np.ndarray,
        size: int,
        amounts: np.ndarray | None = None,
        half_life_days: float = np.inf,
    ) -> np.ndarray:
        """The sum of the events' amounts (1 by default), each halving with every half-life."""
        fading = -np.log(2) / (half_life_days * DAY)
        chosen = np.flatnonzero((streams >= 0) & self._seen)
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
        chosen = np.flatnonzero((streams >= 0) & self._seen).astype(np.int32)
        last = np.full((size, len(self._keys)), -1, np.int32)
        cells = streams[chosen].astype(np.int64) * len(self._keys) + self._enters[chosen]
        np.maximum.at(last.reshape(-1), cells, chosen)
        np.maximum.accumulate(last, axis=1, out=last)
        np.putmask(last, last < self._first_events, -1)
        return last[:, self._asked]

    def days_since(self, streams: np.ndarray, size: int) -> np.ndarray:
        """Days since the last event, or NaN."""
        event_times = np.append(self._event_times, np.nan)
        now = self._times[self._asked].astype(float)
        days = np.empty((size, len(now)), np.float32)
        for row, last in zip(days, self.latest(streams, size), strict=True):
            np.divide(now - event_times[last], DAY, out=row)
        return days

    @cached_property
    def _first_events(self) -> np.ndarray:
        return np.searchsorted(self._event_subjects, self._subjects).astype(np.int32)

    @cached_property
    def _later_snapshots(self) -> list[np.ndarray]:
        """Every subject's second snapshot, then every third, and so on."""
        follows = np.append(np.diff(self._subjects, prepend=-1) == 0, False)
        rounds, current = [], np.flatnonzero(~follows[:-1])
        while len(current := current[follows[current + 1]] + 1):
            rounds.append(current)
        return rounds
