import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from lead_assets.features.windows import DAY, Windows

# Whole days, a second either side: events land on every edge of every window.
times = st.builds(lambda days, off: days * DAY + off, st.integers(1, 12), st.integers(-1, 1))
subjects = st.integers(0, 3)
events = st.lists(st.tuples(subjects, times, st.integers(-1, 2), st.integers(-5, 5)), max_size=40)


@given(events, st.lists(st.tuples(subjects, times), max_size=15))
def test_windows_equal_a_naive_reference(events, snapshots):
    events = sorted(events)
    who, when, streams, amounts = np.array(events, int).reshape(-1, 4).T
    windows = Windows(who, when, *np.array(snapshots, int).reshape(-1, 2).T)

    def naive(summarize):
        def seen(stream, subject, now):
            mine = [e for e in events if e[0] == subject and e[2] == stream and e[1] < now]
            return summarize([((now - e[1]) / DAY, e[3]) for e in mine])

        return [[seen(stream, *snapshot) for snapshot in snapshots] for stream in range(3)]

    for found, summarize in [
        (windows.count(streams, 3), len),
        (windows.count(streams, 3, 1), lambda seen: sum(age <= 1 for age, _ in seen)),
        (windows.count(streams, 3, 7), lambda seen: sum(age <= 7 for age, _ in seen)),
        (windows.total(streams, 3, amounts), lambda seen: sum(amount for _, amount in seen)),
        (windows.total(streams, 3, None, 2), lambda seen: sum(0.5 ** (age / 2) for age, _ in seen)),
        (windows.days_since(streams, 3), lambda seen: min(seen, default=[np.nan])[0]),
    ]:
        np.testing.assert_allclose(found, naive(summarize), rtol=1e-6)
