from collections import Counter

import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from lead_assets.features.attributes import commonest_so_far


@given(
    st.lists(st.tuples(st.integers(0, 3), st.none() | st.integers(0, 3)), max_size=30),
    st.sampled_from([pl.String, pl.Float64, pl.Datetime("us")]),
)
def test_the_commonest_so_far_is_the_first_to_have_the_most_votes(members, dtype):
    members = sorted(members, key=lambda member: member[0])
    votes, leaders, expected = Counter(), {}, []
    for account, value in members:
        votes[account, value] += value is not None
        if votes[account, value] > votes[account, leaders.get(account)]:
            leaders[account] = value
        expected.append(leaders.get(account))

    rows = pl.DataFrame(members, {"account": pl.UInt8, "value": pl.Int64}, orient="row")
    found = commonest_so_far(rows["account"], rows["value"].cast(dtype))
    assert found.to_list() == pl.Series(expected, dtype=pl.Int64).cast(dtype).to_list()
