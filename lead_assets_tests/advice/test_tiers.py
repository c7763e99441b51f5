import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lead_assets.advice.consent import CONSENT
from lead_assets.advice.tiers import CONTACT_TIERS, NO_PERMITTED_CHANNEL, WAIT, assign_tiers
from lead_assets.errors import InputError
from lead_assets.settings import Settings, load_settings

ANYTHING = (True, True, True)


def tiers_of(subjects, cold_start=False, **capacity):
    """Each subject is a probability, and whether it permits a call, an SMS and an email."""
    rows = pl.DataFrame(
        [(str(number), *permits, chance) for number, (chance, permits) in enumerate(subjects)],
        schema={**CONSENT.types, "probability": pl.Float64},
        orient="row",
    ).with_columns(score=pl.col("probability") * 100)
    if cold_start:
        rows = rows.with_columns(probability=pl.lit(None, pl.Float64))
    return assign_tiers(rows, rows.select(*CONSENT.columns), Settings(capacity=capacity).capacity)


def test_a_refused_call_goes_to_the_next_best_lead():
    subjects = [(0.1, ANYTHING), (0.9, (False, True, True)), (0.5, ANYTHING), (0.3, ANYTHING)]
    tiers = tiers_of(subjects, call=1, sms=1, email=1)
    assert dict(tiers.subjects.rows()) == {"1": "sms", "2": "call", "3": "email", "0": WAIT}


def test_the_default_shares_come_with_the_conversions_to_expect():
    outlook = tiers_of(
        [(0.8, ANYTHING)] * 5 + [(0.2, ANYTHING)] * 15 + [(0.0125, ANYTHING)] * 80
    ).outlook
    assert outlook.select("tier", "subjects").rows() == [("call", 5), ("sms", 15), ("email", 80)]
    assert outlook["expected_conversions"].to_list() == pytest.approx([4, 3, 1])
    assert outlook["share_of_conversions"][0] == pytest.approx(0.5)


def test_a_cold_start_has_tiers_and_promises_no_conversions():
    tiers = tiers_of([(0.1, ANYTHING), (0.9, ANYTHING)], cold_start=True)
    assert dict(tiers.subjects.rows()) == {"1": "call", "0": "sms"}
    assert tiers.outlook["expected_conversions"].is_null().all()


@given(
    st.lists(st.tuples(st.floats(0, 1), st.tuples(*[st.booleans()] * 3)), max_size=20),
    st.fixed_dictionaries(dict.fromkeys(CONTACT_TIERS, st.integers(0, 8))),
)
def test_no_tier_is_barred_overfull_or_left_with_room_for_someone_waiting(subjects, capacity):
    tiers = tiers_of(subjects, **capacity).subjects
    assert tiers.height == len(subjects)
    room = {tier: places - (tiers["tier"] == tier).sum() for tier, places in capacity.items()}
    assert min(room.values()) >= 0
    for subject, tier in tiers.rows():
        allowed = [
            t for t, yes in zip(CONTACT_TIERS, subjects[int(subject)][1], strict=True) if yes
        ]
        if tier == WAIT:
            assert allowed and not any(room[each] for each in allowed)
        else:
            assert tier in (allowed or [NO_PERMITTED_CHANNEL])


def test_a_bare_capacity_is_the_number_of_calls(tmp_path):
    (tmp_path / "org.yaml").write_text("capacity: 40")
    assert load_settings(tmp_path).capacity.call == "40"


@pytest.mark.parametrize("quota", ["-1", "0.5", "150%", "lots"])
def test_a_capacity_that_is_no_count_or_share_is_refused(tmp_path, quota):
    (tmp_path / "org.yaml").write_text(f"capacity:\n  sms: {quota}")
    with pytest.raises(InputError, match=r"capacity\.sms.*such as 200"):
        load_settings(tmp_path)
